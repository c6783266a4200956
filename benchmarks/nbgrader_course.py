"""nbgrader's side: a real course folder, whose one assignment is a lab's cells followed by its checks."""

import csv
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell

from benchmarks.exam import write_exam
from benchmarks.processes import Finished, notebook_environment, run
from benchmarks.subjects import ROOT
from benchmarks.timing import require_score
from graders.labs.lab import Lab

PEERS = ROOT / ".venv-peers/bin"
_NOTEBOOK = "lab/lab.ipynb"
# nbgrader fails a test cell that writes to standard error, as TensorFlow's notices and Python's warnings do.
_CONFIG = """\
c = get_config()
c.CourseDirectory.course_id = "benchmark"
c.Execute.timeout = 600
c.Execute.extra_arguments = ["--IPKernelApp.capture_fd_output=False"]
"""
_BEFORE_TESTS = """\
import logging, warnings
from stand_in import Exam

logging.disable(logging.WARNING)
warnings.simplefilter("ignore")
_exam = Exam()
"""


class Course:
    def __init__(self, lab: Lab, folder: Path) -> None:
        self._lab, self._folder = lab, folder
        write_exam(lab, folder / "source/lab")
        (folder / "nbgrader_config.py").write_text(_CONFIG)
        nbformat.write(_source_notebook(lab), folder / "source" / _NOTEBOOK)
        self._nbgrader("generate_assignment", "lab")
        self._hand_in("solver", lab.solution_ipynb())

    def time_solution(self) -> float:
        return self._autograde("solver", self._lab.settings.max_score)

    def require_zero_for_starter(self) -> None:
        """Otherwise the full marks would not show that the test cells test anything."""
        self._hand_in("idler", self._lab.starter_ipynb())
        self._autograde("idler", 0)

    def _hand_in(self, student: str, ipynb: bytes) -> None:
        answers = {cell.id: cell.source for cell in nbformat.reads(ipynb.decode(), 4).cells}
        notebook = nbformat.read(self._folder / "release" / _NOTEBOOK, 4)
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        path = self._folder / "submitted" / student / _NOTEBOOK
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)

    def _autograde(self, student: str, expected_score: float) -> float:
        seconds = self._nbgrader("autograde", "lab", "--student", student, "--force").seconds
        require_score(self._stored_score(student), expected_score, f"nbgrader, for the {student} of {self._lab.slug}.")
        return seconds

    def _stored_score(self, student: str) -> float | None:
        self._nbgrader("export", "--to", "grades.csv")
        rows = csv.DictReader((self._folder / "grades.csv").read_text().splitlines())
        return next((float(row["score"]) for row in rows if row["student_id"] == student), None)

    def _nbgrader(self, *arguments: str) -> Finished:
        environment = notebook_environment(self._folder)
        environment["PATH"] = f"{PEERS}:{environment['PATH']}"  # It runs `alembic` by name.
        return run(PEERS / "nbgrader", *arguments, folder=self._folder, environment=environment)


def _source_notebook(lab: Lab) -> Any:
    notebook = nbformat.reads(lab.solution_ipynb().decode(), 4)
    for cell, starter in zip(notebook.cells, nbformat.reads(lab.starter_ipynb().decode(), 4).cells, strict=True):
        if cell.source.strip() != starter.source.strip():
            _mark(cell, cell.id, solution=True)
    notebook.cells.append(_mark(new_code_cell(_BEFORE_TESTS), "before-tests", locked=True))
    for exercise in lab.settings.exercises:
        test = new_code_cell(f"_exam.examine({exercise.name!r}, {exercise.name})")
        notebook.cells.append(_mark(test, f"test-{exercise.name}", grade=True, locked=True, points=exercise.points))
    return notebook


def _mark(cell: Any, grade_id: str, **role: float) -> Any:
    plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata["nbgrader"] = {**plain, "grade_id": grade_id, **role}
    return cell
