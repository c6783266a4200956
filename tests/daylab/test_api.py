import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command

from daylab.submissions.models import Job
from tests.real_notebooks import FULL_MARKS, SPREAD_FAILS
from tests.samples import RIGHT, ipynb

SUBMIT = "/api/v1/labs/basics/submissions/"


def test_labs_are_paged_and_hold_no_secret(browser, lab):
    page = browser.get("/api/v1/labs/").json()
    assert (page["count"], page["next"]) == (1, None)
    assert (
        page["results"][0]
        == browser.get("/api/v1/labs/basics/").json()
        == {
            "slug": "basics",
            "title": "Basics",
            "summary": "A small lab that the tests grade against.",
            "track": "Foundations",
            "days": [1, 2],
            "minutes": 60,
            "runtime": "numpy",
            "max_score": 4,
            "exercises": [
                {"name": "spread", "title": "Mean squared distance", "max_score": 2},
                {"name": "outer", "title": "A table of products", "max_score": 1},
                {"name": "weights", "title": "A variable", "max_score": 1},
            ],
            "version": lab.version.digest,
            "starter": "http://testserver/api/v1/labs/basics/starter/",
        }
    )


@pytest.mark.parametrize("source", ["\n".join(RIGHT), ipynb(*RIGHT).decode()])
def test_source_is_queued_and_then_graded(browser, lab, work, source):
    response = browser.post(SUBMIT, {"source": source}, "application/json")
    assert (response.status_code, response.json()["status"], response.json()["score"]) == (201, "queued", None)
    work()
    graded = browser.get(response["Location"]).json()
    assert (graded["status"], graded["score"], graded["max_score"]) == ("graded", 4, 4)
    assert graded["exercises"][0].items() >= {"name": "spread", "score": 2, "verdict": "passed", "message": ""}.items()
    assert browser.get("/api/v1/submissions/?lab=basics&status=graded").json()["count"] == 1
    assert browser.get("/api/v1/submissions/?status=queued").json()["count"] == 0


def test_every_kind_of_real_notebook_gets_its_points_through_upload(browser, lab, work):
    files = FULL_MARKS | {case: content for case, (content, _, _) in SPREAD_FAILS.items()}
    addresses = {case: browser.post(SUBMIT, {"file": ContentFile(files[case], "a")})["Location"] for case in files}
    work()
    scores = {case: browser.get(address).json()["score"] for case, address in addresses.items()}
    assert scores == dict.fromkeys(FULL_MARKS, 4) | dict.fromkeys(SPREAD_FAILS, 2)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{}", "Send either"),
        ("[]", "Expected a dictionary"),
        ("{", "JSON parse error"),
        ("[" * 100_000, "nested too deeply"),
        ('{"source": ["x = 1"]}', "Not a valid string"),
        ('{"source": "<html>"}', "a web page"),
        ('{"file": "x = 1"}', "not a file"),
    ],
    ids=range(7),
)
def test_a_bad_request_is_refused_and_nothing_is_queued(browser, lab, body, cause):
    response = browser.post(SUBMIT, body, "application/json")
    assert (response.status_code, Job.objects.count()) == (400, 0)
    assert cause in response.text


@pytest.mark.parametrize(
    ("size", "status", "cause"),
    [(0, 400, "empty"), (25 * 2**20 + 1, 400, "over 25 MB"), (27 * 2**20, 413, "over 25 MB")],
)
def test_a_bad_file_is_refused_and_nothing_is_queued(browser, lab, size, status, cause):
    response = browser.post(SUBMIT, {"file": ContentFile(b"x" * size, "a.py")})
    assert (response.status_code, Job.objects.count()) == (status, 0)
    assert cause in response.json()["detail"]


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/labs/{slug}/submissions/" in (tmp_path / "schema.yaml").read_text()
