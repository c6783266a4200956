"""A submission's code, for a page."""

from django.utils.safestring import SafeString

from daylab.catalog.markup import MAX_HIGHLIGHTED_CHARACTERS, python_block
from daylab.submissions.models import Submission
from graders.results import showable


def code_listing(submission: Submission) -> list[tuple[int, SafeString]]:
    """Each code cell with its number, which is 0 for a script."""
    notebook = submission.notebook
    coloured = sum(len(cell.source) for cell in notebook) <= MAX_HIGHLIGHTED_CHARACTERS
    return [
        (cell.number, python_block(showable(cell.source, None), numbered=True, coloured=coloured)) for cell in notebook
    ]
