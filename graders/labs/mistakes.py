"""Reads `mistakes.py`: cells that each hold a wrong solution under its hint."""

import re
from dataclasses import dataclass
from itertools import takewhile

from graders.errors import InvalidLab

_HEADING = re.compile(r"(\w+):\s*([\w-]+)")


@dataclass(frozen=True)
class Mistake:
    exercise: str
    name: str
    hint: str
    source: str


def read_mistakes(text: str) -> tuple[Mistake, ...]:
    mistakes = tuple(_read_cell(cell) for cell in re.split(r"(?m)^# %%", text)[1:])
    if len({(mistake.exercise, mistake.name) for mistake in mistakes}) < len(mistakes):
        raise InvalidLab("mistakes.py: two mistakes of one exercise have the same name.")
    return mistakes


def _read_cell(cell: str) -> Mistake:
    heading, *lines = cell.split("\n")
    names = _HEADING.fullmatch(heading.strip())
    comments = list(takewhile(lambda line: line.startswith("#"), lines))
    if not names or not comments:
        raise InvalidLab(
            f"mistakes.py: the cell `# %%{heading}` must start with `# %% exercise: mistake-name`, "
            "with its hint in comment lines right below."
        )
    hint = " ".join(line.lstrip("#").strip() for line in comments)
    return Mistake(names[1], names[2], hint, "\n".join(lines[len(comments) :]).strip() + "\n")
