from datetime import timedelta

import pytest
from django.utils import timezone

from daylab.catalog.loading import store_lab
from daylab.submissions import queue, submitting
from daylab.submissions.models import Grading, Job, Submission
from daylab.submissions.progress import progress_in
from daylab.submissions.recording import record_progress, record_result
from graders.labs.lab import Lab
from graders.results import ExerciseResult, Result, Verdict
from tests.samples import BASICS, NUMPY, OUTER, SPREAD, WEIGHTS, changed, checked_by


def result(score):
    return Result((ExerciseResult("spread", score, 2, Verdict.PARTIAL),))


def expire_leases():
    Job.objects.update(lease_expires_at=timezone.now() - timedelta(seconds=5))
    queue.recover_expired()


def counted(submission):
    return Submission.objects.get(pk=submission.pk).grading


def test_redelivered_job_is_scored_once(hand_in, work):
    submission = hand_in()
    work()
    work()
    assert (counted(submission).score, Job.objects.get().tries, counted(submission).exercises.count()) == (4, 1, 3)


def test_a_job_has_one_holder_until_its_lease_expires(hand_in):
    hand_in()
    assert queue.claim()
    queue.recover_expired()
    assert queue.claim() is None
    expire_leases()
    assert queue.claim()


def test_a_stale_result_is_ignored(hand_in):
    submission = hand_in()
    stale = queue.claim()
    expire_leases()
    fresh = queue.claim()
    assert not record_result(stale, result(0.5))
    assert record_result(fresh, result(1))
    record_progress(fresh, result(1.5).exercises)
    assert not record_result(fresh, result(1.5))
    assert (counted(submission).score, counted(submission).exercises.get().score) == (1, 1)


def test_a_job_that_keeps_losing_its_worker_fails_without_a_score(hand_in):
    submission = hand_in()
    for _ in range(queue.MAX_TRIES):
        assert queue.claim()
        expire_leases()
    assert queue.claim() is None
    assert (counted(submission).job.status, counted(submission).score) == ("failed", None)


def test_a_job_that_is_given_back_keeps_its_tries(hand_in):
    hand_in()
    queue.give_back(queue.claim())
    assert Job.objects.values_list("status", "tries").get() == ("queued", 0)


def test_short_jobs_other_learners_and_live_submissions_go_first(hand_in, stranger, admin_user, work):
    old = hand_in()
    work()
    submitting.regrade([old])
    slow = store_lab(Lab("slow", changed(BASICS, lab_toml='runtime = "tensorflow"\n' + BASICS.text("lab.toml")).files))
    training = hand_in(lab=slow, learner=admin_user)
    flood = [hand_in() for _ in range(20)]
    other = hand_in(learner=stranger)
    order = [job.grading.submission for job in iter(queue.claim, None)]
    assert order.index(other) < order.index(flood[-1])
    assert order[-2:] == [training, old]


def test_a_grading_records_what_replays_it(hand_in, work, grader):
    submission = hand_in(NUMPY, "def spread(x):\n    return 1")
    work()
    store_lab(checked_by("pass"))
    grading = counted(submission)
    replay = grader.grade(grading.job.lab_version.content, submission.notebook, seed=grading.seed)
    assert [one.message for one in replay.exercises] == [one.message for one in grading.exercises.all()]
    assert len(grading.seed) == 32


def test_a_regrade_uses_the_new_version_and_counts_once_it_is_in(hand_in, work):
    submission = hand_in(NUMPY, OUTER)
    work()
    store_lab(changed(BASICS, lab_toml=BASICS.text("lab.toml").replace('products"', 'products"\npoints = 5')))
    assert [submitting.regrade(Submission.objects.all()) for _ in range(2)] == [1, 0]
    assert counted(submission).score == 1
    work()
    assert (counted(submission).score, counted(submission).max_score, submission.gradings.count()) == (5, 8, 2)


@pytest.mark.parametrize("body", ["undefined_name", "import os; os._exit(1)"])
def test_a_fault_of_ours_gives_no_score_and_keeps_an_earlier_one(hand_in, work, body):
    earlier = hand_in()
    work()
    later = hand_in(lab=store_lab(checked_by(body)))
    submitting.regrade(Submission.objects.filter(pk=earlier.pk))
    work()
    assert (counted(later).job.status, counted(later).score) == ("failed", None)
    assert counted(earlier).score == 4
    assert Grading.objects.filter(job__status="failed").count() == 2


def test_a_lab_is_passed_once_each_exercise_has_passed_in_some_submission(hand_in, work, lab, learner, stranger):
    states = []
    for cell in (SPREAD, OUTER, WEIGHTS):
        hand_in(NUMPY, cell)
        work()
        (progress,) = progress_in([lab], learner)
        states.append((progress.passed_count, progress.is_passed, progress.best_score))
    assert states == [(1, False, 2), (2, False, 2), (3, True, 2)]
    assert progress_in([lab], stranger)[0].passed_count == 0


def test_submitting_has_a_rate_limit_per_learner(hand_in, stranger, monkeypatch):
    monkeypatch.setattr(submitting, "MAX_SUBMISSIONS_PER_HOUR", 1)
    hand_in()
    with pytest.raises(submitting.TooManySubmissions):
        hand_in()
    hand_in(learner=stranger)
    assert Job.objects.count() == 2


def test_loading_a_lab_again_adds_a_version_only_if_it_changed(lab):
    assert store_lab(BASICS).version == lab.version
    assert store_lab(checked_by("pass")).version != lab.version
    assert store_lab(BASICS).version == lab.version
    assert lab.versions.count() == 2
