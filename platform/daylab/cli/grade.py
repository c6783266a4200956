"""`daylab grade`: scores files here and now, with no server."""

import json
import time
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

import click

from daylab.cli import engine
from graders.errors import CannotConfine, GraderFault, UnreadableSubmission
from graders.notebooks import MAX_FILE_BYTES, read_notebook
from graders.results import Result, Verdict, showable

if TYPE_CHECKING:
    from graders.grader import Grader
    from graders.labs.lab import Lab

_EVIDENCE = {"code": "Your line", "call": "The call"}
_COLOURS = {Verdict.PASSED: "green", Verdict.PARTIAL: "yellow", Verdict.MISSING: None}


@click.command()
@click.argument("lab_name", metavar="LAB")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON result per line, in the order given.")
@click.option("--seed", help="Replay the grading that had this seed.")
def grade(lab_name: str, files: tuple[str, ...], as_json: bool, seed: str | None) -> None:
    """Grade notebooks or scripts against a lab.

    LAB is a bundled lab's slug or a lab folder. Whatever the scores, the exit code is 0 if every file was graded.
    """
    folder = engine.find_lab_folder(lab_name)
    lab = engine.read_lab(folder)
    all_graded = True
    with engine.local_grader([folder]) as grader, engine.slots() as slots:
        for report in slots.map(partial(_grade_file, grader, lab, seed), files):
            click.echo(json.dumps(report) if as_json else _describe(report))
            all_graded &= "error" not in report
    if not all_graded:
        raise SystemExit(1)


def _grade_file(grader: "Grader", lab: "Lab", seed: str | None, file: str) -> dict[str, Any]:
    began = time.monotonic()
    try:
        with Path(file).open("rb") as stream:
            notebook = read_notebook(stream.read(MAX_FILE_BYTES + 1), file)
        grader.warm(lab.settings.runtime)
        began = time.monotonic()
        result = grader.grade(lab, notebook, seed=seed)
        report = result.as_dict() | ({"error": "A check is broken."} if result.has_grader_error else {})
    except CannotConfine:
        raise
    except (OSError, UnreadableSubmission, GraderFault) as error:
        problem = error.strerror if isinstance(error, OSError) else str(error)
        report = Result(()).as_dict() | {"score": None, "max_score": lab.settings.max_score, "error": problem}
    return {"file": file, **report, "seconds": round(time.monotonic() - began, 3)}


def _describe(report: dict[str, Any]) -> str:
    name = click.style(showable(report["file"]), bold=True)
    if report["score"] is None:
        return f"{name}: not graded. {report['error']}\n"
    lines = [f"{name}: {report['score']:g} / {report['max_score']:g} in {report['seconds']:.2f} s"]
    for exercise in report["exercises"]:
        verdict = click.style(f"{exercise['verdict']:<14}", fg=_COLOURS.get(exercise["verdict"], "red"))
        lines.append(f"  {verdict}{exercise['name']}  {exercise['score']:g} / {exercise['max_score']:g}")
        evidence = exercise["evidence"] if exercise["verdict"] != Verdict.MISSING else {}
        backing = (f"{label}: {evidence[key]}" for key, label in _EVIDENCE.items() if evidence.get(key))
        lines += [indent(text, " " * 16) for text in (exercise["message"], *backing) if text]
    return "\n".join([*lines, *(f"  Note: {note}" for note in report["notes"]), ""])
