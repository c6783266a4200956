from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from daylab.accounts.access import signed_in
from daylab.journal import writing
from daylab.journal.clock import Clock
from daylab.journal.goals import posts_this_week
from daylab.journal.models import Draft, Entry, Journal, Post, Visibility
from daylab.journal.views import editor
from daylab.journal.views.entries import LONG_TEXTS, PAGE_SIZE, chosen_numbers
from daylab.journal.views.owners import byline, own, visible
from daylab.journal.views.reading import reading_context


def posts(request: HttpRequest) -> HttpResponse:
    owner = signed_in(request)
    listed = Post.objects.filter(owner=owner).select_related("owner").defer(*LONG_TEXTS)
    context = {
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
        "journal": Journal.of(owner),
        "this_week": posts_this_week(owner, Clock(owner)),
        "has_draft": Draft.objects.filter(owner=owner, subject="post-new").exists(),
    }
    return render(request, "journal/posts.html", context)


@never_cache
def write(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    if pk is not None:
        return editor.edit(request, own(request, Post, pk))
    owner = signed_in(request)
    entries = list(Entry.objects.filter(owner=owner, pk__in=chosen_numbers(request.GET.getlist("entry"))))
    # A draft is private whatever this says. It is what the Publish button will do.
    post = Post(owner=owner, visibility=Visibility.PUBLIC)
    return editor.edit(request, post, writing.post_from(entries) if entries else None)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    post = own(request, Post, pk)
    return editor.confirm_deletion(request, post, f"the post “{post.title}”", reverse("posts"))


@login_not_required
def show(request: HttpRequest, username: str, slug: str) -> HttpResponse:
    post = visible(request, Post, username, slug=slug)
    date = post.published_at and Clock(post.owner).date_of(post.published_at)
    context = {"post": post, "date": date} | byline(request, post) | reading_context(request, post)
    return render(request, "journal/post.html", context)
