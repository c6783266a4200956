"""Stores a journal's files, and decides who may read one."""

import hashlib
from pathlib import PurePosixPath, PureWindowsPath

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Sum
from django.utils.text import slugify

from daylab.accounts.models import User
from daylab.journal.models import Attachment, AttachmentContent, Entry, Post, Viewer
from daylab.journal.references import address_of
from graders.limits import MB
from graders.notebooks import MAX_FILE_BYTES

MAX_BYTES_EACH_LEARNER = 2048 * MB
PICTURE_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
OVER_QUOTA = "A journal can hold 2 GB of files. Delete some under Files first."


def picture_type(path: str) -> str | None:
    return PICTURE_TYPES.get(PurePosixPath(path).suffix.lower())


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def beside(path: str, digest: str) -> str:
    """Another path for a file whose own is taken. The same content always gets the same one."""
    original = PurePosixPath(path)
    return str(original.with_name(f"{original.stem[:200]}-{digest[:8]}{original.suffix}"))


def spare_bytes(owner: User) -> int:
    used: int = Attachment.objects.filter(owner=owner).aggregate(used=Sum("size_bytes", default=0))["used"]
    return MAX_BYTES_EACH_LEARNER - used


def attach(*, owner: User, upload: "File[bytes]") -> Attachment:
    content = upload.read(MAX_FILE_BYTES + 1)
    if not 0 < len(content) <= MAX_FILE_BYTES:
        raise ValidationError("The file is over 25 MB." if content else "The file is empty.")
    if len(content) > spare_bytes(owner):
        raise ValidationError(OVER_QUOTA)
    name = PureWindowsPath(upload.name or "")
    stem, suffix = slugify(name.stem, allow_unicode=True)[:60] or "file", slugify(name.suffix)[:10]
    return store(owner, beside(f"attachments/{stem}.{suffix}".rstrip("."), digest_of(content)), content)


@transaction.atomic
def store(owner: User, path: str, content: bytes) -> Attachment:
    facts = {"size_bytes": len(content), "digest": digest_of(content)}
    attachment, _ = Attachment.objects.update_or_create(owner=owner, path=path, defaults=facts)
    AttachmentContent(attachment=attachment, content=content).save()
    return attachment


def markdown_for(path: str) -> str:
    name = PurePosixPath(path).name.replace("[", "(").replace("]", ")")
    return f"{'!' if picture_type(path) else ''}[{name}]({address_of(path)})"


def may_read(viewer: Viewer, attachment: Attachment) -> bool:
    if viewer.pk == attachment.owner_id:
        return True
    for model in (Post, Entry):
        texts = model.objects.visible_to(viewer).filter(owner=attachment.owner_id, file_paths__contains=attachment.path)
        if any(attachment.path in paths.split("\n") for paths in texts.values_list("file_paths", flat=True)):
            return True
    return False
