"""Brings a log into a journal. The page, the API and the CLI all come through `import_log`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import transaction

from daylab.accounts.models import User
from daylab.journal import attachments, references, writing
from daylab.journal.clock import Clock, time_zones
from daylab.journal.logs.archive import Archive
from daylab.journal.logs.gathering import Gathered, gather
from daylab.journal.logs.matching import Action, Match, match_all
from daylab.journal.logs.records import PROFILE_FIELDS, Choices, Log, UnreadableLog, digest_of
from daylab.journal.models import (
    MAX_BODY_CHARACTERS,
    MAX_TITLE_CHARACTERS,
    Attachment,
    Entry,
    Journal,
    Post,
    Project,
    Resource,
)

_MAX_REMARKS = 100


@dataclass(frozen=True)
class Report:
    log: str
    other_logs: list[str]
    entries: list[Match[Any]]
    posts: list[Match[Any]]
    projects: int  # These three count what is new.
    resources: int
    files: int
    doubts: list[str]
    questions: dict[str, str]
    warnings: list[str]

    @property
    def shared(self) -> int:
        """How many new texts others will be able to read. Only an export has any."""
        new = (match.incoming for match in (*self.entries, *self.posts) if match.action is Action.NEW)
        return sum(one.visibility != "private" and getattr(one, "is_published", True) for one in new)

    @property
    def counts(self) -> dict[str, int]:
        actions = Counter(match.action for match in (*self.entries, *self.posts))
        return {action.value: actions[action] for action in Action}


def import_log(*, owner: User, stream: IO[bytes], name: str, choices: Choices, dry_run: bool = False) -> Report:
    """Raises UnreadableLog, having stored nothing."""
    archive = Archive(stream, "".join(filter(str.isprintable, name))[-200:] or "log")
    gathered = gather(archive, choices)
    log = gathered.log
    _check(log, owner)
    new_files = _place_files(gathered, owner)
    with transaction.atomic():
        User.objects.select_for_update().get(pk=owner.pk)
        entries, posts = _match(log, owner)
        new_projects, new_resources = _add_shelves(log, owner, entries)
        _store(entries, posts)
        _update_journal(log, owner, gathered.text_digests)
        transaction.set_rollback(dry_run)
    if not dry_run:
        # Last, when nothing can be refused any more. Each on its own, so that no other writer waits for them all.
        for path, source in new_files.items():
            attachments.store(owner, path, archive.read(source))
    conflicts = [
        f"{match.incoming.heading} changed both in the file and here. The version here stays."
        for match in (*entries, *posts)
        if match.has_conflict
    ]
    return Report(
        log=gathered.path,
        other_logs=gathered.other_logs,
        entries=entries,
        posts=posts,
        projects=new_projects,
        resources=new_resources,
        files=len(new_files),
        doubts=_shortened(conflicts + log.doubts),
        questions=log.questions,
        warnings=_shortened(gathered.warnings),
    )


def _check(log: Log, owner: User) -> None:
    for item in (*log.projects, *log.resources):
        item.owner = owner
    for one in (*log.entries, *log.posts):
        one.owner = owner
        writing.tidy(one)
        if len(one.body) > MAX_BODY_CHARACTERS or len(one.title) > MAX_TITLE_CHARACTERS:
            raise UnreadableLog(
                f"{one.heading[:60]} is over {MAX_BODY_CHARACTERS:,} characters, or its title is too long."
            )


def _match(log: Log, owner: User) -> tuple[list[Match[Any]], list[Match[Any]]]:
    entries = Entry.objects.filter(owner=owner).order_by("id").defer("search_text")
    posts = Post.objects.filter(owner=owner).order_by("id").defer("search_text")
    return match_all(log.entries, entries), match_all(log.posts, posts)


def _place_files(gathered: Gathered, owner: User) -> dict[str, str]:
    """For each file to store, its path in the archive. A file that other texts use is never replaced."""
    stored = dict(Attachment.objects.filter(owner=owner).values_list("path", "digest"))
    places = {path: path for path in gathered.files}
    if clashes := {path for path, (digest, _) in gathered.files.items() if stored.get(path, digest) != digest}:
        entries, posts = _match(gathered.log, owner)
        matched = {match.existing for match in (*entries, *posts)}
        others = (one for model in (Entry, Post) for one in model.objects.filter(owner=owner).only("file_paths"))
        in_use = {path for one in others if one not in matched for path in one.file_paths.split("\n")}
        places |= {path: attachments.beside(path, gathered.files[path][0]) for path in clashes & in_use}

        def moved(address: str) -> str:
            path = references.file_path(address)
            return references.address_of(places[path]) if places.get(path, path) != path else address

        for one in (*gathered.log.entries, *gathered.log.posts):
            one.body = references.rewrite(one.body, moved)
    new = {place: path for path, place in places.items() if stored.get(place) != gathered.files[path][0]}
    if sum(gathered.files[path][1] for path in new.values()) > attachments.spare_bytes(owner):
        raise UnreadableLog(attachments.OVER_QUOTA)
    return new


def _add_shelves(log: Log, owner: User, entries: list[Match[Any]]) -> tuple[int, int]:
    """One of the same title that is there already stays as it is."""
    projects = {one.title.casefold(): one for one in Project.objects.filter(owner=owner)}
    titles = {title.casefold() for title in Resource.objects.filter(owner=owner).values_list("title", flat=True)}
    new_projects = Project.objects.bulk_create(one for one in log.projects if one.title.casefold() not in projects)
    for entry in (match.incoming for match in entries):
        if entry.project:
            entry.project = projects.get(entry.project.title.casefold(), entry.project)
    new_resources = Resource.objects.bulk_create(one for one in log.resources if one.title.casefold() not in titles)
    return len(new_projects), len(new_resources)


def _store(entries: Sequence[Match[Any]], posts: Sequence[Match[Any]]) -> None:
    new_entries = []
    for match in (*entries, *reversed(posts)):
        if match.action not in (Action.NEW, Action.UPDATED):
            continue
        target = match.existing or match.incoming
        target.title, target.body = match.incoming.title, match.incoming.body
        if isinstance(target, Entry):
            target.day, target.last_day = match.incoming.day, match.incoming.last_day
            target.date = match.incoming.date or target.date
        try:
            writing.complete(target)
        except ValidationError as error:
            raise UnreadableLog(f"{target.heading}: {error.messages[0]}") from None
        target.imported_digest = digest_of(target)
        if isinstance(target, Entry) and not target.pk:
            new_entries.append(target)
        else:
            target.save()
    Entry.objects.bulk_create(new_entries, batch_size=500)


def _update_journal(log: Log, owner: User, text_digests: list[str]) -> None:
    """Settings are taken only where the learner has made none, and texts are only ever added to."""
    journal, defaults = Journal.of(owner), Journal()
    is_known = text_digests[0] in journal.imported_logs
    journal.imported_logs = list(dict.fromkeys([*text_digests, *journal.imported_logs]))[: len(text_digests) + 100]
    if is_known:
        return journal.save()
    for name in PROFILE_FIELDS:
        if name in log.profile and getattr(journal, name) == getattr(defaults, name):
            setattr(journal, name, log.profile[name])
    journal.introduction = _joined(journal.introduction, log.introduction)
    journal.footer = _joined(journal.footer, log.footer)
    try:
        journal.clean_fields()
    except ValidationError as error:
        raise UnreadableLog(f"The hidden `daylab:journal` comment cannot be read: {error.messages[0]}") from None
    journal.save()
    clock, profile = Clock(owner), log.profile
    if not clock.is_set and profile.get("time_zone") in time_zones() and profile.get("day_starts_at") in range(24):
        clock.change(profile["time_zone"], int(profile["day_starts_at"]))
    return None


def _joined(ours: str, theirs: str) -> str:
    """Theirs if it holds every line of ours, as a grown table of contents does. Otherwise ours, and what it lacks."""
    if set(ours.split("\n")) - {""} <= set(theirs.split("\n")):
        return theirs
    known = set(ours.split("\n\n"))
    return "\n\n".join([ours, *(part for part in theirs.split("\n\n") if part and part not in known)])


def _shortened(remarks: list[str]) -> list[str]:
    remarks = list(dict.fromkeys(remarks))
    return (
        remarks
        if len(remarks) <= _MAX_REMARKS
        else [*remarks[:_MAX_REMARKS], f"…and {len(remarks) - _MAX_REMARKS} more."]
    )
