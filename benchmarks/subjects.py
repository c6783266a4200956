"""The labs that are timed, and what is asked of each."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from graders.labs.lab import Lab

ROOT = Path(__file__).resolve().parents[1]
MAX_OVERHEAD_SECONDS = 0.1


@dataclass(frozen=True)
class Subject:
    folder: Path
    min_ratio: int | None = None  # A bundled lab has none: its size is set by what it teaches.

    @cached_property
    def lab(self) -> Lab:
        return Lab.from_folder(self.folder)


SMALL = (
    Subject(ROOT / "benchmarks/labs/small-numpy", min_ratio=20),
    Subject(ROOT / "benchmarks/labs/small-sklearn", min_ratio=20),
    Subject(ROOT / "benchmarks/labs/small-tensorflow", min_ratio=10),
)
BUNDLED = tuple(Subject(ROOT / "labs" / slug) for slug in ("linear-regression", "random-forest", "keras-digits"))
SUBJECTS = {subject.folder.name: subject for subject in (*SMALL, *BUNDLED)}
