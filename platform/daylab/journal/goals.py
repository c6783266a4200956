"""How a learner stands against what they set out to do."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from daylab.accounts.models import User
from daylab.journal.clock import Clock
from daylab.journal.models import Entry, Post
from daylab.submissions.models import Submission


class Activity(NamedTuple):
    entries: int = 0
    minutes: int = 0
    submissions: int = 0  # Those that earned a point.


@dataclass(frozen=True)
class History:
    active_dates: set[date]  # All of them, for streaks.
    last_year: dict[date, Activity]


def history_of(owner: User, clock: Clock) -> History:
    dated = Entry.objects.filter(owner=owner, date__lte=clock.latest_date()).order_by()
    year_ago, active = clock.today() - timedelta(weeks=54), set[date]()
    entries, minutes = Counter[date](), Counter[date]()
    # As text, since Django takes several times longer to make each date.
    for text, spent in dated.values_list(Cast("date", TextField()), "minutes"):
        active.add(day := date.fromisoformat(text))
        if day > year_ago:
            entries[day] += 1
            minutes[day] += spent or 0
    moments = Submission.objects.made_by(owner).filter(grading__score__gt=0).values_list("submitted_at", flat=True)
    solved = Counter(map(clock.date_of, moments))
    last_year = {day: Activity(entries[day], minutes[day], solved[day]) for day in entries.keys() | solved.keys()}
    return History(active | solved.keys(), last_year)


def posts_this_week(owner: User, clock: Clock) -> int:
    """Weeks start on Monday."""
    monday = clock.today() - timedelta(clock.today().weekday())
    recent = Post.objects.filter(
        owner=owner, status=Post.Status.PUBLISHED, published_at__gt=timezone.now() - timedelta(9)
    )
    return sum(clock.date_of(moment) >= monday for moment in recent.values_list("published_at", flat=True) if moment)
