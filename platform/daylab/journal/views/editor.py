"""The editor of entries and posts. Each preview also stores a draft, so a closed tab loses nothing."""

import uuid
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from daylab.accounts.access import signed_in
from daylab.journal import attachments, prose, writing
from daylab.journal.forms import EntryForm, PostForm, WritingForm
from daylab.journal.models import MAX_BODY_CHARACTERS, Draft, Entry, Post
from daylab.journal.views.owners import own

_KINDS: dict[str, tuple[type[Entry | Post], type[WritingForm]]] = {
    "entry": (Entry, EntryForm),
    "post": (Post, PostForm),
}
_MAX_DRAFTS = 50
_IN_FLIGHT = timedelta(seconds=10)


def edit(
    request: HttpRequest, subject: Entry | Post, initial: dict[str, Any] | None = None, **context: Any
) -> HttpResponse:
    kind = type(subject).__name__.lower()
    form_class, key = _KINDS[kind][1], f"{kind}-{subject.pk or 'new'}"
    drafts = Draft.objects.filter(owner=subject.owner, subject=key)
    context |= {"kind": kind, "key": key, "subject": subject, "is_published": getattr(subject, "is_published", False)}
    if request.method != "POST":
        draft = None if initial else drafts.first()
        # The draft goes on under its old tab, and keeps the revision that it began from.
        fields = draft.fields if draft else {"tab": uuid.uuid4().hex, **(initial or {})}
        form = form_class(instance=subject, initial=fields)
        return _page(request, form, context | {"draft": draft})
    if request.POST.get("action") == "discard":
        drafts.filter(tab=request.POST.get("tab", "")).delete()
        return redirect(request.path)
    form = form_class(request.POST, instance=subject)
    if form.is_valid():
        try:
            _save(form, request.POST.get("action", ""))
            drafts.filter(tab=subject.saved_from).delete()
            return redirect(subject)
        except ValidationError as error:
            form.add_error(None, error)
        except writing.StaleEdit:
            newer = own(request, type(subject), subject.pk)
            form = form_class(request.POST.dict() | {"revision": newer.revision}, instance=subject)
            return _page(request, form, context | {"newer": newer}, status=409)
    return _page(request, form, context, status=400)


def _save(form: WritingForm, action: str) -> None:
    subject = form.save(commit=False)
    if isinstance(subject, Post) and action in ("publish", "unpublish"):
        subject.status = Post.Status.PUBLISHED if action == "publish" else Post.Status.DRAFT
    writing.save(subject)


def _page(request: HttpRequest, form: WritingForm, context: dict[str, Any], status: int = 200) -> HttpResponse:
    preview = _preview(request, form["body"].value() or "")
    return render(request, "journal/editor.html", context | {"form": form, "preview": preview}, status=status)


def _preview(request: HttpRequest, body: str) -> str:
    return prose.render(body[:MAX_BODY_CHARACTERS], signed_in(request).username)


@require_POST
@never_cache
def keep_draft(request: HttpRequest, key: str) -> HttpResponse:
    owner, kind, tab = signed_in(request), key.partition("-")[0], request.POST.get("tab", "")
    if kind not in _KINDS or len(key) > 40 or len(tab) != 32 or not tab.isalnum():
        raise Http404
    model, form_class = _KINDS[kind]
    fields = {
        name: request.POST.get(name, "").replace("\0", "")[: 2 * MAX_BODY_CHARACTERS] for name in form_class.base_fields
    }
    # A preview that was still on its way when its tab saved must not bring the draft back.
    if not model.objects.filter(owner=owner, saved_from=tab, updated_at__gt=timezone.now() - _IN_FLIGHT).exists():
        Draft.objects.update_or_create(owner=owner, subject=key, tab=tab, defaults={"fields": fields})
        Draft.objects.filter(
            pk__in=list(Draft.objects.filter(owner=owner).values_list("pk", flat=True)[_MAX_DRAFTS:])
        ).delete()
    return HttpResponse(_preview(request, fields["body"]))


@require_POST
def attach(request: HttpRequest) -> JsonResponse:
    try:
        if "file" not in request.FILES:
            raise ValidationError("No file was sent.")
        upload: Any = request.FILES["file"]
        return JsonResponse(
            {"markdown": attachments.markdown_for(attachments.attach(owner=signed_in(request), upload=upload).path)}
        )
    except ValidationError as error:
        return JsonResponse({"detail": error.messages[0]}, status=400)


def confirm_deletion(request: HttpRequest, item: Any, what: str, then: str) -> HttpResponse:
    if request.method != "POST":
        return render(request, "journal/delete.html", {"what": what, "back": then})
    Draft.objects.filter(owner=item.owner, subject=f"{type(item).__name__.lower()}-{item.pk}").delete()
    item.delete()
    messages.success(request, f"Deleted {what}.")
    return redirect(then)
