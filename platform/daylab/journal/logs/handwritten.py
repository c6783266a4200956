"""Reads a log that was kept by hand. Every word ends up in an entry, the introduction or the footer."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from daylab.journal.logs import tables
from daylab.journal.logs.dates import Written, find_date, settle
from daylab.journal.logs.markers import Marker, find_markers, heading_level, prose_lines
from daylab.journal.logs.records import Choices, Log, UnreadableLog
from daylab.journal.models import MAX_TITLE_CHARACTERS, Entry, Post

MAX_ENTRIES = 10_000
_RULE = re.compile(r"\s*(?:([-*_=])\s?(?:\1\s?){2,}|<hr ?/?>|</?details>)?\s*")
_FOOTER = re.compile(r"(?i)licen[sc]e|contribut|acknowledg|references|resources|contact|connect|about|credits|author")
_DATE_LABEL = re.compile(r"(?i)[\W_]*(?:(?:date|on|posted|today)[\W_]*){0,2}")
_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^\]\n]{1,200})\]:[ \t]*\S.*")
_PROJECT = re.compile(r"(?i)Project ?@ ?(.+?)(?: [-–—]|[-–—] |:|$)")
_DAY_LIKE = re.compile(r"(?i)[\W\d]{0,12}day\b")
_TRIMMED = " \t\xa0:|-–—‑,*_#"
_LONGEST_TITLE_IN_PROSE = 160


def read_log(text: str, choices: Choices, name: str = "") -> Log:
    lines = text.split("\n")
    if not (markers := find_markers(lines)):
        missed = next((line for line in lines if _DAY_LIKE.match(line)), None)
        doubts = (
            [f"“{missed[:60]}” was not read as a day. Begin each entry with a line such as “## Day 1”."]
            if missed
            else []
        )
        return Log(posts=[_as_post(lines, name)], doubts=doubts)
    if len(markers) > MAX_ENTRIES:
        raise UnreadableLog(f"The log has more than {MAX_ENTRIES:,} entries.")
    end = _footer_start(lines, markers[0], markers[-1])
    log = Log(introduction=trimmed(lines[: markers[0].line]), footer=trimmed(lines[end:]))
    tables.read_shelves(f"{log.introduction}\n# \n{log.footer}", log)
    bodies = [
        lines[marker.line + 1 : stop]
        for marker, stop in zip(markers, [*(m.line for m in markers[1:]), end], strict=True)
    ]
    days = list(zip(markers, bodies, strict=True))
    if (markers[0].round, markers[0].day) > (markers[-1].round, markers[-1].day):
        days.reverse()
    days.sort(key=lambda day: (day[0].round, day[0].day))
    _read_entries(days, choices, log)
    _share_definitions(text, log)
    _review(log, choices)
    return log


def trimmed(lines: Sequence[str]) -> str:
    """Without the blank lines and rules around it."""
    kept = [index for index, line in enumerate(lines) if len(line) > 200 or not _RULE.fullmatch(line)]
    return "\n".join(lines[kept[0] : kept[-1] + 1]).rstrip() if kept else ""


def _as_post(lines: list[str], name: str) -> Post:
    first, _, rest = trimmed(lines).partition("\n")
    title = tables.words_of(first[:1000]).strip(_TRIMMED)
    if 0 < len(title) <= 100 and rest and "](" not in first and not first.startswith(("<", "`", "---")):
        return Post(title=title, body=rest.strip("\n"))
    return Post(title=name[:100] or "Imported text", body=trimmed(lines))


def _footer_start(lines: list[str], first: Marker, last: Marker) -> int:
    sections = set(lines[first.line : last.line])  # A heading that other entries have too belongs to the last one.
    for index, line in prose_lines(lines[last.line + 1 :]):
        level = heading_level(line) if re.match(r"#+ |<h", line) and line not in sections else 0
        if level and (level < last.level or (level == last.level and _FOOTER.search(line))):
            return last.line + 1 + index
    return len(lines)


def _read_entries(days: list[tuple[Marker, list[str]]], choices: Choices, log: Log) -> None:
    index = tables.index_dates(f"{log.introduction}\n{log.footer}")
    in_titles = [_date_in_title(marker) for marker, _ in days]
    written = [
        in_title or _date_atop(body) or index.get((marker.round, marker.day))
        for in_title, (marker, body) in zip(in_titles, days, strict=True)
    ]
    settled = settle(written, {"day_first": True, "month_first": False}.get(choices.date_order), choices.year)
    log.doubts += settled.doubts
    log.questions |= settled.questions
    for (marker, body), in_title, date in zip(days, in_titles, settled.dates, strict=True):
        title, opening = _title_and_opening(marker, in_title if date else None)
        entry = Entry(round=marker.round, day=marker.day, last_day=marker.last_day, date=date, title=title)
        entry.body = "\n\n".join(filter(None, [opening, trimmed(body)]))
        if project := _PROJECT.match(title):
            entry.project = log.project_named(project[1].strip())
        log.entries.append(entry)


def _date_in_title(marker: Marker) -> Written | None:
    """A date at either end, or set off by punctuation. One inside a sentence is about something else."""
    if not (found := find_date(marker.rest[:300])):
        return None
    before, after = marker.rest[: found.span[0]], marker.rest[found.span[1] :]
    is_set_off = re.search(r"(^|[^\w\s]|\bon)\s*$", before) or (found.year and not re.search(r"\w", after))
    return found if is_set_off and "http" not in before.rpartition(" ")[2] else None


def _date_atop(body: list[str]) -> Written | None:
    for line in [line for line in body[:6] if line.strip()][:2]:
        line = tables.words_of(line[:300]).replace("_", " ")
        found = find_date(line)
        before, after = (line[: found.span[0]], line[found.span[1] :]) if found else ("", "")
        if found and _DATE_LABEL.fullmatch(before) and not re.match(r" ?[^\W\d]", after):
            return found
    return None


def _title_and_opening(marker: Marker, date: Written | None) -> tuple[str, str]:
    """What the marker's line says, as a title where it fits one, and otherwise as the start of the body."""
    rest = marker.rest
    if date:
        before, after = rest[: date.span[0]].rstrip(_TRIMMED + "(["), rest[date.span[1] :].lstrip(_TRIMMED + ")]")
        rest = f"{before} - {after}" if re.search(r"\w", before) and re.search(r"\w", after) else before + after
    opening = rest.lstrip(_TRIMMED + "`").rstrip() if marker.rest_is_body else rest.lstrip(_TRIMMED).rstrip()
    title = tables.words_of(rest[:2000]).lstrip(_TRIMMED + ".")
    title = re.sub(r"(^| )#+$", "", title).rstrip(_TRIMMED.replace("#", ""))
    if marker.rest_is_body or len(title) > (MAX_TITLE_CHARACTERS if marker.level else _LONGEST_TITLE_IN_PROSE):
        return "", opening
    links = [f"[{words.strip(_TRIMMED) or 'Link'}]({address})" for words, address in tables.LINK.findall(rest)]
    return title, " ".join(links)


