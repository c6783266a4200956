"""Projects and resources."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from daylab.accounts.access import signed_in
from daylab.journal.forms import ProjectForm, ResourceForm
from daylab.journal.models import Entry, Project, Resource
from daylab.journal.views import editor
from daylab.journal.views.entries import LONG_TEXTS, PAGE_SIZE
from daylab.journal.views.owners import byline, own, visible

_KINDS: dict[str, Any] = {"project": (Project, ProjectForm), "resource": (Resource, ResourceForm)}


def projects(request: HttpRequest) -> HttpResponse:
    listed = Project.objects.filter(owner=signed_in(request)).select_related("owner").annotate(days=Count("entries"))
    return render(request, "journal/projects.html", {"projects": listed.order_by("-id")})


def resources(request: HttpRequest) -> HttpResponse:
    return render(request, "journal/resources.html", {"resources": Resource.objects.filter(owner=signed_in(request))})


def write(request: HttpRequest, kind: str, pk: int | None = None) -> HttpResponse:
    model, form_class = _KINDS[kind]
    item = model(owner=signed_in(request)) if pk is None else own(request, model, pk)
    form = form_class(request.POST if request.method == "POST" else None, instance=item)
    if form.is_valid():
        form.save()
        return redirect(f"{kind}s")
    deletion = pk and reverse(f"delete-{kind}", args=[pk])
    context = {"form": form, "title": f"{'Edit' if pk else 'New'} {kind}", "deletion": deletion}
    return render(request, "journal/form.html", context)


def delete(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    item = own(request, _KINDS[kind][0], pk)
    return editor.confirm_deletion(request, item, f"the {kind} “{item}”", reverse(f"{kind}s"))


@login_not_required
def show_project(request: HttpRequest, username: str, pk: int) -> HttpResponse:
    project = visible(request, Project, username, pk=pk)
    entries = Entry.objects.visible_to(request.user).filter(project=project).select_related("owner").defer(*LONG_TEXTS)
    page = Paginator(entries.reverse(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "journal/project.html", {"project": project, "page": page} | byline(request, project))
