"""An attached notebook with its saved outputs, as safe HTML. Nothing in it is run."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString

from daylab.catalog.markup import MAX_HIGHLIGHTED_CHARACTERS, python_block
from daylab.journal import prose
from graders.notebooks import read_cells
from graders.results import showable

_MAX_SHOWN_CHARACTERS = 1_000_000  # Of text. Pictures cost nothing to render.
_MAX_OUTPUT_CHARACTERS = 10_000
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")


def render_notebook(content: bytes, username: str) -> SafeString:
    """Raises UnreadableSubmission, with the cause, if it is no notebook."""
    blocks, shown = [], 0
    for kind, text in (part for cell in read_cells(content) if isinstance(cell, dict) for part in _parts(cell)):
        shown += 0 if kind in _PICTURES else len(text) + 50
        if shown > _MAX_SHOWN_CHARACTERS:
            blocks.append('<p class="notice">The rest is too long to show. Download the notebook to see it.</p>')
            break
        blocks.append(_block(kind, showable(text, None), username, coloured=shown < MAX_HIGHLIGHTED_CHARACTERS))
    return SafeString("".join(blocks))


def _parts(cell: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if source := _text(cell.get("source")).replace("\r\n", "\n"):
        yield "code" if cell.get("cell_type") == "code" else "markdown", source
    embedded, outputs = cell.get("attachments"), cell.get("outputs")
    bundles = [{"data": data} for data in embedded.values()] if isinstance(embedded, dict) else []
    for output in bundles + (outputs if isinstance(outputs, list) else []):
        match output:
            case {"data": dict(data)}:
                kinds = (kind for kind in (*_PICTURES, "text/html", "text/plain") if kind in data)
                if kind := next(kinds, None):
                    yield kind, _text(data[kind]) if kind != "text/plain" else _plain(data[kind])
            case {"ename": name, "evalue": value}:
                yield "text/plain", _plain(f"{_text(name)}: {_text(value)}")
            case {"text": text}:
                yield "text/plain", _plain(text)


def _text(value: object) -> str:
    return "".join(line for line in (value if isinstance(value, list) else [value]) if isinstance(line, str))


def _plain(value: object) -> str:
    """Without colours, and with only the last state of each progress bar."""
    lines = re.sub(r"\x1b\[[\d;]*[a-zA-Z]", "", _text(value)).replace("\r\n", "\n").split("\n")
    text = "\n".join(line.rstrip("\r\x08").replace("\x08", "\r").rpartition("\r")[2] for line in lines)
    return showable(text.strip("\n"), _MAX_OUTPUT_CHARACTERS)


def _block(kind: str, text: str, username: str, *, coloured: bool) -> str:
    if kind in _PICTURES:
        # As a picture, an SVG can run no script and fetch nothing.
        data = base64.b64encode(text.encode()).decode() if kind == "image/svg+xml" else "".join(text.split())
        return format_html('<img src="data:{};base64,{}" alt="An output of the notebook">', kind, data)
    if kind == "code":
        return python_block(text, coloured=coloured)
    if kind == "markdown":
        return prose.render(text, username)
    if kind == "text/html":
        return format_html('<div class="output">{}</div>', prose.sanitised(text, username))
    return format_html('<pre class="output">{}</pre>', text)
