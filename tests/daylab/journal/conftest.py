import io

import pytest

from daylab.journal import writing
from daylab.journal.logs.importing import import_log
from daylab.journal.logs.records import Choices
from daylab.journal.models import Entry, Post
from tests.samples import zipped


@pytest.fixture
def bring(learner):
    """Imports a text, the bytes of a file, or a dict of files as a zip."""

    def bring(log, /, owner=learner, dry_run=False, **choices):
        content = zipped(log) if isinstance(log, dict) else log.encode() if isinstance(log, str) else log
        return import_log(
            owner=owner, stream=io.BytesIO(content), name="log.md", choices=Choices(**choices), dry_run=dry_run
        )

    return bring


@pytest.fixture
def write(learner):
    def write(model=Entry, owner=learner, **fields):
        item = model(owner=owner, **({"title": "A post"} if model is Post else {"day": 1}) | fields)
        writing.save(item)
        return item

    return write
