"""Finds dates as people write them, and settles the doubtful ones only on evidence or on the learner's word."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_MONTH = "(?P<month>" + "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)]) + r")\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?(?:[ ]?[-&][ ]?\d{1,2}(?:st|nd|rd|th)?(?!\d))?"
_YEAR = r"(?:(?:,[ ]?|[ ]|-)(?P<year>(?:19|20)\d\d|['’]\d\d)\b)?"
_WEEKDAY = r"(?:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[.,]*[ ]*)?"
_AFTERWARDS = r"(?:,?[ ](?:mon|tues|wednes|thurs|fri|satur|sun)day\b)?(?:[ ,T]+\d\d?:\d\d(?::\d\d)?(?:[ ]?[ap]m)?)?"
_FORMS = [
    re.compile(_WEEKDAY + form + _AFTERWARDS, re.IGNORECASE)
    for form in (
        r"\b(?P<year>(?:19|20)\d\d)(?P<mark>[-/.])(?P<month>\d{1,2})(?P=mark)(?P<day>\d{1,2})(?!\d)",
        rf"\b{_MONTH}[ ]{_DAY}(?!\d)\b{_YEAR}",
        rf"\b{_DAY}[ -](?:of[ ])?{_MONTH}{_YEAR}",
        r"(?<![\d./-])(?P<first>\d{1,2})(?P<mark>[-/.])(?P<second>\d{1,2})(?P=mark)"
        r"(?P<year>(?:19|20)\d\d|(?<!\.)\d\d)(?![\d/-])",
    )
]
PLAIN_SIGNS = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("\xa0\u202f\u2009\t", " "))


@dataclass(frozen=True)
class Written:
    text: str
    span: tuple[int, int]
    year: int | None
    month: int  # If the order is open, the first of the two numbers.
    day: int
    has_open_order: bool = False

    def reading(self, day_first: bool = False, year: int | None = None) -> date | None:
        month, day = (self.day, self.month) if self.has_open_order and day_first else (self.month, self.day)
        with suppress(ValueError):
            return date(self.year or year or 0, month, day)
        return None


@dataclass(frozen=True)
class Settled:
    dates: list[date | None]
    doubts: list[str]
    questions: dict[str, str]  # By the name of the option that answers each.


def find_date(text: str) -> Written | None:
    matches = [match for form in _FORMS if (match := form.search(text.translate(PLAIN_SIGNS)))]
    if not matches:
        return None
    match = min(matches, key=lambda one: (not one["year"], one.start()))
    parts, written = match.groupdict(), text[match.start() : match.end()]
    year = parts["year"] and (int(parts["year"]) if len(parts["year"]) == 4 else 2000 + int(parts["year"][-2:]))
    if year and not 2000 <= year <= date.today().year + 1:
        return None  # No log was kept then, so it is a topic, such as a 10/10/80 split.
    if "first" in parts:
        return Written(written, match.span(), year or None, int(parts["first"]), int(parts["second"]), True)
    month = parts["month"].lower()
    number = int(month) if month.isdecimal() else [name[:3] for name in _MONTHS].index(month[:3].replace("ſ", "s")) + 1
    return Written(written, match.span(), year or None, number, int(parts["day"]))


def settle(written: Sequence[Written | None], day_first: bool | None, first_year: int | None) -> Settled:
    """The dates must come in the order of their days."""
    settled = Settled([None] * len(written), [], {})
    if day_first is None:
        day_first = _order_from_evidence([one for one in written if one], settled)
    for index, one in enumerate(written):
        if one and one.year:
            settled.dates[index] = _read(one, day_first, settled)
    _fill_years(written, first_year, settled)
    return settled


def _read(one: Written, day_first: bool | None, settled: Settled) -> date | None:
    readings = {one.reading(order) for order in ((True, False) if day_first is None else (day_first,))} - {None}
    if len(readings) > 1:
        settled.questions.setdefault("date_order", f"In {one.text}, does the day or the month come first?")
    elif not readings:
        settled.doubts.append(f"There is no such date as {one.text}, so its entry has none.")
    return readings.pop() if len(readings) == 1 else None


def _order_from_evidence(written: list[Written], settled: Settled) -> bool | None:
    doubtful = [one for one in written if one.has_open_order]
    possible = [
        order for order in (True, False) if all(one.reading(order) or not one.reading(not order) for one in doubtful)
    ]
    if len(possible) != 2 or not doubtful:
        return possible[0] if len(possible) == 1 else None

    def is_daily(order: bool) -> bool:
        dates = [found for one in written if (found := one.reading(order))]
        return len(dates) >= 3 and dates == sorted(dates) and (dates[-1] - dates[0]).days <= 7 * len(dates)

    if is_daily(True) == is_daily(False):
        return None
    first = "day" if is_daily(True) else "month"
    settled.doubts.append(f"Dates such as {doubtful[0].text} were read with the {first} first: only so do they run on.")
    return is_daily(True)


def _fill_years(written: Sequence[Written | None], first_year: int | None, settled: Settled) -> None:
    """A date without a year takes the one that puts it nearest to its neighbour."""
    yearless = {index: one for index, one in enumerate(written) if one and not one.year}
    if not yearless:
        return
    first = next(iter(yearless.values()))
    known = next((index for index, found in enumerate(settled.dates) if found), None)
    if known is None and not first_year:
        settled.questions["year"] = f"In which year was {first.text}?"
        return
    if known is not None:
        settled.doubts.append(f"Dates without a year, such as {first.text}, took it from their neighbours.")
    start = known or 0
    for indexes in (range(start, len(written)), range(start, -1, -1)):
        neighbour = None
        for index in indexes:
            if (one := yearless.pop(index, None)) and not (found := _nearest(one, neighbour, first_year)):
                settled.doubts.append(f"There is no such date as {one.text}, so its entry has none.")
            elif one:
                settled.dates[index] = found
            neighbour = settled.dates[index] or neighbour


def _nearest(one: Written, neighbour: date | None, first_year: int | None) -> date | None:
    if not neighbour:
        return one.reading(year=first_year)
    readings = filter(None, (one.reading(year=neighbour.year + step) for step in (0, 1, -1)))
    return min(readings, key=lambda reading: abs(reading - neighbour), default=None)
