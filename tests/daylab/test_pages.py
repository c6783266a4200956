import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from daylab.accounts.models import User
from daylab.catalog.loading import store_lab
from daylab.catalog.markup import markdown
from daylab.catalog.models import Lab
from daylab.courses.models import Course, Membership, Role
from daylab.submissions.models import Job, Submission
from graders.labs.lab import Lab as LabContent
from tests.samples import BASICS, RIGHT

SUBMISSION_PAGES = ["/submissions/{}/", "/submissions/{}/code/", "/submissions/{}/file/", "/api/v1/submissions/{}/"]
LAB_PAGES = [
    f"/labs/basics/{rest}"
    for rest in ("", "starter/", "submit/", "figures/spread.png", "files/counts.csv", "questions/1/?choice=1")
]


@pytest.mark.parametrize("address", SUBMISSION_PAGES)
def test_a_submission_is_hidden_from_others_as_if_it_were_missing(client, hand_in, learner, stranger, address):
    address = address.format(hand_in().pk)
    assert client.get(address).status_code in (302, 401)
    for user, status in ((stranger, 404), (learner, 200)):
        client.force_login(user)
        assert client.get(address).status_code == status


def test_course_staff_see_their_own_labs_submissions_only(hand_in, lab, learner, stranger):
    course = Course.objects.create(slug="a")
    Membership.objects.create(course=course, user=learner)
    membership = Membership.objects.create(course=course, user=stranger)
    own_lab = store_lab(LabContent("own", BASICS.files))
    Lab.objects.filter(pk=own_lab.pk).update(course=course)
    _, in_course = hand_in(), hand_in(lab=own_lab)
    hand_in(lab=own_lab, learner=User.objects.create_user("outsider"))
    assert list(Submission.objects.visible_to(stranger)) == []
    membership.role = Role.ASSISTANT
    membership.save()
    assert list(Submission.objects.visible_to(stranger)) == [in_course]


@pytest.mark.parametrize("address", [*LAB_PAGES, "/api/v1/labs/basics/", "/api/v1/labs/basics/starter/"])
def test_a_lab_is_offered_only_while_published_and_only_to_its_course(browser, lab, address):
    assert browser.get(address).status_code == 200
    Lab.objects.update(is_published=False)
    assert browser.get(address).status_code == 404
    Lab.objects.update(is_published=True, course=Course.objects.create(slug="a"))
    assert browser.get(address).status_code == 404


def test_the_lab_page_holds_maths_and_no_solution_or_answer(browser, lab):
    page = browser.get("/labs/basics/").text
    assert "<mfrac>" in page
    assert "mean</span>" not in page
    assert "equals the mean" not in page
    for name in ("files/../checks.py", "figures/checks.py", "files/notebook.py", "questions/2/?choice=1"):
        assert browser.get(f"/labs/basics/{name}").status_code == 404


@pytest.mark.parametrize(("choice", "mark"), [(1, "Right."), (2, "Not quite.")])
def test_a_question_is_marked_with_its_reason(browser, lab, choice, mark):
    assert (
        f"{mark}</strong> Every value equals the mean."
        in browser.get(f"/labs/basics/questions/1/?choice={choice}").text
    )


def test_refused_code_stays_in_the_form(browser, lab):
    response = browser.post("/labs/basics/submit/", {"source": "no code & more"})
    assert (response.status_code, Job.objects.count()) == (400, 0)
    assert "no code &amp; more</textarea>" in response.text


def test_the_original_file_comes_back_whole(browser, lab):
    content = "\r\n".join(RIGHT).encode("utf-8-sig")
    address = browser.post("/labs/basics/submit/", {"file": ContentFile(content, 'a"b.py')}).url
    response = browser.get(f"{address}file/")
    assert (response.getvalue(), response["Content-Disposition"]) == (content, 'attachment; filename="a\\"b.py"')


def test_a_learners_text_stays_text(admin_client, lab, work):
    tag = "<img src=x onerror=alert(1)>"
    code = f"def spread(x):\n    print('{tag}'); raise ValueError('{tag}')\nspread.a = '{tag}' + 1"
    admin_client.post("/labs/basics/submit/", {"file": ContentFile(code.encode(), f"{tag}.py")})
    work()
    number = Submission.objects.get().pk
    pages = ["/", "/submissions/", *SUBMISSION_PAGES[:2], "/admin/submissions/submission/{}/change/"]
    for page in (admin_client.get(address.format(number)).text for address in pages):
        assert "&lt;img src=x" in page
        assert tag not in page


@pytest.mark.parametrize(
    "text", ["<script>", "[a](javascript:b)", r"$\text{<script>}$", r"$$\bad <script>$$", "```\n<script>"]
)
def test_markdown_lets_no_script_through(text):
    assert "<script" not in markdown(text)
    assert 'href="javascript' not in markdown(text)


@pytest.mark.parametrize(
    "address",
    [
        *("/", "/labs/", "/labs/basics/", "/submissions/", "/api/v1/labs/", "/api/v1/submissions/"),
        *("/admin/submissions/submission/", "/admin/catalog/lab/"),
    ],
)
def test_query_counts_match_at_1_row_and_at_50(admin_client, admin_user, hand_in, address):
    def queries():
        admin_client.get(address)
        with CaptureQueriesContext(connection) as captured:
            assert admin_client.get(address).status_code == 200
        return len(captured)

    hand_in(learner=admin_user)
    at_one = queries()
    for number in range(49):
        hand_in(learner=admin_user, lab=store_lab(LabContent(f"lab-{number}", BASICS.files)))
    assert queries() == at_one


@pytest.mark.parametrize("address", ["/u/a%00/", "/journal/?q=%00", "/admin/accounts/user/?q=%00"])
def test_a_nul_in_an_address_is_refused(admin_client, address):
    assert admin_client.get(address).status_code == 400


def test_the_site_is_healthy_once_it_has_a_lab(client, db):
    assert client.get("/healthz").status_code == 503
    store_lab(BASICS)
    assert client.get("/healthz").status_code == 200


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