def _share_definitions(text: str, log: Log) -> None:
    """`[name]: address` serves a whole file, so each entry that uses one gets its own copy."""
    definitions = {match[1].lower(): match[0] for match in _DEFINITION.finditer(text)}
    for entry in log.entries if definitions else ():
        used = dict.fromkeys(name.lower() for name in re.findall(r"\[([^\[\]\n]{1,200})\]", entry.body))
        lacking = [definitions[name] for name in used if name in definitions and definitions[name] not in entry.body]
        entry.body = "\n\n".join([entry.body, *lacking])


def _review(log: Log, choices: Choices) -> None:
    kept, reached = log.entries[:1], log.entries[0].last_day
    for earlier, entry in pairwise(list(log.entries)):
        if entry.round != earlier.round:
            reached = entry.day - 1
        if entry.day > reached + 1:
            gap = f"day {reached + 1}" if entry.day == reached + 2 else f"days {reached + 1} to {entry.day - 1}"
            log.doubts.append(f"There is no entry for {gap}.")
        elif entry.day <= reached and choices.repeats == "merge":
            kept[-1].body = "\n\n".join(filter(None, [kept[-1].body, f"### {entry.heading}", entry.body]))
            kept[-1].last_day = reached = max(reached, entry.last_day)
            continue
        elif entry.day <= reached:
            log.questions["repeats"] = f"Day {entry.day} has more than one entry. Keep them apart, or merge them?"
        kept.append(entry)
        reached = max(reached, entry.last_day)
    log.entries = kept
    _review_dates(log, choices)


def _review_dates(log: Log, choices: Choices) -> None:
    dated = [(entry, entry.date) for entry in log.entries if entry.date]
    log.doubts += [
        f"{entry} is dated {date}, before {earlier} ({earlier_date})."
        for (earlier, earlier_date), (entry, date) in pairwise(dated)
        if date < earlier_date
    ]
    first, undated = log.entries[0], [entry for entry in log.entries if not entry.date]
    if undated and choices.start_date:
        for entry in undated:
            entry.date = choices.start_date + timedelta(entry.day - first.day) if entry.round == first.round else None
    elif undated and not log.questions.keys() & {"date_order", "year"}:
        log.questions["start_date"] = (
            f"{len(undated)} of {len(log.entries)} entries have no date, so they will not count towards streaks. "
            f"If you never missed a day, give the date of day {first.day}."
        )
