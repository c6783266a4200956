import pytest
from django.core.files.base import ContentFile

from daylab.accounts.models import User
from daylab.catalog.loading import store_lab
from daylab.submissions.submitting import submit
from daylab.submissions.worker import Worker
from tests.samples import BASICS, RIGHT, ipynb


@pytest.fixture
def lab(db):
    return store_lab(BASICS)


@pytest.fixture
def learner(db):
    return User.objects.create_user("learner", password="a long phrase")


@pytest.fixture
def stranger(db):
    return User.objects.create_user("stranger")


@pytest.fixture
def browser(client, learner):
    client.force_login(learner)
    return client


@pytest.fixture
def hand_in(lab, learner):
    def hand_in(*cells, learner=learner, lab=lab):
        return submit(learner=learner, lab=lab, upload=ContentFile(ipynb(*cells or RIGHT), "work.ipynb"))

    return hand_in


@pytest.fixture
def work(grader, monkeypatch):
    """Grades what is queued, in the real sandbox but inside the test's own transaction."""
    monkeypatch.setattr("daylab.submissions.worker.close_old_connections", lambda: None)
    monkeypatch.setattr("daylab.submissions.worker._PROGRESS_SECONDS", 600)
    return lambda: Worker(grader, slots=1).work_off_queue("test")
