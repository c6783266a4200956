"""Writes a journal as a folder that reads well on GitHub, and that imports back as it was."""

import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import IO

from django.contrib.auth.models import AnonymousUser

from daylab.accounts.models import User
from daylab.journal import references
from daylab.journal.clock import Clock
from daylab.journal.logs.blocks import FORMAT, write_block
from daylab.journal.logs.records import PROFILE_FIELDS, digest_of, facts_of
from daylab.journal.models import Attachment, Entry, Journal, Post, Project, Resource, Visibility
from daylab.journal_folder import MANIFEST


def write_zip(owner: User, stream: IO[bytes], *, public_only: bool = False) -> None:
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for path, content in _Export(owner, public_only).files():
            zipped.writestr(path, content)


class _Export:
    def __init__(self, owner: User, public_only: bool) -> None:
        self.owner, self.public_only, self.journal = owner, public_only, Journal.of(owner)
        viewer = AnonymousUser() if public_only else owner
        self.entries = list(Entry.objects.of(owner, viewer).order_by("round", "day", "id"))
        self.posts = list(Post.objects.of(owner, viewer))
        self.projects = {one.pk: one for one in Project.objects.of(owner, viewer).order_by("id")}
        self.resources = list(Resource.objects.of(owner, viewer))
        # The learner's own links, such as `#day-2---pandas`, were made for headings that the export rewrites.
        self.linked_anchors: dict[tuple[int, int], set[str]] = defaultdict(set)
        for text in (self.journal.introduction, self.journal.footer, *(entry.body for entry in self.entries)):
            for link in references.DAY_ANCHOR.finditer(text):
                self.linked_anchors[int(link[1] or 1), int(link[2])].add(link[0][1:])

    def files(self) -> Iterator[tuple[str, str | bytes]]:
        texts = {"README.md": self.readme(), **{_path_of(post): _post(post) for post in self.posts}}
        if not all(post.is_published for post in self.posts):
            texts["drafts/.gitignore"] = "# Drafts stay out of the repository.\n*\n"
        yield from texts.items()
        named = {path for text in texts.values() for path in references.file_paths(text)}
        for attachment in Attachment.objects.filter(owner=self.owner):
            if attachment.path not in texts and (attachment.path in named or not self.public_only):
                yield attachment.path, attachment.read()
        unshared = [one for one in (*self.entries, *self.posts) if one.visibility != Visibility.PUBLIC]
        yield MANIFEST, json.dumps({"unshared": len(unshared), "imported": self.journal.imported_logs})

    def readme(self) -> str:
        journal, clock = self.journal, Clock(self.owner)
        is_shown = not self.public_only or journal.visibility == Visibility.PUBLIC
        facts = {"format": FORMAT, **{name: getattr(journal, name) for name in PROFILE_FIELDS if is_shown}}
        if clock.is_set and not self.public_only:
            facts |= {"time_zone": clock.setting.time_zone, "day_starts_at": clock.setting.day_starts_at}
        introduction, footer = (journal.introduction, journal.footer) if is_shown else ("", "")
        blocks = [
            write_block("journal", facts, "" if introduction.startswith(("# ", "<")) else f"# {journal.challenge}"),
            write_block("introduction", {}, introduction),
            write_block("projects", {"rows": list(map(facts_of, self.projects.values()))}, self.project_table()),
            write_block("resources", {"rows": list(map(facts_of, self.resources))}, self.resource_table()),
            write_block("contents", {}, self.contents()),
            *map(self.entry, self.entries),
            write_block("footer", {}, footer),
        ]
        return "".join(blocks)

    def entry(self, entry: Entry) -> str:
        project = self.projects.get(entry.project_id or 0)
        facts = _facts(entry) | ({"project": list(self.projects).index(project.pk)} if project else {})
        notes = [entry.date, entry.minutes and f"{entry.minutes} min", project, *(f"#{tag}" for tag in entry.tags)]
        byline = " · ".join(_inline(str(note)) for note in notes if note)
        names = sorted({_anchor(entry), *self.linked_anchors.get((entry.round, entry.day), ())})
        anchor = "".join(f'<a id="{name}"></a>' for name in names)
        return write_block("entry", facts, f"## {entry.heading}\n{anchor}<sub>{byline}</sub>\n\n{entry.body}")

    def project_table(self) -> str:
        rows = [
            [_inline(one.title), one.get_status_display(), _link("Code", one.repository), _link("Demo", one.demo)]
            for one in self.projects.values()
        ]
        return _table("Projects", ["Project", "Status", "Code", "Demo"], rows)

    def resource_table(self) -> str:
        rows = [
            [_link(one.title, one.link) or _inline(one.title), one.get_kind_display(), f"{one.progress}%"]
            for one in self.resources
        ]
        return _table("Resources", ["Resource", "Kind", "Progress"], rows)

    def contents(self) -> str:
        published = (post for post in self.posts if post.is_published and post.published_at)
        posts = [
            [_link(one.title, references.address_of(_path_of(one))), f"{one.published_at:%Y-%m-%d}"]
            for one in published
        ]
        days = [[_link(str(one), f"#{_anchor(one)}"), _inline(one.title), str(one.date or "")] for one in self.entries]
        tables = _table("Posts", ["Post", "Published"], posts), _table("Days", ["Day", "Topic", "Date"], days)
        return "\n\n".join(tables).strip()


def _facts(writing: Entry | Post) -> dict[str, object]:
    return {"uid": writing.uid.hex, "digest": digest_of(writing), **facts_of(writing)}


def _path_of(post: Post) -> str:
    return f"{'posts' if post.is_published else 'drafts'}/{post.slug}.md"


def _post(post: Post) -> str:
    """It lies one folder down, so its relative addresses go one up."""
    body = references.rewrite(post.body, lambda address: f"../{address}" if goes_up(address) else address)
    return write_block("post", _facts(post), f"# {post.title}\n\n{body}")


def goes_up(address: str) -> bool:
    return bool(references.file_path(address)) and not address.startswith("/")


def _anchor(entry: Entry) -> str:
    return f"day-{entry.day}" if entry.round == 1 else f"r{entry.round}d{entry.day}"


def _inline(text: str) -> str:
    return re.sub(r"([\\|\[\]<>*_`])", r"\\\1", text)


def _link(text: str, address: str) -> str:
    return f"[{_inline(text)}](<{address.replace('|', '%7C')}>)" if address else ""


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    return "\n".join([f"## {title}\n", *lines]) if rows else ""
