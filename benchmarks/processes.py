"""Runs the sides' commands, and says what environment each gets."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import Aborted
from graders.sandbox.template import ENVIRONMENT as TEMPLATE_ENVIRONMENT


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float


def run(*command: str | Path, folder: Path, environment: dict[str, str]) -> Finished:
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    if done.returncode:
        raise Aborted(f"`{' '.join(map(str, command))}` failed:\n{done.stdout}{done.stderr}")
    return Finished(done.stdout, seconds)


def notebook_environment(home: Path) -> dict[str, str]:
    """What a learner's code gets in Daylab: one thread for each library, no GPU, and plots that are not rendered."""
    return _inherited("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE") | TEMPLATE_ENVIRONMENT | {"HOME": str(home)}


def daylab_environment(data_folder: Path) -> dict[str, str]:
    """It inherits no setting, so that a `DATABASE_URL` in the shell cannot send the submissions to a real site."""
    inherited = _inherited("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "HOME", "LANG", "PATH", "TMPDIR")
    return inherited | {"DAYLAB_DATA": str(data_folder)}


def _inherited(*names: str) -> dict[str, str]:
    return {name: os.environ[name] for name in names if name in os.environ}
