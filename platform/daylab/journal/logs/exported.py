"""Reads an export back, with whatever was edited or added by hand since."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.utils.timezone import is_aware

from daylab.journal import references
from daylab.journal.logs.blocks import FORMAT, Block, read_blocks
from daylab.journal.logs.exporting import goes_up
from daylab.journal.logs.handwritten import MAX_ENTRIES, read_log, trimmed
from daylab.journal.logs.markers import find_markers
from daylab.journal.logs.records import FIELDS, Choices, Log, UnreadableLog, digest_of
from daylab.journal.models import Entry, Post, Project, Resource, Shared

_Model = TypeVar("_Model", bound=Shared)
_BYLINE = re.compile(r'(?:<a id="[^"\n]*"></a>)+<sub>.*</sub>\n*')
_DAY_LABEL = re.compile(r"#+ *(?:Round \d+, )?Days? (\d{1,5})(?:–(\d{1,5}))?(?:: |$)")


def read_export(texts: Iterable[str], choices: Choices) -> Log:
    log, outside = Log(is_export=True), []
    for block in (block for text in texts for block in read_blocks(text)):
        try:
            if block.kind:
                _read_block(block, log)
            else:
                outside += block.text.split("\n")
        except (ValidationError, LookupError, TypeError, ValueError, OverflowError) as error:
            problem = " ".join(error.messages) if isinstance(error, ValidationError) else error
            raise UnreadableLog(f"A hidden `daylab:{block.kind}` comment cannot be read: {problem}") from None
        if len(log.entries) + len(log.posts) + len(log.projects) + len(log.resources) > MAX_ENTRIES:
            raise UnreadableLog(f"The log has more than {MAX_ENTRIES:,} entries.")
    leftover = [trimmed(outside)]
    if find_markers(outside):
        added = read_log("\n".join(outside), choices)
        for entry in added.entries:
            entry.project = entry.project and log.project_named(entry.project.title)
        log.entries += added.entries
        log.questions, leftover = added.questions, [added.introduction, added.footer]
    log.footer = "\n\n".join(filter(None, [log.footer, *leftover]))
    return log


def _read_block(block: Block, log: Log) -> None:
    match block.kind:
        case "journal":
            if block.facts["format"] != FORMAT:
                raise ValueError("it comes from a newer release of Daylab.")
            log.profile = block.facts
        case "introduction" | "footer":
            setattr(log, block.kind, block.text)
        case "projects":
            log.projects += [_build(Project, row) for row in block.facts["rows"]]
        case "resources":
            log.resources += [_build(Resource, row) for row in block.facts["rows"]]
        case "entry":
            log.entries.append(_read_entry(block, log))
        case "post":
            post, (heading, _, body) = _build(Post, block.facts), block.text.partition("\n")
            post.title = heading.removeprefix("# ")
            post.body = references.rewrite(body, lambda one: one.removeprefix("../") if goes_up(one) else one)
            log.posts.append(post)


def _read_entry(block: Block, log: Log) -> Entry:
    entry, (heading, _, body) = _build(Entry, block.facts), block.text.partition("\n")
    if label := _DAY_LABEL.match(heading):
        entry.day, entry.last_day = int(label[1]), int(label[2] or label[1])
    entry.title = heading[label.end() :] if label else heading.lstrip("# ")
    entry.body = body[byline.end() :] if (byline := _BYLINE.match(body)) else body
    entry.project = log.projects[block.facts["project"]] if "project" in block.facts else None
    inner = find_markers(entry.body.split("\n")) if digest_of(entry) != entry.imported_digest else []
    log.doubts += [
        f"{entry} holds a heading for day {marker.day}. To make that an entry, move it to the very end of the file."
        for marker in inner
        if marker.level and marker.day != entry.day
    ]
    return entry


def _build(model: type[_Model], facts: dict[str, Any]) -> _Model:
    values: dict[str, Any] = {}
    for name in FIELDS[model]:
        field: Any = model._meta.get_field(name)
        values[name] = None if facts[name] is None and field.null else field.clean(facts[name], None)
        is_naive = name == "published_at" and values[name] and not is_aware(values[name])
        if is_naive or re.search("[\0\ud800-\udfff]", str(values[name])):
            raise ValueError(f"`{name}` is not valid.")
    if "tags" in values:
        if not (
            isinstance(values["tags"], list) and all(isinstance(t, str) and t.isprintable() for t in values["tags"])
        ):
            raise ValueError("`tags` must be a list of words.")
        uid: Any = model._meta.get_field("uid")
        values |= {
            "uid": uid.clean(facts["uid"], None),
            "imported_digest": re.sub("[^0-9a-f]", "", facts["digest"])[:16],
        }
    return model(**values)
