"""The export's format: Markdown whose facts stand in HTML comments, which GitHub does not show.

    <!-- daylab:entry {"day": 1, …} -->
    ## Day 1: Title
    …
    <!-- daylab:end -->

The visible text is the record, so what a learner edits on GitHub comes back on import.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from daylab.journal.logs.records import UnreadableLog

FORMAT = 1
_OPENING = re.compile(r"^<!-- daylab:(?!end)(\w+) (.*) -->\n", re.MULTILINE)
_CLOSING = "\n<!-- daylab:end -->"


@dataclass(frozen=True)
class Block:
    kind: str  # Empty for text that stands outside every block.
    facts: dict[str, Any]
    text: str


def is_export(text: str) -> bool:
    return _OPENING.search(text) is not None


def write_block(kind: str, facts: dict[str, Any], text: str) -> str:
    hidden = json.dumps(facts, ensure_ascii=False).replace(">", r"\u003e").replace("--", r"-\u002d")
    escaped = re.sub(r"<!-- daylab(\\*):", r"<!-- daylab\\\1:", text)
    return f"<!-- daylab:{kind} {hidden} -->\n{escaped}\n{_CLOSING}\n\n"


def read_blocks(text: str) -> Iterator[Block]:
    before, *parts = _OPENING.split(text)
    yield Block("", {}, before)
    for kind, hidden, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        inside, _, after = rest.partition(_CLOSING)
        try:
            facts = dict(json.loads(hidden))
        except (ValueError, TypeError, RecursionError):
            raise UnreadableLog(f"A hidden `daylab:{kind}` comment is damaged: {hidden[:60]}") from None
        yield Block(kind, facts, re.sub(r"<!-- daylab\\(\\*):", r"<!-- daylab\1:", inside).strip("\n"))
        yield Block("", {}, after)
