"""An uploaded log: one text file, or a zip of its repository. Nothing is ever unpacked onto the disk."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from daylab.journal.logs.records import UnreadableLog
from graders.limits import MB
from graders.notebooks import MAX_FILE_BYTES, foreign_format

MAX_UPLOAD_BYTES = 1024 * MB
MAX_FILES = 10_000
MAX_LOG_BYTES = 10 * MB
_MAX_UNPACKED_BYTES = 4096 * MB
_MAX_DIRECTORY_BYTES = 16 * MB
_CLUTTER = re.compile(r"(^|/)(\.git|\.ipynb_checkpoints|__MACOSX|\.DS_Store)(/|$)", re.IGNORECASE)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class BadFile(Exception):
    """One file of an archive cannot be used. Its message follows the file's name."""


class Archive:
    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.warnings: list[str] = []
        if stream.seek(0, io.SEEK_END) > MAX_UPLOAD_BYTES:
            raise UnreadableLog("The file is over 1 GB.")
        stream.seek(0)
        self.is_zip = stream.read(2) == b"PK" and stream.read(2) in (b"\3\4", b"\5\6")
        stream.seek(0)
        self._readers: dict[str, Callable[[], bytes]] = (
            self._open_zip(stream) if self.is_zip else {name: partial(bytes, stream.read(MAX_LOG_BYTES + 1))}
        )
        self.paths = list(self._readers)

    def read(self, path: str) -> bytes:
        return self._readers[path]()

    def text(self, path: str) -> str:
        try:
            content = self.read(path)
            if len(content) > MAX_LOG_BYTES:
                raise BadFile("is over 10 MB")
            # A README may well begin with a tag, but not with these.
            if kind := foreign_format(content) or (
                re.match(rb"(?i)\W*<(!doctype|html)", content[:1024]) and "a web page"
            ):
                raise BadFile(f"is {kind}. Send Markdown, plain text, or a zip of the repository")
            text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
        except BadFile as problem:
            raise UnreadableLog(f"{path} {problem}.") from None
        except UnicodeError:
            raise UnreadableLog(f"{path} is not UTF-8 text. Save it as UTF-8, and send it again.") from None
        if "\0" in text or not text.strip():
            raise UnreadableLog(f"{path} is not text." if text.strip() else f"{path} is empty.")
        return text

    def _open_zip(self, stream: IO[bytes]) -> dict[str, Callable[[], bytes]]:
        try:
            zipped = zipfile.ZipFile(_ShortReads(stream))
        except UnreadableLog:
            raise
        except _DAMAGE:
            raise UnreadableLog("The zip is damaged or was cut short. Make or download it again.") from None
        members = {member.filename.replace("\\", "/"): member for member in zipped.infolist()}
        members = {name: one for name, one in members.items() if name[-1:] != "/" and not _CLUTTER.search(name)}
        if len(members) > MAX_FILES:
            raise UnreadableLog(f"The zip holds more than {MAX_FILES:,} files.")
        if sum(member.file_size for member in members.values()) > _MAX_UNPACKED_BYTES:
            raise UnreadableLog("The zip unpacks to more than 4 GB.")
        for name in [name for name in members if not _stays_inside(name)]:
            self.warnings.append(f"{name!a} has a path that cannot be used, and was left out.")
            del members[name]
        # GitHub wraps a repository in one folder.
        tops = {name.partition("/")[0] + name.partition("/")[1] for name in members}
        wrapper = tops.pop() if len(tops) == 1 and next(iter(tops)).endswith("/") else ""
        return {
            posixpath.normpath(name.removeprefix(wrapper)): partial(_unpack, zipped, one)
            for name, one in members.items()
        }


def _stays_inside(name: str) -> bool:
    return name.isprintable() and 0 < len(name) <= 400 and not re.search(r"^/|^\w:|(^|/)\.\.(/|$)", name)


def _unpack(zipped: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > MAX_FILE_BYTES:
        raise BadFile("is over 25 MB")
    # The other methods unpack a whole block at once, however large it turns out to be.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadFile("is packed by an unusual method")
    try:
        with zipped.open(member) as stream:
            return b"".join(iter(partial(stream.read, MB), b""))
    except _DAMAGE:
        raise BadFile("is damaged or has a password") from None


class _ShortReads:
    """zipfile loads the whole list of files in one read, before they can be counted."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        return self._stream.seek(offset, whence)

    def read(self, size: int = -1, /) -> bytes:
        if size > _MAX_DIRECTORY_BYTES:
            raise UnreadableLog(f"The zip holds more than {MAX_FILES:,} files.")
        return self._stream.read(size)
