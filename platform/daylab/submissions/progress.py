"""How far a learner has come. A lab is passed when each exercise has passed in some submission."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min

from daylab.accounts.models import User
from daylab.catalog.models import Lab
from daylab.submissions.models import ExerciseScore, Status, Submission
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
    counted = own.filter(grading__job__status=Status.GRADED).values("grading")
    scores = ExerciseScore.objects.filter(grading__in=counted, verdict=Verdict.PASSED).order_by()
    firsts = scores.values_list("grading__submission__lab", "name").annotate(Min("grading__submission__submitted_at"))
    passed = {(lab_id, name): moment for lab_id, name, moment in firsts}
    rows = own.values_list("lab").annotate(Count("pk"), Max("grading__score"), Max("submitted_at"))
    totals = {lab_id: figures for lab_id, *figures in rows}
    return [
        LabProgress(
            lab,
            [ExerciseProgress(**one, passed_at=passed.get((lab.pk, one["name"]))) for one in lab.exercises],
            *totals.get(lab.pk, ()),
        )
        for lab in labs
    ]
