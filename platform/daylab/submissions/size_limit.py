"""Refuses a request that is too large before anything parses or stores it."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from graders.limits import MB
from graders.notebooks import TOO_LARGE

_MAX_DRAINED_MB = 128
View = Callable[[HttpRequest], HttpResponse]


def refuse_large_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        # Most clients read no answer until they have sent everything.
        if int(length) <= _MAX_DRAINED_MB * MB:
            while request.read(MB):
                pass
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": TOO_LARGE}, status=413)
        return render(request, "submissions/too_large.html", {"message": TOO_LARGE}, status=413)

    return middleware
