"""Derives the starter and the reference from a lab's one notebook source."""

import base64
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from graders.errors import InvalidLab
from graders.notebooks import Cell, Notebook

_MARKER = re.compile(r"^[ \t]*#+ ?(?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_SOLUTION = re.compile(
    r"^(?P<indent>[ \t]*)#+ ?BEGIN SOLUTION.*\n(?P<code>(?:.*\n)*?)[ \t]*#+ ?END SOLUTION.*", re.MULTILINE
)
FIGURE = re.compile(r"(?<=\]\()figures/[\w.-]+\.png(?=\))")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@dataclass(frozen=True)
class SourceCell:
    is_code: bool
    text: str  # Python, or Markdown with $maths$.


def read_source(text: str) -> tuple[SourceCell, ...]:
    cells = jupytext.reads(text, fmt="py:percent").cells
    source = tuple(SourceCell(cell.cell_type == "code", cell.source) for cell in cells)
    for number, cell in enumerate(source, 1):
        # A marker without its partner would put the solution into the starter.
        paired = 2 * len(_SOLUTION.findall(cell.text)) if cell.is_code else 0
        if len(re.findall(r"(?i)(?:BEGIN|END) +SOLUTION", cell.text)) != paired:
            raise InvalidLab(
                f"notebook.py: in cell {number}, each `# BEGIN SOLUTION` needs its `# END SOLUTION`, "
                "in capitals, each on a line of its own in one code cell."
            )
    return source


def without_markers(cell: SourceCell) -> SourceCell:
    return replace(cell, text=_MARKER.sub("", cell.text).rstrip())


def without_solutions(cell: SourceCell, graded_names: Collection[str]) -> SourceCell:
    def stub(region: re.Match[str]) -> str:
        if indent := region["indent"]:
            return f"{indent}# Your code here\n{indent}raise NotImplementedError"
        names = [name for name in graded_names if re.search(rf"(?m)^{name} =", region["code"])]
        return "\n".join(["# Your code here", *(f"{name} = ..." for name in names)])

    return replace(cell, text=_SOLUTION.sub(stub, cell.text))


def code_cells(cells: tuple[SourceCell, ...]) -> Notebook:
    return tuple(Cell(number, cell.text) for number, cell in enumerate(cells, 1) if cell.is_code)


def write_ipynb(title: str, cells: tuple[SourceCell, ...], files: Mapping[str, bytes]) -> bytes:
    def embed(figure: re.Match[str]) -> str:
        # Colab shows no attachments, but every front end shows a data address.
        return "data:image/png;base64," + base64.b64encode(files[figure[0]]).decode()

    nodes = [new_markdown_cell(f"# {title}")] + [
        new_code_cell(cell.text) if cell.is_code else new_markdown_cell(FIGURE.sub(embed, cell.text)) for cell in cells
    ]
    for number, node in enumerate(nodes, 1):
        node.id = f"cell-{number}"
    text: str = nbformat.writes(new_notebook(cells=nodes, metadata={"kernelspec": _KERNEL}))
    return text.encode()
