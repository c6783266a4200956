"""A year of activity, as SVG."""

import calendar
from collections.abc import Mapping
from datetime import date, timedelta
from functools import lru_cache

from django.urls import reverse
from django.utils.safestring import SafeString

from daylab.journal.goals import Activity

_WEEKS, _STEP, _LEFT, _TOP = 53, 16, 30, 18
_MONTHS = list(calendar.month_abbr)


def heat_map(activity: Mapping[date, Activity], today: date) -> SafeString:
    """It holds only dates and numbers, so nothing needs escaping."""
    first, log = today - timedelta(today.weekday() + 7 * (_WEEKS - 1)), reverse("log")
    parts = [
        f'<text x="0" y="{_TOP + row * _STEP + 10}">{name}</text>' for row, name in ((0, "Mon"), (2, "Wed"), (4, "Fri"))
    ]
    active_days = 0
    for offset in range((today - first).days + 1):
        day, x, y = first + timedelta(offset), _LEFT + offset // 7 * _STEP, _TOP + offset % 7 * _STEP
        if offset % 7 == 0 and day.day <= 7 and offset // 7 < _WEEKS - 1:
            parts.append(f'<text x="{x}" y="11">{_MONTHS[day.month]}</text>')
        square = f'<rect x="{x}" y="{y}" width="13" height="13" rx="3"'
        if done := activity.get(day):
            active_days += 1
            title = f"<title>{day.day} {_MONTHS[day.month]} {day.year}: {_summary(done)}</title>"
            parts.append(f'<a href="{log}?date={day}" tabindex="-1">{square} class="heat{_level(done)}"/>{title}</a>')
        else:
            parts.append(f"{square}/>")
    size = f"0 0 {_LEFT + _WEEKS * _STEP} {_TOP + 7 * _STEP}"
    label = f"Active on {active_days} days in the last year"
    return SafeString(f'<svg class="heat" viewBox="{size}" role="img" aria-label="{label}">{"".join(parts)}</svg>')


def _level(done: Activity) -> int:
    return min(4, done.entries + min(done.submissions, 2) + done.minutes // 45)


@lru_cache(maxsize=1024)
def _summary(done: Activity) -> str:
    counts = (
        (done.entries, "entry", "entries"),
        (done.minutes, "minute", "minutes"),
        (done.submissions, "scoring submission", "scoring submissions"),
    )
    return ", ".join(f"{count} {one if count == 1 else many}" for count, one, many in counts if count)
