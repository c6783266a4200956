"""The first table: one lab's solution, scored by each side and by the bare interpreter."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.baseline import warm_interpreter
from benchmarks.daylab_site import Site
from benchmarks.nbgrader_course import Course
from benchmarks.subjects import Subject
from benchmarks.timing import Timer, medians


@dataclass(frozen=True)
class Comparison:
    subject: Subject
    daylab_seconds: float
    nbgrader_seconds: float
    needed_seconds: float
    whole_seconds: float

    @property
    def ratio(self) -> float:
        return self.nbgrader_seconds / self.daylab_seconds

    @property
    def our_overhead_seconds(self) -> float:
        return self.daylab_seconds - self.needed_seconds

    @property
    def their_overhead_seconds(self) -> float:
        return self.nbgrader_seconds - self.whole_seconds


def compare(subject: Subject, site: Site, folder: Path, rounds: int) -> Comparison:
    lab = subject.lab
    course = Course(lab, folder / "course")
    course.require_zero_for_starter()
    with warm_interpreter(lab, folder / "baseline") as time_part:
        timers: dict[str, Timer] = {
            "daylab_seconds": partial(site.time_submission, lab, lab.solution_ipynb()),
            "needed_seconds": partial(time_part, "needed"),
            "nbgrader_seconds": course.time_solution,
            "whole_seconds": partial(time_part, "whole"),
        }
        return Comparison(subject, **medians(timers, rounds))
