"""The two ways to ask for a grading. The page, the API and the admin all come through here."""

from collections.abc import Iterable
from datetime import timedelta
from pathlib import PureWindowsPath

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone

from daylab.accounts.models import User
from daylab.catalog.models import Lab
from daylab.submissions import queue
from daylab.submissions.models import PENDING, Grading, Job, Submission, Upload
from graders.limits import MB
from graders.notebooks import MAX_FILE_BYTES, read_notebook
from graders.results import showable
from graders.seeds import new_seed

MAX_SUBMISSIONS_PER_HOUR = 1000
MAX_BYTES_PER_HOUR = 1024 * MB


class TooManySubmissions(Exception):
    pass


def pasted(source: str) -> "File[bytes]":
    return ContentFile(source.encode(errors="replace"), "pasted.ipynb" if source.lstrip()[:1] == "{" else "pasted.py")


def submit(*, learner: User, lab: Lab, upload: "File[bytes]") -> Submission:
    """Validates, stores and queues. Raises UnreadableSubmission or TooManySubmissions, having stored nothing."""
    content = upload.read(MAX_FILE_BYTES + 1)
    filename = showable(PureWindowsPath(upload.name or "").name[-255:]) or "submission"
    read_notebook(content, filename)
    with transaction.atomic():
        _limit_rate(learner, len(content))
        submission = Submission.objects.create(learner=learner, lab=lab, filename=filename, size_bytes=len(content))
        Upload.objects.create(submission=submission, content=content)
        submission.grading = _ask_for_grading(submission, Job.Kind.GRADING)
        submission.save(update_fields=["grading"])
    return submission


def regrade(submissions: Iterable[Submission]) -> int:
    """Queues each against its lab's current version. The old score counts until the new one is in."""
    count = 0
    for submission in submissions:
        with transaction.atomic():
            Submission.objects.select_for_update().get(pk=submission.pk)
            if not submission.gradings.filter(job__status__in=PENDING).exists():
                _ask_for_grading(submission, Job.Kind.REGRADING)
                count += 1
    return count


def _ask_for_grading(submission: Submission, kind: Job.Kind) -> Grading:
    lab = submission.lab
    # A regrade draws the same inputs, so that only a change in the lab can change the score.
    seed = submission.grading.seed if submission.grading else new_seed()
    job = queue.enqueue(kind=kind, owner=submission.learner, lab=lab)
    return Grading.objects.create(job=job, submission=submission, seed=seed, max_score=lab.max_score)


def _limit_rate(learner: User, size_bytes: int) -> None:
    User.objects.select_for_update().get(pk=learner.pk)  # Requests at the same moment take turns.
    recent = learner.submissions.filter(submitted_at__gt=timezone.now() - timedelta(hours=1))
    used = recent.aggregate(count=Count("pk"), size=Sum("size_bytes", default=0))
    if used["count"] >= MAX_SUBMISSIONS_PER_HOUR or used["size"] + size_bytes > MAX_BYTES_PER_HOUR:
        raise TooManySubmissions(
            f"You can send {MAX_SUBMISSIONS_PER_HOUR:,} submissions or 1 GB in an hour. Try again a little later."
        )
