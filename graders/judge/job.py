"""All that the judge is told. It arrives after the fork, so the template never holds it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from graders.labs.mistakes import Mistake
from graders.notebooks import Cell, Notebook

if TYPE_CHECKING:
    from graders.labs.lab import Lab


@dataclass(frozen=True)
class Job:
    points: dict[str, float]  # By the name of each exercise to grade, in order.
    checks: str
    reference: Notebook
    mistakes: tuple[Mistake, ...]
    files: dict[str, bytes]
    cpu_seconds: float
    notebook: Notebook
    seed: str

    @classmethod
    def of(cls, lab: "Lab", notebook: Notebook, seed: str, names: Collection[str]) -> Self:
        return cls(
            points={exercise.name: exercise.points for exercise in lab.settings.exercises if exercise.name in names},
            checks=lab.text("checks.py"),
            reference=lab.reference,
            mistakes=lab.mistakes,
            files=lab.public_files,
            cpu_seconds=lab.settings.limits.cpu_seconds,
            notebook=notebook,
            seed=seed,
        )

    def as_message(self) -> tuple[dict[str, Any], bytes]:
        records = {key: [vars(item) for item in getattr(self, key)] for key in _RECORDS}
        sizes = {name: len(content) for name, content in self.files.items()}
        return vars(self) | records | {"files": sizes}, b"".join(self.files.values())

    @classmethod
    def from_message(cls, fields: dict[str, Any], blob: bytearray) -> Self:
        records = {key: tuple(kind(**item) for item in fields[key]) for key, kind in _RECORDS.items()}
        files, start = {}, 0
        for name, size in fields["files"].items():
            files[name], start = bytes(blob[start : start + size]), start + size
        fields.update(records, files=files)
        return cls(**fields)


_RECORDS = {"reference": Cell, "notebook": Cell, "mistakes": Mistake}
