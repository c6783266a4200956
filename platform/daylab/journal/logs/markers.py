"""Finds the lines of a log that begin an entry."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from daylab.journal.logs.dates import PLAIN_SIGNS, find_date

_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}(?:(#{1,6})(?!#)|<h([1-6])\b[^<>]*>|<(summary)>)[ \t]*(?:\d+[.)] )?", re.IGNORECASE)
# Emphasis, emoji, tags and the like.
_DECORATION = re.compile(r"(?:<[^<>]{1,80}>|:\w{1,30}:|[^\w<|>\"“'(]|_){0,30}")
_DAY = re.compile(
    r"(?:(?:R|Round ?)(?P<round>\d{1,3})[ ,:/-]{0,3}D(?:ays?)?|Days?)[ _:#\[-]{0,3}"
    r"(?P<day>\d{1,5})(?!\d|[a-z]{2}|[.,]\d{3})",
    re.IGNORECASE,
)
_MORE_DAYS = re.compile(
    r"(?P<link> ?(?:-+>|→|~|-|,? ?(?:&|\+|and)|to|,) ?)(?P<named>Days? ?|R\d+D|D)?(?P<day>\d{1,5})(?![\d%]|[a-z]|\.\d)",
    re.IGNORECASE,
)
_OUT_OF = re.compile(
    r"[\]\ufe0f\u20e3]*(?:(?: of #?|/| / )\d{2,4}(?![\d/])(?: ?days\w*)?)?(?: \((?:R|Round )(\d{1,3})\))?",
    re.IGNORECASE,
)
_AFTER_A_TITLE = re.compile(r"(?:\|| - |: |\(|\[|, ) *[*_`]*(?=Day|R\d)", re.IGNORECASE)
_LIST_ITEM = re.compile(r" {0,3}(?:[-*+•]|\d+[.)])[ \t]+(?:\[[ xX]\] )?")
_UNDERLINE = re.compile(r"(={3,}|-{3,})\s*")
_ROUND = re.compile(r"\W*Round (\d{1,3})\b", re.IGNORECASE)
_MAX_DAYS_IN_AN_ENTRY = 100


class Style(IntEnum):
    """How much a line looks like the start of an entry."""

    SENTENCE = 0
    LIST_ITEM = 1
    PLAIN = 2
    MARKED = 3  # Bold, underlined, or inline code.
    HEADING = 4


_FEWEST = {Style.SENTENCE: 3, Style.LIST_ITEM: 2}  # With fewer, the text only mentions days.


@dataclass(frozen=True)
class Marker:
    line: int
    style: Style
    level: int  # Of its heading, or 0.
    round: int
    day: int
    last_day: int
    rest: str  # What else the line says.
    rest_is_body: bool = False


def prose_lines(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each line outside a code fence or an HTML comment, with its index. One that is never closed hides nothing."""
    fence, hidden = "", list[tuple[int, str]]()
    for index, line in enumerate(lines):
        found = _FENCE.match(line)
        if fence:
            hidden.append((index, line))
            closes_code = found and found[1].startswith(fence) and not line[found.end() :].strip()
            if closes_code or (fence == "<!--" and "-->" in line):
                fence, hidden = "", []
        elif found:
            fence = found[1]
        elif line.lstrip().startswith("<!--"):
            fence = "" if "-->" in line else "<!--"
        else:
            yield index, line
    yield from hidden


def heading_level(line: str) -> int:
    heading = _HEADING.match(line)
    return len(heading[1] or "") or int(heading[2] or 3) if heading else 0


def find_markers(lines: Sequence[str]) -> list[Marker]:
    """A log's entries look alike, so a line that looks weaker than the others is part of a body."""
    candidates = list(_candidates(lines))
    if (usual := _usual_style(candidates)) is None:
        return []
    taken = {(m.round, day) for m in candidates if m.style >= usual for day in range(m.day, m.last_day + 1)}
    markers: list[Marker] = []
    for marker in candidates:
        is_new = (marker.round, marker.day) not in taken
        follows = bool(markers) and marker.day == markers[-1].last_day + 1
        is_entry = marker.style >= usual or (
            is_new and (marker.style is Style.MARKED or (follows and usual is Style.PLAIN))
        )
        if is_entry and not (markers and _is_section_of(marker, markers[-1])):
            markers.append(marker)
    return markers


