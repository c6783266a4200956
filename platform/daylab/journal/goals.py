"""How a learner stands against what they set out to do."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, Sum
from django.utils import timezone

from daylab.accounts.models import User
from daylab.journal.clock import Clock
from daylab.journal.models import Entry, Post
from daylab.submissions.models import Submission


@dataclass(frozen=True)
class Activity:
    entries: int = 0
    minutes: int = 0
    submissions: int = 0  # Those that earned a point.


@dataclass(frozen=True)
class History:
    active_dates: set[date]  # All of them, for streaks.
    last_year: dict[date, Activity]


def history_of(owner: User, clock: Clock) -> History:
    dated = Entry.objects.filter(owner=owner, date__lte=clock.latest_date()).order_by()
    recent = dated.filter(date__gt=clock.today() - timedelta(weeks=54))
    sums = recent.values_list("date").annotate(Count("pk"), Sum("minutes", default=0))
    written = {day: (entries, minutes) for day, entries, minutes in sums if day}
    moments = Submission.objects.made_by(owner).filter(grading__score__gt=0).values_list("submitted_at", flat=True)
    solved = Counter(map(clock.date_of, moments))
    last_year = {day: Activity(*written.get(day, (0, 0)), solved[day]) for day in written.keys() | solved.keys()}
    return History({*filter(None, dated.values_list("date", flat=True)), *solved}, last_year)


def posts_this_week(owner: User, clock: Clock) -> int:
    """Weeks start on Monday."""
    monday = clock.today() - timedelta(clock.today().weekday())
    recent = Post.objects.filter(
        owner=owner, status=Post.Status.PUBLISHED, published_at__gt=timezone.now() - timedelta(9)
    )
    return sum(clock.date_of(moment) >= monday for moment in recent.values_list("published_at", flat=True) if moment)
