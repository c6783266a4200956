"""A streak counts active days. One rest day is allowed, and never two in a row."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Streaks:
    current: int
    longest: int
    ends_unless_active_today: bool


def streaks(active: Iterable[date], today: date, excused: Collection[date] = ()) -> Streaks:
    def rest_days(earlier: date, later: date) -> int:
        between = (later - earlier).days - 1
        return between and between - sum(earlier < day < later for day in excused)

    run = longest = 0
    previous = None
    for day in sorted(set(active)):
        run = run + 1 if previous and rest_days(previous, day) <= 1 else 1
        longest, previous = max(longest, run), day
    rested = rest_days(previous, today) if previous else 0  # Today is not over, so it is no rest day yet.
    return Streaks(run if rested <= 1 else 0, longest, rested == 1)
