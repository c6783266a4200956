"""A journal's folder on the learner's own machine. It imports no Django, so that the client runs anywhere."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MANIFEST = ".daylab-export.json"
_NOT_THE_LOG = {"node_modules", "__pycache__", "venv", "site-packages"}
_OUT_OF_BOUNDS = re.compile(r"(?i)(^|[/\\])(\.\.|\.git[ .]*|git~1)([/\\]|$)")


class FolderConflict(Exception):
    """Writing would lose something, or would land outside the folder."""


@dataclass(frozen=True)
class Written:
    changed: int
    removed: list[str]
    unshared: int  # Entries and posts that are not public in Daylab.


def files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, environments and links, which may lead to anything."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _NOT_THE_LOG and not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def unpack_export(stream: IO[bytes], folder: Path, *, force: bool = False) -> Written:
    """Touches only the export's own files. Raises FolderConflict before it writes anything."""
    with zipfile.ZipFile(stream) as zipped:
        manifest = json.loads(zipped.read(MANIFEST))
        wanted = {name: _digest(zipped.read(name)) for name in zipped.namelist() if name != MANIFEST}
        earlier = _earlier_digests(folder)
        present = {
            name: _digest(path.read_bytes()) for name in wanted | earlier if (path := _inside(folder, name)).exists()
        }
        changed = [name for name in wanted if present.get(name) != wanted[name]]
        replaceable = {*earlier.values(), *manifest["imported"]}
        unsaved = [name for name in changed if name in present and present[name] not in replaceable]
        if not force and (at_risk := [name for name in unsaved if not _is_placeholder(folder, name, earlier)]):
            raise FolderConflict(
                f"{', '.join(at_risk[:5])} would be replaced, and holds changes that Daylab does not have. "
                "Import the folder first, or pass --force."
            )
        for name in changed:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(zipped.read(name))
    gone = [name for name in earlier.keys() - wanted.keys() if present.get(name) == earlier[name]]
    for name in gone:
        (folder / name).unlink()
    # A file that was there already is the learner's own, and no later export may remove it.
    ours = {name: digest for name, digest in wanted.items() if name in earlier or name in changed}
    # A draft's name is its title, so the list of drafts stays beside them, out of the repository.
    for place, is_draft in ((MANIFEST, False), (f"drafts/{MANIFEST}", True)):
        if listed := {name: digest for name, digest in ours.items() if name.startswith("drafts/") == is_draft}:
            _inside(folder, place).write_text(json.dumps(listed, indent=1) + "\n")
        else:
            _inside(folder, place).unlink(missing_ok=True)
    return Written(len(changed), sorted(gone), manifest["unshared"])


def _earlier_digests(folder: Path) -> dict[str, str]:
    digests: dict[str, str] = {}
    for path in (folder / MANIFEST, folder / "drafts" / MANIFEST):
        listed = json.loads(path.read_bytes()) if path.exists() else {}
        digests |= {name: digest for name, digest in listed.items() if isinstance(digest, str)}
    return digests


def _inside(folder: Path, name: str) -> Path:
    path = folder / name
    if _OUT_OF_BOUNDS.search(name) or path.is_symlink() or not path.resolve().is_relative_to(folder.resolve()):
        raise FolderConflict(f"{name} would be written outside the folder, or into git's own files.")
    return path


def _is_placeholder(folder: Path, name: str, earlier: dict[str, str]) -> bool:
    """The README that a new repository starts with: committed, and no log."""
    if name != "README.md" or name in earlier or re.search(rb"(?i)(day|r\d+d)\W{0,3}\d", (folder / name).read_bytes()):
        return False

    def succeeds(*arguments: str) -> bool:
        command = ["git", "--literal-pathspecs", *arguments, "--", name]
        return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0

    return bool(shutil.which("git")) and succeeds("ls-files", "--error-unmatch") and succeeds("diff", "--quiet", "HEAD")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
