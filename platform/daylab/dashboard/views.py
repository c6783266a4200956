from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from daylab.accounts.access import signed_in
from daylab.accounts.models import User
from daylab.catalog.lesson import render_lesson
from daylab.catalog.models import Lab
from daylab.catalog.views import visible_lab
from daylab.dashboard.heat_map import heat_map
from daylab.journal.clock import Clock, time_zones
from daylab.journal.goals import history_of, posts_this_week
from daylab.journal.models import Journal
from daylab.journal.streaks import streaks
from daylab.journal.writing import todays_entry
from daylab.submissions.models import Submission
from daylab.submissions.progress import LabProgress, progress_in

_RECENT = 5


@dataclass(frozen=True)
class Track:
    name: str
    labs: list[LabProgress]

    @property
    def labs_passed(self) -> int:
        return sum(progress.is_passed for progress in self.labs)

    @property
    def exercises_passed(self) -> int:
        return sum(progress.passed_count for progress in self.labs)

    @property
    def exercises(self) -> int:
        return sum(len(progress.exercises) for progress in self.labs)


def dashboard(request: HttpRequest) -> HttpResponse:
    learner = signed_in(request)
    labs = _progress(learner)
    context = {
        **_journal_figures(learner, request.COOKIES.get("time_zone", "")),
        "overall": Track("", labs),
        "tracks": _by_track(labs),
        "next": _next_lab(labs),
        "submission_count": sum(progress.submissions for progress in labs),
        "recent": Submission.objects.made_by(learner).with_result()[:_RECENT],
    }
    return render(request, "dashboard/dashboard.html", context)


def catalogue(request: HttpRequest) -> HttpResponse:
    return render(request, "dashboard/catalogue.html", {"tracks": _by_track(_progress(signed_in(request)))})


def lab_page(request: HttpRequest, slug: str) -> HttpResponse:
    lab = visible_lab(request, slug)
    context = {
        "lab": lab,
        "lesson": render_lesson(lab.content),
        "files": list(lab.content.public_files),
        "progress": progress_in([lab], signed_in(request))[0],
    }
    return render(request, "dashboard/lab.html", context)


def _journal_figures(learner: User, browser_zone: str) -> dict[str, object]:
    clock = Clock(learner)
    browser_zone = browser_zone if browser_zone in time_zones() else ""
    if browser_zone and not clock.is_set:
        clock.change(browser_zone, 0)
    today, history = clock.today(), history_of(learner, clock)
    return {
        "journal": Journal.of(learner),
        "entry": todays_entry(learner, clock),
        "streaks": streaks(history.active_dates, today, clock.dates_cut_short()),
        "heat_map": heat_map(history.last_year, today),
        "posts_this_week": posts_this_week(learner, clock),
        "other_zone": browser_zone if browser_zone and clock.differs_from(browser_zone) else "",
    }


def _progress(learner: User) -> list[LabProgress]:
    return progress_in(Lab.objects.visible_to(learner), learner)


def _by_track(labs: list[LabProgress]) -> list[Track]:
    names = dict.fromkeys(progress.lab.track for progress in labs)
    return [Track(name or "Other", [progress for progress in labs if progress.lab.track == name]) for name in names]


def _next_lab(labs: list[LabProgress]) -> LabProgress | None:
    """The unfinished lab that was worked on last, or else the first one that is not begun."""
    unfinished = [progress for progress in labs if not progress.is_passed]
    begun = {progress.last_submitted_at: progress for progress in unfinished if progress.last_submitted_at}
    return begun[max(begun)] if begun else next(iter(unfinished), None)
