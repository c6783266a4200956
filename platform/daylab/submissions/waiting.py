"""Lets a request wait for a result, which costs the site far less than a client that keeps asking."""

import threading
import time

from daylab.submissions.models import PENDING, Job

MAX_WAIT_SECONDS = 20
# Half of a web process's threads. Past that, a request is answered at once, so pages never queue behind waiters.
_waiters = threading.Semaphore(4)


def wait_for(job_id: int, seconds: float) -> None:
    if not _waiters.acquire(blocking=False):
        return
    try:
        began, pending = time.monotonic(), Job.objects.filter(pk=job_id, status__in=PENDING)
        while (waited := time.monotonic() - began) < seconds and pending.exists():
            time.sleep(min(0.005 + waited / 100, 0.1))
    finally:
        _waiters.release()