def _usual_style(candidates: list[Marker]) -> Style | None:
    """The strongest that is in real use. A few strong markers do not hide a log of plain ones."""
    counts = Counter(marker.style for marker in candidates)
    # In a list of contents or plans, the markers stand on neighbouring lines.
    lines = {marker.line for marker in candidates}
    apart = {
        one.day for one in candidates if one.style is Style.PLAIN and lines.isdisjoint((one.line - 1, one.line + 1))
    }
    only_plain = apart - {one.day for one in candidates if one.style > Style.PLAIN}
    for style in sorted(counts, reverse=True):
        weaker = [other for other in counts if other < style]
        is_stray = counts[style] == 1 and any(counts[other] >= 3 for other in weaker)
        if not is_stray and not (style > Style.PLAIN and len(only_plain) > 2 * counts[style]):
            return style if counts[style] >= _FEWEST.get(style, 1) else None
    return None


def _is_section_of(marker: Marker, entry: Marker) -> bool:
    is_same_day = marker.round == entry.round and entry.day <= marker.day <= entry.last_day
    return is_same_day and (marker.level > entry.level > 0 or marker.style < entry.style)


def _candidates(lines: Sequence[str]) -> Iterator[Marker]:
    current_round = 1
    for index, line in prose_lines(lines):
        if not re.search(r"(?i)day|r\d|round", line[:400]) or line.startswith(("    ", "\t")):
            continue
        level = heading_level(line)
        if marker := read_marker(line, level, index, current_round):
            is_underlined = marker.style is Style.PLAIN and _UNDERLINE.fullmatch("".join(lines[index + 1 : index + 2]))
            yield replace(marker, style=Style.MARKED) if is_underlined else marker
        elif level and (new_round := _ROUND.match(line)):
            current_round = int(new_round[1]) or 1


def read_marker(line: str, level: int = 0, index: int = 0, current_round: int = 1) -> Marker | None:
    opening = _HEADING.match(line) or _LIST_ITEM.match(line)
    text = line[opening.end() :] if opening else line
    plain = text[:1000].translate(PLAIN_SIGNS)
    start = decoration.end() if (decoration := _DECORATION.match(plain)) else 0
    prefix, before = text[:start], ""
    if not (first := _DAY.match(plain, start)) and (level or prefix.startswith("**")):
        later = ((cut, _DAY.match(plain, cut.end())) for cut in _AFTER_A_TITLE.finditer(plain))
        cut, first = next(((cut, day) for cut, day in later if day), (None, None))
        before = text[: cut.start()] if cut else ""
    if not first or ("[" in prefix and not level):  # A link to an entry is none itself.
        return None
    last_day, end = _last_day(plain, first)
    suffix = _OUT_OF.match(plain, end)
    end, named_round = (suffix.end(), suffix[1]) if suffix else (end, None)
    rest = text[end:]
    style = _style(level, bool(opening), prefix, plain[end:])
    round_number = int(first["round"] or named_round or current_round) or 1
    rest = (
        f"{before.rstrip()} {rest.lstrip(')] ')}"
        if before
        else f"{'[' * ('[' in prefix)}{text[first.end() : end].count(']') * ']' if '[' in prefix else ''}{rest}"
    )
    return Marker(index, style, level, round_number, int(first["day"]), last_day, rest, "`" in prefix and not level)


def _last_day(text: str, first: re.Match[str]) -> tuple[int, int]:
    """Also where the days end in the text."""
    last_day, end = int(first["day"]), first.end()
    while more := _MORE_DAYS.match(text, end):
        found = find_date(text[more.start("day") :][:40])
        is_date = found and found.span[0] == 0
        # In "Day 8 - 10 ways to overfit", the second number belongs to the title.
        is_title = (
            more["link"] in (" - ", "- ", ", ") and re.match(r" [^\W\d]", text[more.end() :]) and not more["named"]
        )
        step = int(more["day"]) - last_day
        is_plausible = step > 0 and int(more["day"]) - int(first["day"]) <= _MAX_DAYS_IN_AN_ENTRY
        if is_date or not is_plausible or (is_title and not (more["link"] == ", " and step == 1)):
            break
        last_day, end = int(more["day"]), more.end()
    return last_day, end


def _style(level: int, is_list_item: bool, prefix: str, rest: str) -> Style:
    if level:
        return Style.HEADING
    if is_list_item:
        return Style.LIST_ITEM
    if re.search(r"\*\*|__|`|<b>|<strong>", prefix):
        return Style.MARKED
    return Style.SENTENCE if re.match(r"'s|’s|,? +[a-z]|, ", rest) and not find_date(rest[:40]) else Style.PLAIN
