"""What the commands that grade without a server have in common."""

import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from daylab import locations
from graders.errors import GraderFault, InvalidLab

if TYPE_CHECKING:
    from graders.grader import Grader
    from graders.labs.lab import Lab

NEEDS_LINUX = (
    "Daylab's grader needs Linux. On Windows, run it inside WSL 2. On macOS, run `docker compose up` in a checkout."
)


def require_linux() -> None:
    if sys.platform != "linux":
        raise click.ClickException(NEEDS_LINUX)


def core_count() -> int:
    return len(os.sched_getaffinity(0))


@contextmanager
def slots() -> Iterator[ThreadPoolExecutor]:
    """One for each core. Leaving does not wait for them, so that Ctrl-C can close the grader at once."""
    executor = ThreadPoolExecutor(core_count())
    try:
        yield executor
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def find_lab_folder(name: str) -> Path:
    """A bundled lab's slug, or the path of a lab folder."""
    bundled = {folder.name: folder for folder in locations.bundled_lab_folders()}
    if name in bundled:
        return bundled[name]
    if Path(name).is_dir():
        return Path(name)
    raise click.ClickException(f"{name} is neither a folder nor a bundled lab. `daylab lab list` shows those.")


def read_lab(folder: Path) -> "Lab":
    from graders.labs.lab import Lab

    try:
        return Lab.from_folder(folder)
    except (InvalidLab, OSError) as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def local_grader(lab_folders: Iterable[Path] = ()) -> Iterator["Grader"]:
    require_linux()
    from graders.grader import Grader

    try:
        with Grader([*locations.protected_paths(), *lab_folders]) as grader:
            yield grader
    except GraderFault as error:
        raise click.ClickException(str(error)) from None
