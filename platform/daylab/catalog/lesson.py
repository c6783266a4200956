"""A lab's lesson and self-check questions, ready for a page."""

from dataclasses import dataclass
from functools import lru_cache

from django.utils.safestring import SafeString, mark_safe

from daylab.catalog.markup import inline_markdown, markdown, python_block
from graders.labs.lab import Lab as LabContent


@dataclass(frozen=True)
class ShownQuestion:
    """Holds neither the answer nor its reason: those stay on the server until a choice is made."""

    ask: SafeString
    choices: list[SafeString]


@dataclass(frozen=True)
class Lesson:
    html: SafeString
    questions: list[ShownQuestion]


@lru_cache(maxsize=128)
def render_lesson(content: LabContent) -> Lesson:
    cells = (python_block(cell.text) if cell.is_code else markdown(cell.text) for cell in content.starter)
    questions = [
        ShownQuestion(inline_markdown(question.ask), [inline_markdown(choice) for choice in question.choices])
        for question in content.settings.questions
    ]
    return Lesson(mark_safe("".join(cells)), questions)
