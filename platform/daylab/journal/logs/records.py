"""What a log holds, before any of it is stored."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from daylab.journal.models import Entry, Post, Project, Resource

# What an export carries of each kind, apart from an entry's project and a text's title and body.
FIELDS = {
    Entry: ("round", "day", "last_day", "date", "minutes", "tags", "visibility"),
    Post: ("slug", "status", "published_at", "tags", "visibility"),
    Project: ("title", "description", "status", "repository", "demo", "visibility"),
    Resource: ("title", "kind", "link", "progress", "visibility"),
}
PROFILE_FIELDS = ("name", "bio", "challenge", "challenge_days", "weekly_posts", "visibility")


class UnreadableLog(ValueError):
    """Its message names the cause."""


@dataclass(frozen=True)
class Choices:
    """The learner's answers to an import's doubts."""

    log: str = ""  # Which file of an archive is the log.
    date_order: str = ""  # "day_first" or "month_first".
    year: int | None = None  # Of the first date that has none.
    start_date: Any = None  # Gives undated entries one date each, counted from the first day.
    repeats: str = "keep"  # Or "merge": what to do with two entries of one number.


@dataclass
class Log:
    """Its entries, posts, projects and resources are unsaved, and have no owner yet."""

    entries: list[Entry] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    projects: list[Project] = field(default_factory=list)
    resources: list[Resource] = field(default_factory=list)
    introduction: str = ""
    footer: str = ""
    profile: dict[str, Any] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    questions: dict[str, str] = field(default_factory=dict)
    is_export: bool = False

    def project_named(self, title: str) -> Project:
        for project in self.projects:
            if project.title.casefold() == title.casefold():
                return project
        self.projects.append(Project(title=title))
        return self.projects[-1]


def facts_of(item: Entry | Post | Project | Resource) -> dict[str, Any]:
    facts = {name: getattr(item, name) for name in FIELDS[type(item)]}
    return {name: value.isoformat() if hasattr(value, "isoformat") else value for name, value in facts.items()}


def digest_of(writing: Entry | Post) -> str:
    """Of its text and dates alone: sharing or tagging it is no edit that an import could undo."""
    when = (writing.round, writing.day, writing.last_day, str(writing.date)) if isinstance(writing, Entry) else ()
    return hashlib.sha256(json.dumps([*when, writing.title, writing.body]).encode()).hexdigest()[:16]
