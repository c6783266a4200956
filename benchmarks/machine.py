"""Says what the figures were taken on."""

import os
import platform
import re
from importlib.metadata import distributions, version
from pathlib import Path

from benchmarks.nbgrader_course import PEERS
from benchmarks.timing import Aborted

_SHARED = ("numpy", "pandas", "matplotlib", "scikit-learn", "tensorflow", "keras")


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor, cores = model[1] if model else platform.machine(), len(os.sched_getaffinity(0))
    return f"{processor}, {cores} cores, Linux {platform.release()}, load {os.getloadavg()[0]:.1f} at the start"


def describe_versions() -> str:
    folders = [str(folder) for folder in PEERS.parent.glob("lib/python*/site-packages")]
    theirs = {package.name.lower(): package.version for package in distributions(path=folders)}
    if "nbgrader" not in theirs or any(theirs.get(name) != version(name) for name in _SHARED):
        raise Aborted("Both sides need the same libraries. `scripts/benchmark` installs them.")
    packages = ", ".join(f"{name} {theirs[name]}" for name in ("nbgrader", "ipykernel", *_SHARED))
    return f"Python {platform.python_version()}, daylab {version('daylab')}, {packages}"
