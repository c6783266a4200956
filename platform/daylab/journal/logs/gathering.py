"""Picks the log out of an archive, and finds the files that belong to its texts."""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import unquote

from daylab.journal import attachments, references
from daylab.journal.logs.archive import Archive, BadFile
from daylab.journal.logs.blocks import is_export
from daylab.journal.logs.exported import read_export
from daylab.journal.logs.handwritten import read_log
from daylab.journal.logs.markers import find_markers
from daylab.journal.logs.records import Choices, Log, UnreadableLog
from daylab.journal_folder import MANIFEST

_TEXT_SUFFIXES = (".md", ".markdown", ".txt")
_MAX_CANDIDATES = 30
_NAMED_FOR_A_DAY = re.compile(r"(?i)(?:^|/)(?:r(\d{1,3})d|day)[ _-]?(\d{1,5})(?!\d)")


@dataclass
class Gathered:
    log: Log
    path: str
    other_logs: list[str]
    text_digests: list[str]  # Of the log, then of each post.
    files: dict[str, tuple[str, int]] = field(default_factory=dict)  # The digest and size for each path.
    warnings: list[str] = field(default_factory=list)


def gather(archive: Archive, choices: Choices) -> Gathered:
    path, others = _choose_log(archive, choices.log)
    text = archive.text(path)
    if is_export(text):
        posts = [name for name in archive.paths if re.fullmatch(r"(posts|drafts)/[^/]+\.md", name) and name != path]
        texts = {name: post for name in posts if is_export(post := archive.text(name))}
        log = read_export([text, *texts.values()], choices)
    else:
        texts, log = {}, read_log(text, choices, PurePosixPath(path).stem)
    gathered = Gathered(
        log,
        path,
        others,
        [attachments.digest_of(archive.read(name)) for name in (path, *texts)],
        warnings=list(archive.warnings),
    )
    _Linker(archive, gathered, not_files={path, MANIFEST, "drafts/.gitignore", *texts}).link()
    return gathered


def _choose_log(archive: Archive, wanted: str) -> tuple[str, list[str]]:
    """The text with the most entries, and the others that have some."""
    if not archive.is_zip:
        return archive.paths[0], []
    texts = [path for path in archive.paths if path.lower().endswith(_TEXT_SUFFIXES)]
    texts.sort(key=lambda path: (path.count("/"), not re.search("(?i)readme|log", path), path))
    if not texts or (wanted and wanted not in texts):
        raise UnreadableLog(f"The zip holds no {wanted or 'Markdown or text file'}.")
    counts = {}
    for path in texts[:_MAX_CANDIDATES]:
        with suppress(UnreadableLog):
            text = archive.text(path)
            if is_export(text) and not wanted:
                return path, []
            counts[path] = len(find_markers(text.split("\n")))
    # If the likeliest file is unreadable, its cause is what the learner needs to hear.
    best = wanted or (max(counts, key=counts.__getitem__) if texts[0] in counts or any(counts.values()) else texts[0])
    return best, [path for path, count in counts.items() if count and path != best]


class _Linker:
    def __init__(self, archive: Archive, gathered: Gathered, not_files: set[str]) -> None:
        self.archive, self.gathered, self.log = archive, gathered, gathered.log
        self.paths = [path for path in archive.paths if path not in not_files]
        self.known = {path.casefold(): path for path in self.paths} | {path: path for path in self.paths}
        self.tried: set[str] = set()

    def link(self) -> None:
        log = self.log
        for writing in (*log.entries, *log.posts):
            writing.body = references.rewrite(writing.body, partial(self.relink, writing.heading))
        log.introduction = references.rewrite(log.introduction, partial(self.relink, "The introduction"))
        log.footer = references.rewrite(log.footer, partial(self.relink, "The footer"))
        if log.is_export:
            for path in self.paths:
                if path.startswith("attachments/"):
                    self.take(path)
        else:
            self.attach_notebooks()
        if unused := len(set(self.paths) - self.tried):
            self.gathered.warnings.append(f"The log does not use {unused} of the zip's files, so they are left out.")

    def relink(self, where: str, address: str) -> str:
        relative, on_github = references.relative_path(address), references.GITHUB_FILE.match(address)
        folder = "" if address.startswith("/") else posixpath.dirname(self.gathered.path)
        wanted = posixpath.normpath(posixpath.join(folder, relative)) if relative else ""
        if on_github and not self.log.is_export:
            wanted = unquote(on_github["path"])
        path = self.known.get(wanted) or self.known.get(wanted.casefold())
        if path and self.take(path):
            return (
                address
                if self.log.is_export or (unquote(address) == path and " " not in address)
                else references.address_of(path)
            )
        if relative and not path and PurePosixPath(relative).suffix and relative != self.gathered.path:
            self.gathered.warnings.append(f"{where[:60]} points to {relative}, which is not in the upload.")
        return address

    def attach_notebooks(self) -> None:
        """One that is named for a day joins that day's entry, even if the log never links it."""
        entries = {
            (one.round, day): one for one in reversed(self.log.entries) for day in range(one.day, one.last_day + 1)
        }
        for path in sorted(self.paths):
            days = _NAMED_FOR_A_DAY.findall(path) if path.endswith(".ipynb") and path not in self.tried else []
            if days and (entry := entries.get((int(days[-1][0] or 1), int(days[-1][1])))) and self.take(path):
                entry.body = f"{entry.body}\n\n{attachments.markdown_for(path)}"

    def take(self, path: str) -> bool:
        if path not in self.tried:
            self.tried.add(path)
            try:
                if not (content := self.archive.read(path)):
                    raise BadFile("is empty")
                self.gathered.files[path] = attachments.digest_of(content), len(content)
            except BadFile as problem:
                self.gathered.warnings.append(f"{path} {problem}, so it is left out.")
        return path in self.gathered.files
