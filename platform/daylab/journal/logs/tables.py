"""Reads what a log's introduction and footer list: dates of days, projects and resources."""

import re
from collections.abc import Iterator

from daylab.journal.logs.dates import Written, find_date
from daylab.journal.logs.markers import heading_level, prose_lines, read_marker
from daylab.journal.logs.records import Log
from daylab.journal.models import MAX_TITLE_CHARACTERS, Project, Resource

LINK = re.compile(r"!?\[([^\[\]\n]*)\]\(([^()\s]*)[^()\n]*\)")
_WEB_ADDRESS = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+[^\s<>()\"|]{0,400}")
_ITEM = re.compile(r" ?(?:[-*+•]|\d+[.)]) +(.*)")
_MAX_ROWS = 500
_KINDS = {
    Resource.Kind.BOOK: "book",
    Resource.Kind.VIDEO: "video|youtu|playlist",
    Resource.Kind.COURSE: "course|speciali[sz]ation",
}


def words_of(markdown: str) -> str:
    return " ".join(re.sub(r"</?[a-zA-Z][^<>]*>|\*\*|__|`", "", LINK.sub(r"\1", markdown)).split())


def index_dates(text: str) -> dict[tuple[int, int], Written]:
    """By round and day, from table rows that hold both."""
    dates: dict[tuple[int, int], Written] = {}
    for line in text.split("\n"):
        cells = [words_of(cell) for cell in line[:2000].split("|")] if "|" in line else []
        marker = next(
            filter(None, (read_marker(f"Day {c}" if re.fullmatch(r"[\d\s&,–-]{1,9}", c) else c) for c in cells)), None
        )
        if marker and (found := next(filter(None, map(find_date, cells)), None)):
            dates.setdefault((marker.round, marker.day), found)
    return dates


def read_shelves(text: str, log: Log) -> None:
    for heading, row in list(_rows(text))[:_MAX_ROWS]:
        cells = (words_of(re.sub(r"!\[[^\]]*\]\([^)]*\)|^\[[ xX]\]", "", cell)) for cell in row.split("|"))
        title, *others = [cell[:MAX_TITLE_CHARACTERS] for cell in cells if re.search(r"[^\W\d]", cell)] or [""]
        if not title or read_marker(title):
            continue
        addresses = _WEB_ADDRESS.findall(row)
        is_done = bool(re.search(r"(?i)✅|✔|☑|\[x\]|white_check_mark|\| *(completed?|done|finished) *(\||$)", row))
        if "project" in heading:
            project = log.project_named(title)
            project.description = next((cell for cell in others[:1] if f"[{cell}]" not in row), "")
            project.repository = next((one for one in addresses if re.search("git(hub|lab).com/", one)), "")
            project.demo = next((one for one in addresses if not re.search("git(hub|lab).com/", one)), "")
            project.status = Project.Status.DONE if is_done or "complet" in heading else Project.Status.ACTIVE
        else:
            kinds = (
                kind for place in (row, heading) for kind, signs in _KINDS.items() if re.search(signs, place.lower())
            )
            percent = re.search(r"\b(100|\d\d?) ?%(?![0-9A-F])", words_of(row))
            progress = int(percent[1]) if percent else 100 * is_done
            link = addresses[0] if addresses else ""
            log.resources.append(
                Resource(title=title, kind=next(kinds, Resource.Kind.OTHER), link=link, progress=progress)
            )


def _rows(text: str) -> Iterator[tuple[str, str]]:
    """Table rows and list items under a heading about projects or resources, with that heading."""
    lines, heading, is_in_table = text.split("\n"), "", False
    for _, line in prose_lines(lines):
        line = line[:2000]
        if heading_level(line) or re.fullmatch(r"\*\*[^*]+\*\*:?", line.strip()):
            heading = line.lower() if re.search(r"(?i)projects|resources|books|courses|videos", line) else ""
        elif is_in_table and "|" in line and heading:
            yield heading, line
        elif heading and (item := _ITEM.match(line)):
            yield heading, item[1]
        is_in_table = "|" in line and (is_in_table or bool(re.fullmatch(r"[\s|:-]+", line)))
