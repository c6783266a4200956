"""Decides what an imported text is to a journal: new, already there, a newer form, or an older one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

from daylab.journal.logs.records import digest_of
from daylab.journal.models import Entry, Post

W = TypeVar("W", Entry, Post)
_MAX_NAMESAKES = 20


class Action(StrEnum):
    NEW = "new"
    UNCHANGED = "unchanged"
    UPDATED = "updated"  # It changed in the file, and not in Daylab.
    KEPT = "kept"  # It was edited in Daylab, and that form stays.


@dataclass(frozen=True)
class Match(Generic[W]):
    incoming: W
    existing: W | None
    action: Action
    has_conflict: bool = False  # It changed on both sides.


def match_all(incoming: Sequence[W], existing: Iterable[W]) -> list[Match[W]]:
    """Exact matches are made first, so that a look-alike cannot take one's place."""
    free = {one.pk: one for one in existing}
    by_key: dict[object, list[W]] = defaultdict(list)
    for one in reversed(free.values()):
        for key in (one.uid, one.imported_digest, digest_of(one), _name_of(one)):
            by_key[key].append(one)

    def take(candidates: Iterable[W]) -> W | None:
        return next((free.pop(one.pk) for one in candidates if one.pk in free), None)

    found = [take(by_key.get(one.uid, [])) for one in incoming]
    found = [
        known or take(reversed(by_key.get(digest_of(one), []))) for one, known in zip(incoming, found, strict=True)
    ]
    found = [
        known or take(other for other in by_key.get(_name_of(one), [])[-_MAX_NAMESAKES:] if _is_alike(one, other))
        for one, known in zip(incoming, found, strict=True)
    ]
    return [_decide(one, known) for one, known in zip(incoming, found, strict=True)]


def _decide(incoming: W, existing: W | None) -> Match[W]:
    if not existing:
        return Match(incoming, None, Action.NEW)
    theirs, ours = digest_of(incoming), digest_of(existing)
    if theirs == ours:
        return Match(incoming, existing, Action.UNCHANGED)
    # An export names the form that it began from.
    if theirs in (incoming.imported_digest, existing.imported_digest):
        return Match(incoming, existing, Action.KEPT)
    if _lacks_only_an_answer(incoming, existing):
        return Match(incoming, existing, Action.UNCHANGED)
    if ours in (incoming.imported_digest, existing.imported_digest):
        return Match(incoming, existing, Action.UPDATED)
    return Match(incoming, existing, Action.KEPT, has_conflict=True)


def _lacks_only_an_answer(incoming: Entry | Post, existing: Entry | Post) -> bool:
    """The same entry, without the date that the learner settled in an earlier import."""
    if not (isinstance(incoming, Entry) and isinstance(existing, Entry)):
        return False
    is_same = incoming.body == existing.body and existing.title in incoming.title
    return is_same and bool(existing.date) and not incoming.date


def _name_of(writing: Entry | Post) -> object:
    return (writing.round, writing.day) if isinstance(writing, Entry) else ("post", writing.title)


def _is_alike(incoming: Entry | Post, existing: Entry | Post) -> bool:
    """Another log's day 3 must be added beside this one's, and never replace it."""
    theirs, ours = (set(f"{one.title} {one.body}".casefold().split()) for one in (incoming, existing))
    has_same_title = bool(incoming.title) and incoming.title == existing.title
    has_same_body = bool(incoming.body) and incoming.body == existing.body
    return has_same_body or len(theirs & ours) >= (0.5 if has_same_title else 0.85) * min(len(ours), 2 * len(theirs))
