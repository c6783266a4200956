from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from daylab.catalog.models import Lab


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """A submission needs only the database and a lab: it waits there for the broker and the workers."""
    try:
        problem = "" if Lab.objects.exists() else "no lab is loaded"
    except DatabaseError:
        problem = "the database does not answer"
    return HttpResponse(f"{problem or 'ok'}\n", "text/plain", 503 if problem else 200)
