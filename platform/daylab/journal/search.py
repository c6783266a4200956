"""Finds entries and posts by their words or tags, in any letter case."""

from typing import TypeVar

from django.db.models import QuerySet

from daylab.journal.models import Writing

_MAX_WORDS = 10
_Writing = TypeVar("_Writing", bound=Writing)


def matching(writings: QuerySet[_Writing], query: str) -> QuerySet[_Writing]:
    """Those that hold every word. A word that starts with # must be a whole tag."""
    for word in query.casefold().split()[:_MAX_WORDS]:
        writings = writings.filter(search_text__contains=f"\t{word[1:]}\t" if word.startswith("#") else word[:200])
    return writings
