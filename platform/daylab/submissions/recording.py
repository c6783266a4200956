"""Stores what a worker found, as long as that worker still holds the job."""

from collections.abc import Iterable

from django.db import transaction

from daylab.submissions import queue
from daylab.submissions.models import ExerciseScore, Grading, Job, Status, Submission
from graders.results import ExerciseResult, Result


@transaction.atomic
def record_progress(job: Job, exercises: Iterable[ExerciseResult]) -> None:
    if queue.renew(job):
        _replace_exercises(job, exercises)


@transaction.atomic
def record_result(job: Job, result: Result) -> bool:
    """False if the result is stale. A broken check gives no score, and leaves any earlier one standing."""
    is_sound = not result.has_grader_error
    if not queue.finish(job, *((Status.GRADED, "") if is_sound else (Status.FAILED, "A check is broken."))):
        return False
    _replace_exercises(job, result.exercises)
    Grading.objects.filter(job=job).update(score=result.score if is_sound else None, notes=list(result.notes))
    if is_sound and job.kind == Job.Kind.REGRADING:
        Submission.objects.filter(gradings=job.pk).update(grading=job.pk)
    return True


def _replace_exercises(job: Job, exercises: Iterable[ExerciseResult]) -> None:
    names = job.lab_version.content.names
    ExerciseScore.objects.filter(grading=job.pk).delete()
    ExerciseScore.objects.bulk_create(
        ExerciseScore(grading_id=job.pk, position=names.index(exercise.name), **exercise.as_dict())
        for exercise in exercises
    )
