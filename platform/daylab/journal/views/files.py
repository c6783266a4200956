"""Attachments, for whoever may read a text that names them."""

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.views.decorators.cache import cache_control

from daylab.accounts.access import signed_in
from daylab.catalog.views import download
from daylab.journal.attachments import MAX_BYTES_EACH_LEARNER, may_read, picture_type, spare_bytes
from daylab.journal.models import Attachment
from daylab.journal.notebook_display import render_notebook
from daylab.journal.views import editor
from graders.errors import UnreadableSubmission

_PAGE_SIZE = 100


def files(request: HttpRequest) -> HttpResponse:
    owner = signed_in(request)
    page = Paginator(Attachment.objects.filter(owner=owner).select_related("owner"), _PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    return render(request, "journal/files.html", {"page": page, "used": MAX_BYTES_EACH_LEARNER - spare_bytes(owner)})


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    file = get_object_or_404(Attachment, owner=signed_in(request), pk=pk)
    return editor.confirm_deletion(request, file, f"the file {file.path}", reverse("files"))


@login_not_required
@cache_control(private=True, no_cache=True)  # Each use asks again, so that taking a share back works at once.
def serve(request: HttpRequest, username: str, path: str) -> HttpResponseBase:
    file = _readable(request, username, path)
    if unchanged := get_conditional_response(request, etag=f'"{file.digest}"'):
        return unchanged
    response = HttpResponse(file.read(), kind) if (kind := picture_type(path)) else download(file.read(), file.name)
    # Opened by itself, an SVG is a page. This leaves it no script, and no origin to act for.
    response["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    response["ETag"] = f'"{file.digest}"'
    return response


@login_not_required
@cache_control(private=True, no_store=True)
def notebook(request: HttpRequest, username: str, path: str) -> HttpResponse:
    file = _readable(request, username, path)
    try:
        context = {"file": file, "html": render_notebook(file.read(), username)}
    except UnreadableSubmission as error:
        context = {"file": file, "problem": str(error)}
    return render(request, f"journal/{'_' * ('HX-Request' in request.headers)}notebook.html", context)


def _readable(request: HttpRequest, username: str, path: str) -> Attachment:
    file = get_object_or_404(Attachment.objects.select_related("owner"), owner__username=username, path=path)
    if not may_read(request.user, file):
        raise Http404
    return file
