"""How far a learner has come. A lab is passed when each exercise has passed in some submission."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, QuerySet

from daylab.accounts.models import User
from daylab.catalog.models import Lab
from daylab.submissions.models import Status, Submission
from graders.results import Verdict


@dataclass(frozen=True)
class ExerciseProgress:
    name: str
    title: str
    points: float
    passed_at: datetime | None

    @property
    def is_passed(self) -> bool:
        return self.passed_at is not None


@dataclass(frozen=True)
class LabProgress:
    lab: Lab
    exercises: list[ExerciseProgress]
    submissions: int = 0
    best_score: float | None = None
    last_submitted_at: datetime | None = None

    @property
    def passed_count(self) -> int:
        return sum(exercise.is_passed for exercise in self.exercises)

    @property
    def is_passed(self) -> bool:
        return self.passed_count == len(self.exercises)

    @property
    def passed_at(self) -> datetime | None:
        """When the submission was sent that first completed it."""
        return max(filter(None, (exercise.passed_at for exercise in self.exercises))) if self.is_passed else None


def progress_in(labs: Iterable[Lab], learner: User) -> list[LabProgress]:
    labs = list(labs)
    own = Submission.objects.made_by(learner).filter(lab__in=labs).order_by()
    rows = own.values_list("lab").annotate(Count("pk"), Max("grading__score"), Max("submitted_at"))
    totals = {lab_id: figures for lab_id, *figures in rows}
    passed = _first_passes(own) if totals else {}
    return [
        LabProgress(
            lab,
            [ExerciseProgress(**one, passed_at=passed.get((lab.pk, one["name"]))) for one in lab.exercises],
            *totals.get(lab.pk, ()),
        )
        for lab in labs
    ]


def _first_passes(submissions: QuerySet[Submission]) -> dict[tuple[int, str], datetime]:
    """By lab and exercise."""
    passes = submissions.filter(grading__job__status=Status.GRADED, grading__exercises__verdict=Verdict.PASSED)
    firsts = passes.values_list("lab", "grading__exercises__name").annotate(Min("submitted_at"))
    return {(lab_id, name): moment for lab_id, name, moment in firsts}
