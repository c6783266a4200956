"""Saves entries and posts. The editor, the API and the importer all come through here."""

import re
from collections.abc import Iterable
from itertools import count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from daylab.accounts.models import User
from daylab.journal import references
from daylab.journal.clock import Clock
from daylab.journal.models import Entry, Post, Writing

MAX_TAGS, MAX_TAG_CHARACTERS = 20, 50
_EXCERPT_CHARACTERS = 200
_MARKUP = re.compile(
    r"```.*?(```|$)|\$\$.*?\$\$|!\[[^\]]*\]\([^)]*\)|<[^<>]*>|\]\([^)]*\)|\[![a-zA-Z]+\]|[#*`>|\[•]|--+", re.DOTALL
)


class StaleEdit(Exception):
    """It was changed or deleted after this edit began."""


@transaction.atomic
def save(writing: Entry | Post) -> None:
    """Its `revision` must be the one that the edit began from. Raises StaleEdit or ValidationError."""
    User.objects.select_for_update().get(pk=writing.owner_id)
    if writing.pk and not type(writing).objects.filter(pk=writing.pk, revision=writing.revision).exists():
        raise StaleEdit
    complete(writing)
    writing.save()


def complete(writing: Entry | Post) -> None:
    """Checks it, and fills in all that follows from what was typed."""
    if isinstance(writing, Entry):
        _complete_entry(writing)
    else:
        _complete_post(writing)
    tidy(writing)
    writing.tags = clean_tags(writing.tags)
    writing.revision += 1
    writing.updated_at = timezone.now()
    _index(writing)


def tidy(writing: Writing) -> None:
    """Gives its text the form in which it is stored and compared."""
    writing.body = writing.body.replace("\r\n", "\n").replace("\r", "\n").lstrip("\n").rstrip()
    writing.title = " ".join(writing.title.split())


def clean_tags(tags: Iterable[str]) -> list[str]:
    cleaned = list(dict.fromkeys(filter(None, ("-".join(tag.lower().lstrip("# ").split()) for tag in tags))))
    if len(cleaned) > MAX_TAGS or any(len(tag) > MAX_TAG_CHARACTERS or "," in tag for tag in cleaned):
        raise ValidationError({"tags": f"Use up to {MAX_TAGS} tags of up to {MAX_TAG_CHARACTERS} characters."})
    return cleaned


def todays_entry(owner: User, clock: Clock) -> Entry:
    """The latest that is dated today, or else the next one, unsaved."""
    # Ordered here: with ORDER BY, SQLite walks the whole log instead of the index on dates.
    todays = Entry.objects.filter(owner=owner, date=clock.today()).only("round", "day", "last_day").order_by()
    return max(todays, key=lambda entry: (entry.round, entry.day), default=None) or next_entry(owner, clock)


def next_entry(owner: User, clock: Clock | None = None) -> Entry:
    """An unsaved entry for today, numbered after the latest."""
    latest = Entry.objects.filter(owner=owner).only("round", "day", "last_day").first()
    day = latest.last_day + 1 if latest else 1
    return Entry(
        owner=owner, round=latest.round if latest else 1, day=day, last_day=day, date=(clock or Clock(owner)).today()
    )


def post_from(entries: Iterable[Entry]) -> dict[str, object]:
    """The fields of a post that starts as these days, oldest first."""
    entries = sorted(entries, key=lambda entry: (entry.round, entry.day))
    sections = [f"## {entry.heading}\n\n{entry.body}" for entry in entries] if entries[1:] else [entries[0].body]
    return {
        "title": entries[0].title or entries[0].heading,
        "body": "\n\n".join(sections),
        "tags": list(dict.fromkeys(tag for entry in entries for tag in entry.tags))[:MAX_TAGS],
    }


def _complete_entry(entry: Entry) -> None:
    entry.last_day = entry.day if entry.last_day is None else entry.last_day
    if entry.last_day < entry.day:
        raise ValidationError({"last_day": "The last day cannot come before the first."})
    if entry.project and entry.project.owner_id != entry.owner_id:
        raise ValidationError({"project": "Choose one of your own projects."})


def _complete_post(post: Post) -> None:
    if not post.title.strip():
        raise ValidationError({"title": "A post needs a title."})
    others = Post.objects.filter(owner=post.owner_id).exclude(pk=post.pk)
    wanted = post.slug if post.published_at else slugify(post.title, allow_unicode=True)[:80].strip("-") or "post"
    slugs = (wanted if number == 1 else f"{wanted[:90]}-{number}" for number in count(1))
    post.slug = next(slug for slug in slugs if not others.filter(slug=slug).exists())
    if post.is_published and not post.published_at:
        post.published_at = timezone.now()


def _index(writing: Writing) -> None:
    words = " ".join(_MARKUP.sub(" ", writing.body[: 10 * _EXCERPT_CHARACTERS]).split())
    words = re.sub(r" (?=[.,:;!?])", "", words)
    writing.excerpt = words if len(words) <= _EXCERPT_CHARACTERS else words[:_EXCERPT_CHARACTERS].rstrip() + "…"
    tags = "".join(f"\t{tag}\t" for tag in (*writing.tags, *re.findall(r"(?<!\S)#(\w[\w-]*)", writing.body)))
    writing.search_text = f"{tags}\n{writing.title}\n{writing.body.expandtabs(1)}".casefold()
    writing.file_paths = "\n".join(references.file_paths(writing.body))
