from datetime import date, timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from daylab.journal.models import Draft, Entry, Journal, Post, Project
from daylab.submissions.models import Submission

API, JSON = "/api/v1/journal/", "application/json"


def opened(browser, address):
    """What the editor's form would send."""
    form = browser.get(address, follow=True).context["form"]
    return {field.name: "" if field.value() is None else field.value() for field in form}


def test_todays_entry_is_numbered_after_the_latest_and_then_reopens(browser, write):
    write(day=70, last_day=71, round=2)
    fields = opened(browser, "/journal/today/")
    assert (fields["round"], fields["day"], fields["date"]) == (2, 72, timezone.now().date())
    browser.post("/journal/entries/new/", fields | {"body": "    Work\r\n", "tags": "#NumPy #b, Linear algebra"})
    entry = Entry.objects.first()
    assert (entry.last_day, entry.body, entry.tags) == (72, "    Work", ["numpy", "b", "linear-algebra"])
    assert browser.get("/journal/today/").url == f"/journal/entries/{entry.pk}/"


def test_an_edit_from_a_stale_tab_overwrites_nothing_and_loses_nothing(browser, write):
    address = f"/journal/entries/{write(body='First').pk}/"
    stale = opened(browser, address)
    browser.post(address, opened(browser, address) | {"body": "Second"})
    response = browser.post(address, stale | {"body": "Stale"})
    assert (response.status_code, Entry.objects.get().body) == (409, "Second")
    assert "Stale</textarea>" in response.text
    assert "Second</pre>" in response.text


def test_a_draft_comes_back_until_it_is_saved_or_discarded(browser):
    fields = opened(browser, "/journal/entries/new/") | {"body": "**Half**"}
    assert browser.post("/journal/drafts/entry-new/", fields).text == "<p><strong>Half</strong></p>\n"
    assert opened(browser, "/journal/entries/new/")["body"] == "**Half**"
    browser.post("/journal/entries/new/", fields | {"action": "discard"})
    assert opened(browser, "/journal/entries/new/")["body"] == ""
    browser.post("/journal/drafts/entry-new/", fields)
    browser.post("/journal/entries/new/", fields)
    browser.post("/journal/drafts/entry-new/", fields)  # It was on its way already.
    assert (Draft.objects.count(), Entry.objects.count()) == (0, 1)


def test_a_restored_draft_is_as_stale_as_its_tab_was(browser, write):
    entry = write(body="First")
    address = f"/journal/entries/{entry.pk}/"
    browser.post(f"/journal/drafts/entry-{entry.pk}/", opened(browser, address) | {"body": "Old draft"})
    browser.patch(f"{API}entries/{entry.pk}/", {"body": "Second"}, JSON)
    assert browser.post(address, opened(browser, address)).status_code == 409


@pytest.mark.parametrize("bad", [{"last_day": 0}, {"day": ""}, {"tags": "x" * 51}, {"title": "\0"}, {"minutes": -1}])
def test_a_bad_entry_is_refused_with_its_text_intact(browser, bad):
    response = browser.post("/journal/entries/new/", opened(browser, "/journal/entries/new/") | {"body": "Mine"} | bad)
    assert (response.status_code, "Mine</textarea>" in response.text, "field-error" in response.text) == (
        400,
        True,
        True,
    )


def test_a_day_shows_the_labs_first_passed_on_it_and_can_start_from_them(browser, client, write, hand_in, work):
    yesterday = timezone.now() - timedelta(1)
    Submission.objects.filter(pk=hand_in().pk).update(submitted_at=yesterday)
    hand_in()
    work()
    pages = [browser.get(write(date=moment.date()).get_absolute_url()).text for moment in (yesterday, timezone.now())]
    assert ["Verified by Daylab" in page for page in pages] == [True, False]
    assert opened(browser, f"/journal/entries/new/?labs&date={yesterday.date()}")["title"] == "Basics"


def test_a_post_starts_from_days_and_keeps_its_address_once_published(browser, write):
    days = [write(day=day, title=f"T{day}", body=f"B{day}", tags=["a"]).pk for day in (2, 1)]
    address = browser.post("/journal/entries/chosen/", {"entry": days, "action": "post"}).url
    fields = opened(browser, address)
    assert (fields["body"], fields["tags"]) == ("## Day 1: T1\n\nB1\n\n## Day 2: T2\n\nB2", "a")
    write(Post, title="T1")
    assert browser.post(address, fields | {"action": "publish"}).url == "/u/learner/posts/t1-2/"
    post = Post.objects.get(status="published")
    for action in ("unpublish", "publish"):
        edit = f"/journal/posts/{post.pk}/"
        assert (
            browser.post(edit, opened(browser, edit) | {"title": "Other", "action": action}).url
            == "/u/learner/posts/t1-2/"
        )
    assert Post.objects.get(pk=post.pk).published_at == post.published_at


