"""A Celery worker whose threads claim jobs and grade them through shared templates."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from celery import signals
from django.db import DatabaseError, close_old_connections, connection
from django.db.models.functions import Now

from daylab.catalog.models import Lab
from daylab.celery import app
from daylab.submissions import queue
from daylab.submissions.models import Job, Submission
from daylab.submissions.recording import record_progress, record_result
from graders.errors import GraderFault
from graders.grader import Grader
from graders.results import ExerciseResult
from graders.runtimes import RUNTIMES

_SWEEP_SECONDS = 1
_PROGRESS_SECONDS = 0.25
_RENEW_SECONDS = queue.LEASE.total_seconds() / 5

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, grader: Grader, slots: int) -> None:
        self._grader, self._slot_count = grader, slots
        self._slots = threading.Semaphore(slots)
        self._stopping = threading.Event()

    def run(self) -> None:
        """Serves until it is signalled. Raises CannotConfine, having claimed nothing, where code cannot be confined."""
        first, *others = RUNTIMES
        self._grader.warm(first)
        threading.Thread(target=self._warm, args=[others], daemon=True).start()
        threading.Thread(target=self._sweep_forever, daemon=True).start()

        def wake_up() -> None:
            with self._slots:
                self.work_off_queue("wake-up")

        app.task(wake_up, name=queue.WAKE_UP)
        signals.worker_shutting_down.connect(self._on_shutdown)
        signals.worker_ready.connect(self._on_ready)
        options = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
        app.Worker(pool="threads", concurrency=self._slot_count, loglevel="WARNING", **options).start()
        self.stop()
        for _ in range(self._slot_count):
            self._slots.acquire()  # Each slot gives its job back first.

    def stop(self) -> None:
        self._stopping.set()
        self._grader.close()

    def work_off_queue(self, prompted_by: str) -> None:
        close_old_connections()
        while not self._stopping.is_set() and (job := queue.claim()):
            try:
                self._grade(job, prompted_by)
            except Exception as error:
                if self._stopping.is_set():
                    return queue.give_back(job)
                logger.error("%s failed: %s", job, error, exc_info=not isinstance(error, GraderFault))
                close_old_connections()
                queue.retry(job, f"{type(error).__name__}: {error}")
        return None

    def _grade(self, job: Job, prompted_by: str) -> None:
        began = time.monotonic()
        with _reporting(job) as so_far:
            submission = Submission.objects.select_related("upload").get(gradings=job.pk)
            lab = job.lab_version.content
            result = self._grader.grade(lab, submission.notebook, seed=job.grading.seed, on_exercise=so_far.append)
        if record_result(job, result):
            facts = (submission, lab.slug, result.score, result.max_score, time.monotonic() - began, prompted_by)
            logger.info("%s to %s scored %g of %g in %.2f s, after a %s", *facts)

    def _warm(self, runtimes: list[str]) -> None:
        try:
            in_use = set(Lab.objects.values_list("runtime", flat=True))
            for runtime in filter(in_use.__contains__, runtimes):
                self._grader.warm(runtime)
            logger.info("Every runtime is warm")
        except (GraderFault, DatabaseError) as error:
            if not self._stopping.is_set():
                logger.error("A runtime did not start: %s", error)
        finally:
            connection.close()

    def _sweep_forever(self) -> None:
        """Recovers expired leases, and jobs whose wake-up was lost or went to a busy worker."""
        while not self._stopping.wait(_SWEEP_SECONDS):
            try:
                close_old_connections()
                queue.recover_expired()
                overlooked = queue.waiting().filter(queued_at__lt=Now() - timedelta(seconds=_SWEEP_SECONDS))
                if overlooked.exists() and self._slots.acquire(blocking=False):
                    threading.Thread(target=self._work_off_in_slot, daemon=True).start()
            except DatabaseError as error:
                logger.warning("The sweep cannot reach the database: %s", error)

    def _work_off_in_slot(self) -> None:
        try:
            self.work_off_queue("sweep")
        finally:
            self._slots.release()
            connection.close()

    def _on_ready(self, **_: object) -> None:
        logger.info("The worker is ready, with %d slots", self._slot_count)

    def _on_shutdown(self, **_: object) -> None:
        threading.Thread(target=self.stop).start()  # Not here: this runs inside a signal handler.


@contextmanager
def _reporting(job: Job) -> Iterator[list[ExerciseResult]]:
    """Keeps the lease, and stores the exercises that are added to the list, without holding up the grading."""
    so_far: list[ExerciseResult] = []
    done = threading.Event()

    def report() -> None:
        stored, stored_at = 0, time.monotonic()
        while not done.wait(_PROGRESS_SECONDS):
            if (count := len(so_far)) > stored or time.monotonic() - stored_at > _RENEW_SECONDS:
                try:
                    record_progress(job, so_far[:count])
                    stored, stored_at = count, time.monotonic()
                except DatabaseError:
                    connection.close()
        connection.close()

    threading.Thread(target=report, daemon=True).start()
    try:
        yield so_far
    finally:
        done.set()
