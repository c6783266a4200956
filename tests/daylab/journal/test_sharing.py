import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from django.apps import apps
from django.test import Client

from daylab.accounts.models import User
from daylab.courses.models import Course, Membership
from daylab.journal import attachments, prose
from daylab.journal.models import Entry, Journal, Post, Project, Resource
from daylab.journal.notebook_display import render_notebook
from tests.samples import ipynb


@pytest.fixture
def readers(learner, stranger, admin_user):
    classmate, course = User.objects.create_user("classmate"), Course.objects.create(slug="a")
    for user in (learner, classmate):
        Membership.objects.create(course=course, user=user)
    Membership.objects.create(course=Course.objects.create(slug="b"), user=stranger)
    clients = {name: Client() for name in ("learner", "classmate", "stranger", "admin", "anonymous")}
    for user in User.objects.all():
        clients[user.username].force_login(user)
    return lambda address: {name for name, client in clients.items() if client.get(address).status_code in (200, 302)}


@pytest.mark.parametrize(
    ("visibility", "audience"),
    [
        ("private", {"learner"}),
        ("course", {"learner", "classmate"}),
        ("public", {"learner", "classmate", "stranger", "admin", "anonymous"}),
    ],
)
def test_each_part_and_its_files_reach_their_audience_alone(readers, learner, write, visibility, audience):
    for path in ("a.png", "b.ipynb", "A.png", "a.pn"):
        attachments.store(learner, path, ipynb("x = 1"))
    items = [
        write(body="![](a.png)", visibility=visibility),
        write(Post, body="[b](b.ipynb)", status="published", visibility=visibility),
        Project.objects.create(owner=learner, title="A", visibility=visibility),
        Journal.objects.create(owner=learner, visibility=visibility),
    ]
    others = [f"/u/learner/{rest}" for rest in ("files/a.png", "files/b.ipynb", "notebooks/b.ipynb", "days/1/1/")]
    for address in [*(item.get_absolute_url() for item in items), *others]:
        assert readers(address) == audience, address
    assert readers("/u/learner/files/A.png") == readers("/u/learner/files/a.pn") == {"learner"}
    assert bool(readers("/u/learner/feed.atom")) == (visibility == "public")


def test_a_draft_and_its_files_are_private_whatever_its_audience(readers, learner, write):
    attachments.store(learner, "a.png", b"x")
    post = write(Post, body="![](a.png)", visibility="public")
    assert readers(post.get_absolute_url()) == readers("/u/learner/files/a.png") == {"learner"}


def test_naming_anothers_path_shares_nothing_of_theirs(readers, learner, stranger, write):
    attachments.store(learner, "a.png", b"x")
    write(owner=stranger, body="![](a.png) ![](/u/learner/files/a.png)", visibility="public")
    assert readers("/u/learner/files/a.png") == {"learner"}


def test_nothing_private_shows_beside_what_is_public(client, admin_client, learner, write):
    Journal.objects.create(owner=learner, visibility="public", introduction="SECRET")
    project = Project.objects.create(owner=learner, title="SECRET")
    Resource.objects.create(owner=learner, title="SECRET")
    for day in (1, 3):
        write(day=day, title="SECRET")
    entry = write(day=2, title="Open", visibility="public", project=project)
    write(Post, title="SECRET", visibility="public")
    write(Post, title="SECRET", status="published")
    for address in ("/u/learner/", "/u/learner/feed.atom", entry.get_absolute_url()):
        assert "SECRET" not in client.get(address).text
    for model in ("entry", "post", "project", "resource"):
        assert "SECRET" not in admin_client.get(f"/admin/journal/{model}/").text
    admin_client.post("/admin/journal/entry/", {"action": "make_private", "_selected_action": [entry.pk]})
    assert client.get(entry.get_absolute_url()).status_code == 404


def test_nobody_changes_anothers_journal(client, stranger, learner, write):
    items = {"entries": write(visibility="public"), "posts": write(Post, visibility="public", status="published")}
    items |= {"projects": Project.objects.create(owner=learner), "resources": Resource.objects.create(owner=learner)}
    items["files"] = attachments.store(learner, "a", b"x")
    client.force_login(stranger)
    for kind, item in items.items():
        assert client.post(f"/journal/{kind}/{item.pk}/").status_code == 404
        assert client.post(f"/journal/{kind}/{item.pk}/delete/").status_code == 404
        assert client.delete(f"/api/v1/journal/{kind}/{item.pk}/").status_code == 404
    client.post("/journal/entries/chosen/", {"entry": items["entries"].pk, "visibility": "private"})
    assert Entry.objects.get().visibility == "public"
    assert client.post("/api/v1/journal/entries/", {"project": items["projects"].pk}).status_code == 400
    assert client.post("/api/v1/journal/posts/", {"from_entries": items["entries"].pk}).status_code == 400


