import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.urls import reverse

from daylab.accounts.models import User
from daylab.courses.models import Course, Membership
from daylab.submissions.models import Job, Submission
from tests.samples import NUMPY, OUTER

SUBMISSIONS = "/admin/submissions/submission/"


@pytest.mark.parametrize("model", admin.site._registry, ids=lambda model: model.__name__)
def test_each_list_searches_and_each_row_opens(admin_client, hand_in, model):
    hand_in()
    Course.objects.create(slug="a")
    address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    assert admin_client.get(address, {"q": "a"}).status_code == 200
    assert admin_client.get(f"{address}add/").status_code in (200, 403)
    for row in model.objects.all():
        assert admin_client.get(f"{address}{row.pk}/change/").status_code == 200


def test_submissions_are_filtered_searched_and_shown_with_code_and_results(admin_client, hand_in, stranger, work):
    right, partial = hand_in(), hand_in(NUMPY, OUTER, learner=stranger)
    work()
    for query, expected in (("q=learner", right), ("verdict=missing", partial)):
        assert list(admin_client.get(f"{SUBMISSIONS}?{query}").context["cl"].result_list) == [expected]
    page = admin_client.get(f"{SUBMISSIONS}{partial.pk}/change/").text
    assert "defines nothing named spread" in page
    assert '<span class="nf">outer</span>' in page


def test_the_action_and_the_button_both_regrade(admin_client, hand_in, work):
    first, second = hand_in(), hand_in()
    work()
    admin_client.post(SUBMISSIONS, {"action": "regrade_selected", "_selected_action": [first.pk]})
    admin_client.post(f"{SUBMISSIONS}{second.pk}/change/")
    assert {job.grading.submission for job in Job.objects.filter(kind="regrading")} == {first, second}


def test_an_administrator_can_delete_a_user_with_all_that_they_sent(admin_client, hand_in, learner, work):
    hand_in()
    work()
    assert admin_client.post(f"/admin/accounts/user/{learner.pk}/delete/", {"post": "yes"}).status_code == 302
    assert (Submission.objects.count(), Job.objects.count()) == (0, 0)


def test_a_deleted_submission_leaves_no_job(admin_client, hand_in, work):
    assert admin_client.post(f"{SUBMISSIONS}{hand_in().pk}/delete/", {"post": "yes"}).status_code == 302
    assert Job.objects.count() == 0


def test_an_instructor_creates_a_course_and_sees_nothing_of_others(client, hand_in):
    hand_in()
    Course.objects.create(slug="other", title="Other")
    instructor = User.objects.create_user("instructor", is_staff=True, can_create_courses=True)
    instructor.user_permissions.add(Permission.objects.get(codename="view_submission"))
    client.force_login(instructor)
    client.post("/admin/courses/course/add/", {"title": "Mine", "slug": "mine"})
    assert Membership.objects.values_list("course__slug", "role").get() == ("mine", "instructor")
    assert [course.slug for course in client.get("/admin/courses/course/").context["cl"].result_list] == ["mine"]
    assert list(client.get(SUBMISSIONS).context["cl"].result_list) == []
    for address in ("accounts/user/", "accounts/invitation/add/"):
        assert client.get(f"/admin/{address}").status_code == 403
