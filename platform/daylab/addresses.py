"""The addresses that the site hands out, and those that it refuses."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

Handler = Callable[[HttpRequest], HttpResponse]


def absolute(request: HttpRequest, path: str) -> str:
    """An address to hand to others. Behind a proxy, only the setting knows the public one."""
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)


def refuse_nul(get_response: Handler) -> Handler:
    """PostgreSQL raises an error at a NUL in any lookup, and nothing is named with one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "%00" in request.get_full_path():
            return JsonResponse({"detail": "An address cannot hold a NUL character."}, status=400)
        return get_response(request)

    return middleware
