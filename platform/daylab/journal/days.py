"""What Daylab itself knows of a learner's days."""

from datetime import date

from daylab.accounts.models import User
from daylab.catalog.models import Lab
from daylab.journal.clock import Clock
from daylab.journal.models import Viewer
from daylab.submissions.progress import progress_in


def labs_passed_on(day: date | None, learner: User, viewer: Viewer) -> list[Lab]:
    """A course's own labs are named only to the learner."""
    if not day:
        return []
    labs = Lab.objects.visible_to(learner)
    progress, clock = progress_in(labs if viewer == learner else labs.filter(course=None), learner), Clock(learner)
    return [one.lab for one in progress if one.passed_at and clock.date_of(one.passed_at) == day]


def entry_from(labs: list[Lab]) -> dict[str, str]:
    """The fields of an entry that starts from these labs."""
    sections = (f"## {lab.title}\n\n{lab.summary}\n\nWhat I learned:\n\nWhat tripped me up:\n" for lab in labs)
    return {"title": ", ".join(lab.title for lab in labs)[:300], "body": "\n".join(sections)}
