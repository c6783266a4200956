"""A learner's profile and its feed, and the settings behind them."""

import re

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.feedgenerator import Atom1Feed
from django.views.decorators.http import require_POST

from daylab.accounts.access import signed_in
from daylab.addresses import absolute
from daylab.journal import prose
from daylab.journal.clock import Clock, time_zones
from daylab.journal.forms import SettingsForm
from daylab.journal.models import Entry, Journal, Post, Project, Resource
from daylab.journal.views.entries import LONG_TEXTS, PAGE_SIZE
from daylab.journal.views.owners import visible
from graders.results import showable

_FEED_POSTS = 10


@login_not_required
def profile(request: HttpRequest, username: str) -> HttpResponse:
    is_own = request.user.get_username() == username
    journal = Journal.of(signed_in(request)) if is_own else visible(request, Journal, username)
    # Its owner sees what they have shared with anyone at all, and not their private things.
    entries, posts, projects, resources = (
        model.objects.of(journal.owner, request.user).exclude(visibility="private").select_related("owner")
        for model in (Entry, Post, Project, Resource)
    )
    context = {
        "journal": journal,
        "is_own": is_own,
        "address": absolute(request, journal.get_absolute_url()),
        "page": Paginator(entries.defer(*LONG_TEXTS), PAGE_SIZE).get_page(request.GET.get("page")),
        "posts": Paginator(posts.filter(Post.READY).defer(*LONG_TEXTS), 10).get_page(request.GET.get("posts")),
        "projects": projects,
        "resources": resources,
    }
    return render(request, "journal/profile.html", context)


@login_not_required
def feed(request: HttpRequest, username: str) -> HttpResponse:
    """The same for every reader, since feed readers do not sign in."""
    journal = get_object_or_404(Journal.objects.visible_to(AnonymousUser()), owner__username=username)
    name, home = showable(str(journal)), absolute(request, journal.get_absolute_url())
    atom = Atom1Feed(
        name, home, "", subtitle=_xml(journal.bio), author_name=name, feed_url=absolute(request, request.path)
    )
    for post in Post.objects.of(journal.owner, AnonymousUser()).select_related("owner")[:_FEED_POSTS]:
        html = re.sub(
            r'(<(?:a|img)\b[^<>]*?(?:href|src)=")/(?!/)',
            lambda tag: tag[1] + absolute(request, "/"),
            prose.render(post.body, username),
        )
        atom.add_item(
            _xml(post.title),
            absolute(request, post.get_absolute_url()),
            _xml(html),
            unique_id=post.uid.urn,
            pubdate=post.published_at,
            updateddate=post.updated_at,
            categories=list(map(_xml, post.tags)),
        )
    return HttpResponse(atom.writeString("utf-8"), atom.content_type)


def _xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "", showable(text, None))


def settings(request: HttpRequest) -> HttpResponse:
    owner = signed_in(request)
    clock = Clock(owner)
    initial = {"time_zone": clock.setting.time_zone, "day_starts_at": clock.setting.day_starts_at}
    form = SettingsForm(request.POST if request.method == "POST" else None, instance=Journal.of(owner), initial=initial)
    if not form.is_valid():
        return render(request, "journal/form.html", {"form": form, "title": "Goals and profile", "tab": "settings"})
    form.save()
    clock.change(form.cleaned_data["time_zone"], form.cleaned_data["day_starts_at"])
    messages.success(request, "Saved.")
    return redirect("journal-settings")


@require_POST
def travel(request: HttpRequest) -> HttpResponse:
    if (zone := request.POST.get("time_zone", "")) in time_zones():
        clock = Clock(signed_in(request))
        clock.change(zone, clock.setting.day_starts_at)
    return redirect("dashboard")
