"""Refuses a request that is too large before anything parses or stores it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve

from daylab.addresses import Handler
from graders.limits import MB
from graders.notebooks import MAX_FILE_BYTES, TOO_LARGE

_FORM_BYTES = MB  # Room for the form around a file.
_MAX_DRAINED_BYTES = 128 * MB
View = TypeVar("View", bound=Callable[..., Any])


def takes_up_to(file_bytes: int, refusal: str) -> Callable[[View], View]:
    """Gives a view a larger limit than the usual one."""

    def mark(view: View) -> View:
        vars(view)["size_limit"] = file_bytes, refusal
        return view

    return mark


def refuse_large_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        header = request.headers.get("Content-Length", "")
        length = int(header) if header.isdecimal() else 0
        file_bytes, refusal = _limit_for(request) if length > MAX_FILE_BYTES else (MAX_FILE_BYTES, "")
        if length <= file_bytes + _FORM_BYTES:
            return get_response(request)
        # Most clients read no answer until they have sent everything.
        while length <= _MAX_DRAINED_BYTES and request.read(MB):
            pass
        if request.get_preferred_type(["application/json", "text/html"]) != "text/html":
            return JsonResponse({"detail": refusal}, status=413)
        return render(request, "too_large.html", {"message": refusal}, status=413)

    return middleware


def _limit_for(request: HttpRequest) -> tuple[int, str]:
    # The API knows its caller before it reads the body, but a page's form is read first.
    if request.path.startswith("/api/") or request.user.is_authenticated:
        with suppress(Resolver404, AttributeError):
            limit: tuple[int, str] = resolve(request.path_info).func.size_limit  # type: ignore[attr-defined]
            return limit
    return MAX_FILE_BYTES, TOO_LARGE