@pytest.mark.parametrize(
    ("query", "count"), [("ÉTÉ 100%", 1), ("été nothing", 0), ("#ml", 1), ("#svm", 1), ("#m", 0), ("_", 0)]
)
def test_search_finds_ones_own_words_in_any_case(browser, write, stranger, query, count):
    write(title="Été", body="100% done #SVM", tags=["ml"])
    write(body="Other")
    write(owner=stranger, title="Été", body="100%", tags=["ml"], visibility="public")
    assert browser.get(f"{API}entries/", {"q": query}).json()["count"] == count
    assert len(browser.get("/journal/", {"q": query}).context["page"]) == count


def test_search_finds_posts_too(browser, write):
    write(Post, title="On attention")
    assert "On attention" in browser.get("/journal/?q=attention").text


def test_entries_and_posts_over_rest(browser):
    first = browser.post(f"{API}entries/", {"title": "A", "body": "B"}, JSON).json()
    assert (first["day"], first["last_day"], first["date"], first["visibility"]) == (1, 1, str(date.today()), "private")
    span = browser.post(f"{API}entries/", {"day": 5, "last_day": 7, "date": None}, JSON).json()
    assert (span["last_day"], span["date"], browser.post(f"{API}entries/", {}, JSON).json()["day"]) == (7, None, 8)
    edit = {"day": 2, "revision": first["revision"]}
    assert [browser.patch(f"{API}entries/{first['id']}/", edit, JSON).status_code for _ in range(2)] == [200, 409]
    assert "last_day" in browser.post(f"{API}entries/", {"day": 5, "last_day": 4}, JSON).json()
    post = browser.post(f"{API}posts/", {"from_entries": [first["id"]], "status": "published"}, JSON).json()
    assert (post["url"], post["body"]) == ("http://testserver/u/learner/posts/a/", "B")
    assert browser.post(f"{API}posts/", {"body": "No title"}, JSON).status_code == 400


def test_shelves_files_and_settings_over_rest(browser):
    assert browser.post(f"{API}projects/", {"title": "A", "demo": "javascript:alert(1)"}).status_code == 400
    assert browser.post(f"{API}projects/", {"title": "A", "demo": "https://example.org"}).status_code == 201
    assert browser.post(f"{API}resources/", {"title": "A", "progress": 101}).status_code == 400
    file = browser.post(f"{API}files/", {"file": ContentFile(b"x", "../My plot.PNG")}).json()
    assert (file["markdown"], browser.get(file["url"]).content) == (f"![my-plot-2d711642.png]({file['path']})", b"x")
    assert browser.patch(f"{API}settings/", {"time_zone": "Mars"}, JSON).status_code == 400
    browser.patch(f"{API}settings/", {"time_zone": "Asia/Tokyo", "weekly_posts": 5}, JSON)
    assert browser.get(f"{API}settings/").json().items() >= {"time_zone": "Asia/Tokyo", "weekly_posts": 5}.items()


@pytest.mark.parametrize(("options", "stored"), [({"dry_run": "true"}, 0), ({}, 1)])
def test_an_import_over_rest_applies_at_once_unless_it_is_a_dry_run(browser, options, stored):
    report = browser.post(f"{API}import/", {"file": ContentFile(b"## Day 1: 5/6/18", "a.md"), **options}).json()
    assert (report["counts"]["new"], list(report["questions"]), Entry.objects.count()) == (1, ["date_order"], stored)
    assert "is empty" in browser.post(f"{API}import/", {"file": ContentFile(b"", "a.md")}).json()["detail"]
    assert browser.post(f"{API}import/", {"file": ContentFile(b"x", "a.md"), "year": "x"}).status_code == 400


def test_only_an_import_may_be_large(browser, client):
    def send(sender, address):
        return sender.post(address, {"file": ContentFile(b"x" * 27 * 2**20, "a.md")}).status_code

    assert [send(browser, address) for address in ("/journal/import/", "/journal/files/new/")] == [302, 413]
    browser.logout()
    assert send(browser, "/journal/import/") == 413


def test_query_counts_match_at_1_entry_and_at_50(browser, learner, write):
    project = Project.objects.create(owner=learner, title="A", visibility="public")
    Journal.objects.create(owner=learner, visibility="public")

    def add(day):
        post = write(Post, status="published", visibility="public")
        return write(day=day, date=date.today() - timedelta(day), project=project, visibility="public"), post

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for address in addresses:
                assert browser.get(address).status_code == 200, address
        return len(captured)

    own = [
        "",
        "?q=a",
        "posts/",
        "projects/",
        "resources/",
        "files/",
        "settings/",
        "import/",
        "entries/new/",
        "projects/new/",
    ]
    addresses = ["/", "/u/learner/", "/u/learner/feed.atom", f"{API}entries/", f"{API}posts/"]
    addresses += [*(f"/journal/{rest}" for rest in own), *(one.get_absolute_url() for one in (*add(1), project))]
    at_one = queries()
    for day in range(2, 51):
        add(day)
    assert queries() == at_one
