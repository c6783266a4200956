"""The queue is the jobs table. Every change of a job is one conditional UPDATE, so each has one winner."""

import logging
import uuid
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Now
from django.utils import timezone

from daylab.accounts.models import User
from daylab.catalog.models import Lab
from daylab.celery import app
from daylab.submissions.models import PENDING, Job, Status
from graders.results import showable
from graders.runtimes import RUNTIMES

WAKE_UP = "daylab.wake_up"
LEASE = timedelta(seconds=15)
MAX_TRIES = 3
_KIND_DELAY = {Job.Kind.GRADING: timedelta(0), Job.Kind.REGRADING: timedelta(days=1)}

logger = logging.getLogger(__name__)


def enqueue(*, kind: Job.Kind, owner: User, lab: Lab) -> Job:
    """A job is due when it would finish if its owner had a worker to themselves.

    So short jobs pass long ones and one learner's flood waits for itself, yet every job's turn comes.
    """
    expected_seconds = RUNTIMES[lab.runtime].typical_seconds
    ahead = Job.objects.filter(owner=owner, kind=kind, status__in=PENDING)
    backlog_seconds = ahead.aggregate(seconds=Sum("expected_seconds", default=0))["seconds"]
    due_at = timezone.now() + _KIND_DELAY[kind] + timedelta(seconds=backlog_seconds + expected_seconds)
    transaction.on_commit(wake_a_worker)
    return Job.objects.create(
        kind=kind, owner=owner, lab_version=lab.current_version, expected_seconds=expected_seconds, due_at=due_at
    )


def wake_a_worker() -> None:
    try:
        app.send_task(WAKE_UP)
    except Exception as error:  # The row is safe, and the sweep will find it.
        logger.warning("The broker took no wake-up: %s", error)


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(status=Status.QUEUED).order_by("due_at", "pk")


def claim() -> Job | None:
    while job_id := waiting().values_list("pk", flat=True).first():
        lease = uuid.uuid4()
        # Leases go by the database's clock, since workers' clocks may differ.
        taken = {"lease": lease, "lease_expires_at": Now() + LEASE, "started_at": Now(), "tries": F("tries") + 1}
        Job.objects.filter(pk=job_id, status=Status.QUEUED).update(status=Status.RUNNING, **taken)
        if job := Job.objects.select_related("lab_version").filter(pk=job_id, lease=lease).first():
            return job
    return None


def renew(job: Job) -> bool:
    """False if the lease is lost. Whatever the worker then has is stale."""
    return bool(_held(job).update(lease_expires_at=Now() + LEASE))


def finish(job: Job, status: Status, error: str = "") -> bool:
    return bool(_held(job).update(status=status, error=showable(error), lease=None, finished_at=Now()))


def give_back(job: Job) -> None:
    """For a worker that is stopping. The job was not at fault, so the try does not count."""
    _held(job).update(status=Status.QUEUED, lease=None, tries=F("tries") - 1)


def retry(job: Job, error: str) -> None:
    _retry(_held(job), error)


def recover_expired() -> None:
    expired = Job.objects.filter(status=Status.RUNNING, lease_expires_at__lt=Now())
    if expired.exists():
        _retry(expired, "Its worker stopped answering.")


def _retry(jobs: QuerySet[Job], error: str) -> None:
    let_go = {"lease": None, "error": showable(error)}
    jobs.filter(tries__gte=MAX_TRIES).update(status=Status.FAILED, finished_at=Now(), **let_go)
    jobs.filter(tries__lt=MAX_TRIES).update(status=Status.QUEUED, **let_go)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=Status.RUNNING, lease=job.lease)
