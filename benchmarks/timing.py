"""Takes medians of things that time themselves, and stops at any result that is not the right one."""

import statistics
import time
from collections.abc import Callable, Mapping
from math import isclose

IDLE_SECONDS = 2
Timer = Callable[[], float]  # Does the thing once, and returns the seconds that it took.


class Aborted(Exception):
    """A side did not do the work, so its time would mean nothing."""


def medians(timers: Mapping[str, Timer], rounds: int, idle_seconds: float = IDLE_SECONDS) -> dict[str, float]:
    """The timers take turns, so that a change in the machine's load reaches them all."""
    for timer in timers.values():
        timer()  # Unmeasured: it fills the caches.
    seconds: dict[str, list[float]] = {name: [] for name in timers}
    for _ in range(rounds):
        for name, timer in timers.items():
            time.sleep(idle_seconds)
            seconds[name].append(timer())
    return {name: statistics.median(values) for name, values in seconds.items()}


def require_score(score: float | None, expected: float, account: str) -> None:
    if score is None or not isclose(score, expected):
        raise Aborted(f"Expected a score of {expected:g}, not {score}, from {account}")
