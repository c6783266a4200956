"""Finds the things that a request names. Hidden and missing both give 404."""

from typing import Any, TypeVar

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from daylab.accounts.access import signed_in
from daylab.journal.models import Journal, Shared

_Shared = TypeVar("_Shared", bound=Shared)


def own(request: HttpRequest, model: type[_Shared], pk: int) -> _Shared:
    return get_object_or_404(model, owner=signed_in(request), pk=pk)


def visible(request: HttpRequest, model: type[_Shared], username: str, **lookup: Any) -> _Shared:
    shared: Any = model.objects
    found: _Shared = get_object_or_404(
        shared.visible_to(request.user).select_related("owner"), owner__username=username, **lookup
    )
    return found


def byline(request: HttpRequest, item: Shared) -> dict[str, Any]:
    """The author's profile if the reader may see it, and whether the reader is the author."""
    profile = Journal.objects.of(item.owner, request.user).select_related("owner").first()
    return {"author": item.owner, "profile": profile, "is_own": request.user.pk == item.owner_id}
