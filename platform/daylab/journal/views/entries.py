from contextlib import suppress
from datetime import date

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from daylab.accounts.access import signed_in
from daylab.journal import days, writing
from daylab.journal.clock import Clock
from daylab.journal.models import Draft, Entry, Post, Project, Visibility
from daylab.journal.search import matching
from daylab.journal.views import editor
from daylab.journal.views.owners import byline, own, visible
from daylab.journal.views.reading import reading_context

PAGE_SIZE = 25
LONG_TEXTS = ("body", "search_text", "file_paths")


def log(request: HttpRequest) -> HttpResponse:
    owner, query, day = signed_in(request), request.GET.get("q", ""), _date_in(request)
    entries = matching(Entry.objects.filter(owner=owner), query)
    entries = (entries.filter(date=day) if day else entries).select_related("owner", "project").defer(*LONG_TEXTS)
    posts = matching(Post.objects.filter(owner=owner), query).select_related("owner").defer(*LONG_TEXTS)
    context = {
        "page": Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page")),
        "posts": posts[:PAGE_SIZE] if query.strip() else [],
        "query": query,
        "day": day,
        "labs": days.labs_passed_on(day, owner, owner),
        "audiences": Visibility.choices,
        "has_draft": Draft.objects.filter(owner=owner, subject="entry-new").exists(),
    }
    return render(request, "journal/log.html", context)


def today(request: HttpRequest) -> HttpResponse:
    owner = signed_in(request)
    entry = writing.todays_entry(owner, Clock(owner))
    address = reverse("edit-entry", args=[entry.pk]) if entry.pk else reverse("new-entry")
    return redirect(f"{address}?labs" if "labs" in request.GET and not entry.pk else address)


@never_cache
def write(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    owner = signed_in(request)
    entry = own(request, Entry, pk) if pk is not None else writing.next_entry(owner)
    if not entry.pk:
        entry.date = _date_in(request) or entry.date
    labs = days.labs_passed_on(entry.date, owner, owner)
    starts_from_labs = labs and "labs" in request.GET and not entry.pk
    return editor.edit(request, entry, days.entry_from(labs) if starts_from_labs else None, labs=labs)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    entry = own(request, Entry, pk)
    return editor.confirm_deletion(request, entry, f"the entry “{entry.heading}”", reverse("log"))


@require_POST
def act_on_chosen(request: HttpRequest) -> HttpResponse:
    entries, numbers = Entry.objects.filter(owner=signed_in(request)), chosen_numbers(request.POST.getlist("entry"))
    audience = request.POST.get("visibility", "")
    if not numbers and "all" not in request.POST:
        messages.error(request, "Tick some days first.")
    elif request.POST.get("action") == "post":
        return redirect(reverse("new-post", query={"entry": numbers}))
    elif audience in Visibility.values:
        chosen = entries if "all" in request.POST else entries.filter(pk__in=numbers)
        count = chosen.update(visibility=audience, revision=F("revision") + 1)
        messages.success(request, f"{count} entr{pluralize(count, 'y,ies')} set to “{Visibility(audience).label}”.")
    return redirect("log")


@login_not_required
def show(request: HttpRequest, username: str, pk: int) -> HttpResponse:
    entry = visible(request, Entry, username, pk=pk)
    others = Entry.objects.of(entry.owner, request.user).select_related("owner").defer(*LONG_TEXTS)
    before = Q(round__lt=entry.round) | Q(round=entry.round, day__lt=entry.day)
    before |= Q(round=entry.round, day=entry.day, pk__lt=entry.pk)
    context = {
        "entry": entry,
        "project": entry.project_id
        and Project.objects.of(entry.owner, request.user).filter(pk=entry.project_id).first(),
        "labs": days.labs_passed_on(entry.date, entry.owner, request.user),
        "older": others.filter(before).first(),
        "newer": others.exclude(before | Q(pk=entry.pk)).last(),
    }
    return render(request, "journal/entry.html", context | byline(request, entry) | reading_context(request, entry))


@login_not_required
def show_day(request: HttpRequest, username: str, round_number: int, day: int) -> HttpResponse:
    """Where `#day-12` leads."""
    entries = Entry.objects.visible_to(request.user).filter(owner__username=username, round=round_number)
    if entry := entries.filter(day__lte=day, last_day__gte=day).last():
        return redirect(entry)
    raise Http404


def chosen_numbers(values: list[str]) -> list[int]:
    return [int(value) for value in values[:100] if value.isdecimal() and len(value) < 18]


def _date_in(request: HttpRequest) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(request.GET.get("date", ""))
    return None
