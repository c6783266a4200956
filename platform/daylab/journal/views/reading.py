"""What the pages of an entry and of a post have in common."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest

from daylab.addresses import absolute
from daylab.journal import prose
from daylab.journal.attachments import picture_type
from daylab.journal.models import Attachment, Entry, Post, Visibility

_MAX_FILES = 200


def reading_context(request: HttpRequest, writing: Entry | Post) -> dict[str, Any]:
    paths = writing.file_paths.split("\n")[:_MAX_FILES]
    stored = Attachment.objects.filter(owner=writing.owner, path__in=paths).select_related("owner")
    files = sorted(stored, key=lambda file: paths.index(file.path))
    picture = next((file for file in files if picture_type(file.path) not in (None, "image/svg+xml")), None)
    address = absolute(request, writing.get_absolute_url())
    return {
        "writing": writing,
        "html": prose.render(writing.body, writing.owner.username),
        "notebooks": [file for file in files if file.path.endswith(".ipynb")],
        "is_public": writing.visibility == Visibility.PUBLIC and getattr(writing, "is_published", True),
        "address": address,
        "picture": picture and absolute(request, picture.get_absolute_url()),
        "linkedin": "https://www.linkedin.com/sharing/share-offsite/?" + urlencode({"url": address}),
        "x": "https://x.com/intent/post?" + urlencode({"text": writing.heading, "url": address}),
    }
