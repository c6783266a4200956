"""Fills, measures and removes a scratch folder, whatever its process put there."""

import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


def is_within(folder: Path, max_bytes: int, max_entries: int) -> bool:
    waiting = [str(folder)]
    while waiting:
        try:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    max_entries -= 1
                    max_bytes -= entry.stat(follow_symlinks=False).st_size
                    if max_entries < 0 or max_bytes < 0:
                        return False
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except OSError:
            return False  # Nested too deeply to be measured.
    return True


def remove(folder: Path) -> None:
    try:
        folder.rmdir()
    except OSError:
        # shutil.rmtree recurses, and folders can be nested deeper than Python's stack.
        subprocess.run(["rm", "-rf", "--", folder], check=False, stderr=subprocess.DEVNULL)


def fill(folder: Path, files: Mapping[str, bytes]) -> None:
    """Called by a confined process, to lay a lab's data files in its own folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
