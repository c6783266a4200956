from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.samples import ONE_PER_RUNTIME, bundled, with_mistake


@pytest.fixture(scope="module")
def learner(site):
    return site.add_user("rest-learner")


@pytest.mark.parametrize("slug", ONE_PER_RUNTIME)
def test_reference_starter_and_mistake_get_their_due(site, learner, slug):
    lab = bundled(slug)
    mistake = lab.mistakes[-1]
    starter = learner.get(f"labs/{slug}/starter/").content
    ids = [learner.submit(slug, content) for content in (lab.solution_ipynb(), starter, with_mistake(lab, mistake))]
    reference, untouched, mistaken = map(learner.wait, ids)
    assert (reference["status"], reference["score"], reference["max_score"]) == ("graded", 10, 10)
    assert (untouched["score"], {exercise["verdict"] for exercise in untouched["exercises"]}) == (0, {"missing"})
    assert mistake.hint in next(one["message"] for one in mistaken["exercises"] if one["name"] == mistake.exercise)
    site.wait_for_log(f"to {slug} scored .* after a wake-up")


def test_a_request_can_wait_for_the_result(learner):
    number = learner.submit("linear-regression", "import time\npredict = time.sleep(1)", "a.py")
    assert learner.get(f"submissions/{number}/?wait=21").status_code == 400
    assert learner.get(f"submissions/{number}/?wait=20").json()["status"] == "graded"


def test_odd_text_is_stored_and_returned(learner):
    source = 'def predict(x, w, b):\n    print("\\0 \\ud800 日本語")\n    raise ValueError("\\0 \\ud800 日本語")\n'
    result = learner.grade("linear-regression", source, "../a+b&c 日本語.py")
    assert result["filename"] == "a+b&c 日本語.py"
    assert "� � 日本語" in result["exercises"][0]["message"]
    assert "� � 日本語" in result["exercises"][0]["evidence"]["printed"]


def test_simultaneous_submissions_are_each_scored_once(site, learner):
    solution = bundled("linear-regression").solution_ipynb()
    with ThreadPoolExecutor(8) as clients:
        ids = list(clients.map(lambda _: learner.submit("linear-regression", solution), range(16)))
    assert [learner.wait(number)["score"] for number in ids] == [10] * 16
    for number in ids:
        site.wait_for_log(f"Submission {number} to")
        assert site.log.count(f"Submission {number} to") == 1


def test_nobody_sees_anothers_submission(site, learner):
    number = learner.submit("linear-regression", "x = 1", "a.py")
    stranger = site.add_user("rest-stranger")
    assert learner.get(f"submissions/{number}/").status_code == 200
    assert stranger.get(f"submissions/{number}/").status_code == 404
    assert stranger.get("submissions/").json()["count"] == 0


def test_an_oversized_file_is_refused_and_nothing_is_queued(learner):
    before = learner.get("submissions/").json()["count"]
    response = learner.post("labs/linear-regression/submissions/", files={"file": ("a.ipynb", b" " * 30 * 2**20)})
    assert (response.status_code, learner.get("submissions/").json()["count"]) == (413, before)
    assert "over 25 MB" in response.json()["detail"]
