"""Reads an uploaded file into code cells. It parses no Python, so the web process may call it."""

import json
import re
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import PurePosixPath

from graders.errors import UnreadableSubmission

MAX_FILE_BYTES = 25 * 2**20
MAX_CODE_CHARACTERS = 1_000_000
MAX_CELLS = 5000

TOO_LARGE = "The file is over 25 MB. Clear the notebook's outputs, save it, and send it again."
_ADVICE = "Send the notebook itself (.ipynb) or a Python script (.py)."
_OTHER_FORMATS = {
    rb"%PDF": "a PDF",
    rb"PK\x03\x04": "a zip archive or an Office document",
    rb"\x1f\x8b": "a compressed archive",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"\{\\rtf": "a rich text document",
}
_WEB_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|meta|div|!--|\?xml)")
_SCRIPT_SUFFIXES = {"", ".py", ".pyw", ".ipy", ".ipynb", ".txt"}
_JSON_OBJECT = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*\{")
_PYTHON_LINE = re.compile(
    r"^[ \t]*+(?:(?:def|class|import)[ \t]+\w|from[ \t]+[\w.]+[ \t]+import"
    r"|(?:for|while|if|with)\b.*:|\w[\w.]*+(?:\(|[\w.,:\[\] \t]*+=))",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Cell:
    number: int  # Its position among all the notebook's cells, from 1. A script is one cell, numbered 0.
    source: str


Notebook = tuple[Cell, ...]


def place(cell_number: int, line: int) -> str:
    return f"cell {cell_number}, line {line}" if cell_number else f"line {line}"


def read_notebook(content: bytes, filename: str = "") -> Notebook:
    """The code in a notebook or a script. The content decides which it is, since files get renamed."""
    if len(content) > MAX_FILE_BYTES:
        raise UnreadableSubmission(TOO_LARGE)
    if not content.removeprefix(b"\xef\xbb\xbf").strip():
        raise UnreadableSubmission("The file is empty. Save your work, then send it again.")
    if kind := foreign_format(content) or (_WEB_PAGE.match(content[:1024]) and "a web page"):
        raise UnreadableSubmission(f"This is {kind}. {_ADVICE}")
    cells = _notebook_cells(content) if _JSON_OBJECT.match(content) else _script_cells(content, filename)
    _limit_code(sum(len(cell.source) for cell in cells))
    return cells


def foreign_format(content: bytes) -> str:
    """Such as "a PDF". Empty if it may be text."""
    return next((kind for signature, kind in _OTHER_FORMATS.items() if re.match(signature, content[:1024])), "")


def _limit_code(characters: int) -> None:
    if characters > MAX_CODE_CHARACTERS:
        raise UnreadableSubmission(
            f"The code is over {MAX_CODE_CHARACTERS:,} characters. Remove any data that is pasted into it."
        )


def read_cells(content: bytes) -> list[object]:
    """A notebook's cells, as its JSON has them."""
    document = _parse_json(content)
    cells = document.get("cells") if isinstance(document, dict) else None
    if not isinstance(cells, list):
        raise UnreadableSubmission(f"This is JSON, but not a notebook of format 4. {_ADVICE}")
    if len(cells) > MAX_CELLS:
        raise UnreadableSubmission(f"The notebook has more than {MAX_CELLS:,} cells.")
    return cells


def _notebook_cells(content: bytes) -> Notebook:
    code = (Cell(number, _code_of(cell, number)) for number, cell in enumerate(read_cells(content), 1))
    notebook = tuple(cell for cell in code if cell.source.strip())
    if not notebook:
        raise UnreadableSubmission("The notebook holds no code. Save your work, then send it again.")
    return notebook


def _parse_json(content: bytes) -> object:
    try:
        return json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        cause = f"its JSON breaks at line {error.lineno}"
        if re.search(rb"^<<<<<<< ", content, re.MULTILINE):
            cause = "it holds an unresolved merge conflict"
        raise UnreadableSubmission(
            f"The notebook is damaged or was cut short: {cause}. Save or download it again."
        ) from None
    except UnicodeError:
        raise UnreadableSubmission("The notebook is not UTF-8 text. Save it again from Jupyter.") from None
    except (RecursionError, ValueError):
        raise UnreadableSubmission("The notebook's JSON is nested too deeply or holds a huge number.") from None


def _code_of(cell: object, number: int) -> str:
    match cell:
        case {"cell_type": "markdown" | "raw"}:
            return ""
        case {"source": str(source)}:
            pass
        case {"source": list(lines)} if all(isinstance(line, str) for line in lines):
            source = "".join(lines)
        case {"source": damaged} if damaged is not None:
            raise UnreadableSubmission(f"Cell {number} is damaged: its source is not text.")
        case _:
            return ""
    return source.replace("\r\n", "\n").replace("\r", "\n")


def _script_cells(content: bytes, filename: str) -> Notebook:
    if PurePosixPath(filename).suffix.lower() not in _SCRIPT_SUFFIXES:
        raise UnreadableSubmission(f"This is neither a notebook nor a Python script. {_ADVICE}")
    try:
        source = decode_source(content)
    except (SyntaxError, ValueError, LookupError):
        raise UnreadableSubmission(
            f"The file is not UTF-8 text. If it is a script, save it as UTF-8. Otherwise: {_ADVICE}"
        ) from None
    _limit_code(len(source))
    if not _PYTHON_LINE.search(source):
        raise UnreadableSubmission(f"No Python code was found in this. {_ADVICE}")
    return (Cell(0, source),)
