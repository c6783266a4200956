"""A lab as a value: the files of its folder. Reading one runs none of its code."""

import hashlib
import io
import zipfile
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

from graders.errors import InvalidLab
from graders.labs import source
from graders.labs.mistakes import read_mistakes
from graders.labs.settings import read_settings
from graders.limits import MB
from graders.notebooks import Notebook

MAX_LAB_BYTES = 50 * MB


class Lab:
    def __init__(self, slug: str, files: Mapping[str, bytes]) -> None:
        self.slug = slug
        self.files = dict(sorted(files.items()))
        for name in ("lab.toml", "notebook.py", "checks.py"):
            if name not in files:
                raise InvalidLab(f"{slug} is no lab: it has no {name}.")
        self.settings = read_settings(self.text("lab.toml"))
        self.mistakes = read_mistakes(self.text("mistakes.py"))
        self.names = tuple(exercise.name for exercise in self.settings.exercises)
        cells = source.read_source(self.text("notebook.py"))
        # The starter is also the lesson: it holds all that a learner may see.
        self.starter = tuple(source.without_solutions(cell, self.names) for cell in cells)
        self.solution = tuple(source.without_markers(cell) for cell in cells)
        self._check_references()

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        paths = [path for path in folder.rglob("*") if path.is_file() and _belongs(path.relative_to(folder))]
        if sum(path.stat().st_size for path in paths) > MAX_LAB_BYTES:
            raise InvalidLab(f"{folder} holds more than {MAX_LAB_BYTES // MB} MB.")
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        return cls(folder.resolve().name, files)

    @classmethod
    def from_archive(cls, slug: str, archive: bytes) -> Self:
        """The inverse of `archive`."""
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            return cls(slug, {name: zipped.read(name) for name in zipped.namelist()})

    def archive(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as zipped:
            for name, content in self.files.items():
                zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    @cached_property
    def digest(self) -> str:
        """SHA-256 over the names and contents of the files."""
        lines = (f"{hashlib.sha256(content).hexdigest()} {name}\n" for name, content in self.files.items())
        return hashlib.sha256("".join(lines).encode()).hexdigest()

    @property
    def figures(self) -> dict[str, bytes]:
        """The pictures that the lesson shows, by the path that it uses: `figures/NAME.png`."""
        return {path: self.files[path] for path in self._figure_paths()}

    @property
    def public_files(self) -> dict[str, bytes]:
        """What lies in `files/`: learners may download it, and find it beside their notebook."""
        return {name.removeprefix("files/"): data for name, data in self.files.items() if name[:6] == "files/"}

    @cached_property
    def reference(self) -> Notebook:
        return source.code_cells(self.solution)

    def starter_ipynb(self) -> bytes:
        return source.write_ipynb(self.settings.title, self.starter, self.files)

    def solution_ipynb(self) -> bytes:
        return source.write_ipynb(self.settings.title, self.solution, self.files)

    def text(self, name: str) -> str:
        """A file's text, which is empty if the lab has no such file."""
        try:
            return io.TextIOWrapper(io.BytesIO(self.files.get(name, b"")), encoding="utf-8-sig").read()
        except UnicodeError:
            raise InvalidLab(f"{name} is not UTF-8 text.") from None

    def _figure_paths(self) -> list[str]:
        return [path for cell in self.starter if not cell.is_code for path in source.FIGURE.findall(cell.text)]

    def _check_references(self) -> None:
        for path in self._figure_paths():
            if path not in self.files:
                raise InvalidLab(f"notebook.py shows {path}, which is not in the lab.")
        for mistake in self.mistakes:
            if mistake.exercise not in self.names:
                raise InvalidLab(f"mistakes.py names {mistake.exercise}, which is no exercise in lab.toml.")


def _belongs(path: Path) -> bool:
    return not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
