"""What the work itself costs: a lab's code and checks in an interpreter that has run them before."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from benchmarks.exam import write_exam
from benchmarks.processes import notebook_environment
from benchmarks.timing import Aborted
from graders.labs.lab import Lab

# Daylab skips statements that no graded name needs. Held to `whole`, it could hide overhead behind what it skips.
Part = Literal["needed", "whole"]


@contextmanager
def warm_interpreter(lab: Lab, folder: Path) -> Iterator[Callable[[Part], float]]:
    write_exam(lab, folder)
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "benchmarks.baseline_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=folder,
            env=notebook_environment(folder),
            text=True,
        )

    def time_part(part: Part) -> float:
        print(part, file=process.stdin, flush=True)
        if not (answer := process.stdout and process.stdout.readline()):
            raise Aborted(f"The baseline of {lab.slug} failed:\n{(folder / 'log').read_text()[-2000:]}")
        return float(answer)

    with process:
        try:
            yield time_part
        finally:
            process.kill()