def test_a_public_post_has_previews_share_links_and_a_feed(client, learner, write):
    Journal.objects.create(owner=learner, visibility="public")
    attachments.store(learner, "a.png", b"x")
    post = write(Post, title='A & "B" \x01', body="Some **words**. ![](a.png)", status="published", visibility="public")
    page = client.get(post.get_absolute_url()).text
    assert '<meta property="og:description" content="Some words.">' in page
    assert '<meta property="og:image" content="http://testserver/u/learner/files/a.png">' in page
    assert "linkedin.com/sharing/share-offsite/?url=http%3A%2F%2Ftestserver%2Fu%2Flearner%2Fposts%2Fa-b%2F" in page
    assert "x.com/intent/post?text=A+%26" in page
    entry = ElementTree.fromstring(client.get("/u/learner/feed.atom").content).find("{*}entry")
    assert entry.findtext("{*}title").startswith('A & "B"')
    assert 'src="http://testserver/u/learner/files/a.png"' in entry.findtext("{*}summary")


SCRIPTS = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "[a](javascript:alert(1))",
    '<a href=" java\tscript:alert(1)">a</a>',
    "<svg onload=alert(1)><script>alert(1)</script></svg>",
    '<iframe srcdoc="<script>alert(1)</script>"></iframe>',
    "<math><mtext><table><mglyph><style><img src=x onerror=alert(1)>",
    '<math href="javascript:alert(1)"><mi>x</mi></math>',
    r"$\text{<img src=x onerror=alert(1)>}$",
    '<p hx-get="/accounts/" hx-trigger="load" style="position:fixed" class="button" id="editor">a</p>',
    '<form action="/"><button>a</button></form>',
]


def markup_in(html):
    """Each tag's name, and each of its attributes as `name=value`."""
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend([tag, *(f"{a}={b}" for a, b in attributes)])
    parser.feed(html)
    return found


def active_in(html):
    active = r"(script|svg|iframe|style|form)$|(on\w+|hx-\w+|id|style)=|\w+=\s*java|class=button"
    return [item for item in markup_in(html) if re.match(active, item)]


@pytest.mark.parametrize("script", SCRIPTS)
def test_no_script_survives_in_markdown_or_a_notebook(script):
    outputs = [{"data": {kind: script}} for kind in ("text/html", "text/plain", "image/svg+xml", "image/png")]
    cells = [{"cell_type": "code", "source": script, "outputs": [*outputs, {"text": script}]}, {"source": script}]
    notebook = render_notebook(json.dumps({"cells": cells}).encode(), "a")
    assert active_in(prose.render(script, "a")) == active_in(notebook) == []
    assert active_in(script) or script.startswith("[")  # Unsanitised, it would be noticed.
    assert notebook.count('<img src="data:image/') == 2


@pytest.mark.parametrize(
    ("markdown", "is_shown"), [("<div>" * 2000, False), ("<div></div><br>" * 2000, True)], ids="ab"
)
def test_html_that_is_nested_absurdly_is_refused(markdown, is_shown):
    assert ("<div>" in prose.render(markdown, "a")) == is_shown


def test_a_file_is_never_served_as_a_page(browser, learner):
    for path in ("a.svg", "a.html"):
        attachments.store(learner, path, b"<script>alert(1)</script>")
    svg, html = (browser.get(f"/u/learner/files/a.{suffix}") for suffix in ("svg", "html"))
    assert "sandbox" in svg["Content-Security-Policy"].split("; ")
    assert (html["Content-Type"], html["Content-Disposition"][:10]) == ("application/octet-stream", "attachment")


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("$$\\frac{a}{b}$$", "<mfrac><mi>a</mi><mi>b</mi></mfrac>"),
        ("It costs $5 and $6.", "It costs $5 and $6."),
        ("| a |\n|--:|\n| 1 |", '<td style="text-align:right">1</td>'),
        ("```python\nimport a\n```", '<span class="kn">import</span>'),
        ("> [!WARNING]\n> Mind", "markdown-alert-warning"),
        ("[!note]\nMind", "markdown-alert-note"),
        ("- [x] Done", 'type="checkbox"'),
        ("A[^1]\n\n[^1]: B", '<li id="fn1">'),
        ("#100DaysOfML", "<p>#100DaysOfML</p>"),
        (
            '<p align="center"><img src="a/b c.png" width="9"></p>',
            '<p align="center"><img src="/u/me/files/a/b%20c.png" width="9">',
        ),
        ("![](https://github.com/a/b/blob/main/c.png)", 'src="https://raw.githubusercontent.com/a/b/main/c.png"'),
        ("[a](#day-12-trees)", 'href="/u/me/days/1/12/"'),
        ("[a](a.ipynb)", 'href="/u/me/notebooks/a.ipynb"'),
    ],
)
def test_markdown_shows_as_on_github(markdown, html):
    assert html in prose.render(markdown, "me")


def test_a_learner_can_delete_their_account_and_all_its_data(browser, learner, bring, write, hand_in, work, stranger):
    bring({"README.md": "## Day 1: Project @ A\n![](a.png)", "a.png": "x"})
    write(Post)
    hand_in()
    work()
    browser.post("/journal/drafts/entry-new/", {"tab": "a" * 32, "body": "x"})
    assert "not your password" in browser.post("/accounts/delete/", {"password": "wrong"}).text
    browser.post("/accounts/delete/", {"password": "a long phrase"})
    models = [model for app in ("journal", "submissions") for model in apps.get_app_config(app).get_models()]
    assert [model for model in models if model.objects.exists()] == []
    assert list(User.objects.all()) == [stranger]
