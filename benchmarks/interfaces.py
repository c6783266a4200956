"""The second table: the pages, large uploads, and the command line."""

import base64
import json
import os
from functools import partial
from pathlib import Path

import nbformat
from nbformat.v4 import new_output

from benchmarks.daylab_site import DAYLAB, Site
from benchmarks.nbgrader_course import Course
from benchmarks.processes import daylab_environment, run
from benchmarks.subjects import SUBJECTS, Subject
from benchmarks.timing import Timer, medians, require_score
from graders.limits import MB

_PICTURE_BYTES = MB // 16  # About that of a plot.


def time_interfaces(site: Site, folder: Path, rounds: int) -> dict[str, float]:
    uploads = medians(_uploads(site), rounds)  # First, so that the pages have submissions to show.
    return medians(_pages(site), rounds, idle_seconds=0.1) | uploads | medians(_cold_starts(folder), rounds)


def _pages(site: Site) -> dict[str, Timer]:
    learner, administrator = site.sign_in("learner"), site.sign_in("administrator")
    listing = site.read("submissions/")
    newest, count = listing["results"][0], listing["count"]
    pages = {
        "Dashboard": (learner, "/"),
        "Catalogue": (learner, "/labs/"),
        "Lab page": (learner, f"/labs/{newest['lab']}/"),
        "Result page": (learner, f"/submissions/{newest['id']}/"),
        f"Admin list of {count} submissions": (administrator, "/admin/submissions/submission/"),
        f"REST list of {count} submissions": (site.api, "/api/v1/submissions/"),
    }
    return {name: partial(site.time_page, session, path) for name, (session, path) in pages.items()}


def _uploads(site: Site) -> dict[str, Timer]:
    lab = SUBJECTS["linear-regression"].lab
    padded = {size: _padded(lab.solution_ipynb(), size * MB) for size in (1, 20)}
    return {
        f"POST to score, {lab.slug}, {size} MB": partial(site.time_submission, lab, padded[size]) for size in padded
    }


def _padded(ipynb: bytes, size_bytes: int) -> bytes:
    """The notebook, grown to about this size by outputs of noise, which compresses no better than pictures do."""
    notebook = nbformat.reads(ipynb.decode(), 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for number in range(round((size_bytes - len(ipynb)) / _PICTURE_BYTES)):
        picture = base64.b64encode(os.urandom(_PICTURE_BYTES * 3 // 4)).decode()
        cells[number % len(cells)].outputs.append(new_output("display_data", {"image/png": picture}))
    return json.dumps(notebook).encode()


def _cold_starts(folder: Path) -> dict[str, Timer]:
    subject = SUBJECTS["small-numpy"]
    course = Course(subject.lab, folder / "course")
    (folder / "work.ipynb").write_bytes(subject.lab.solution_ipynb())
    return {
        "daylab grade, small-numpy, cold start": partial(_time_grade_command, subject, folder),
        "nbgrader autograde, small-numpy": course.time_solution,
    }


def _time_grade_command(subject: Subject, folder: Path) -> float:
    environment = daylab_environment(folder / "data")
    done = run(DAYLAB, "grade", subject.folder, "work.ipynb", "--json", folder=folder, environment=environment)
    require_score(json.loads(done.output)["score"], subject.lab.settings.max_score, f"`daylab grade`: {done.output}")
    return done.seconds
