import io
import subprocess
import zipfile
from datetime import date

import pytest
from django.core.files.base import ContentFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from daylab.accounts.models import User
from daylab.journal import attachments, writing
from daylab.journal.clock import Clock
from daylab.journal.logs import archive
from daylab.journal.logs.exporting import write_zip
from daylab.journal.logs.records import PROFILE_FIELDS, UnreadableLog, facts_of
from daylab.journal.models import Attachment, Entry, Journal, Post, Project, Resource
from daylab.journal_folder import FolderConflict, unpack_export
from tests.samples import zipped

LOG = "Intro\n\n## Day 1: Vectors\nDot products, and what they measure.\n\n## Day 2: Matrices\nRows times columns.\n"


def bodies(owner=None):
    return [entry.body for entry in Entry.objects.order_by("day", "id") if owner in (None, entry.owner)]


def exported(owner, **options):
    buffer = io.BytesIO()
    write_zip(owner, buffer, **options)
    return buffer.getvalue()


def files_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def everything(owner):
    journal, setting = Journal.of(owner), Clock(owner).setting
    texts = [one for model in (Entry, Post) for one in model.objects.filter(owner=owner)]
    return {
        "texts": [(facts_of(one), one.title, one.body, str(getattr(one, "project", ""))) for one in texts],
        "shelves": [facts_of(one) for model in (Project, Resource) for one in model.objects.filter(owner=owner)],
        "files": {file.path: file.read() for file in Attachment.objects.filter(owner=owner)},
        "journal": [getattr(journal, name) for name in (*PROFILE_FIELDS, "introduction", "footer")],
        "clock": (setting.time_zone, setting.day_starts_at),
    }


@pytest.mark.parametrize(
    "content", [LOG.encode("utf-8-sig"), LOG.replace("\n", "\r\n").encode(), {"repo-main/README.md": LOG}]
)
def test_importing_again_in_any_form_adds_nothing(bring, learner, content):
    assert bring(LOG).counts["new"] == 2
    before = everything(learner)
    assert bring(content).counts == {"new": 0, "unchanged": 2, "updated": 0, "kept": 0}
    assert everything(learner) == before
    assert {entry.visibility for entry in Entry.objects.all()} == {"private"}


def test_a_dry_run_stores_nothing(bring, learner):
    before = everything(learner)
    report = bring({"README.md": LOG + "![](a.png)\n## Day 3: Project @ A", "a.png": "x"}, dry_run=True)
    assert (report.counts["new"], report.files, report.projects, everything(learner)) == (3, 1, 1, before)


def test_edits_on_either_side_are_kept(bring):
    bring(LOG)
    entry = Entry.objects.get(day=1)
    entry.title, entry.body, entry.day = "Mine", "Rewritten here.", 0
    writing.save(entry)
    report = bring(LOG + "And transposes.\n## Day 3\nNew.")
    assert report.counts == {"new": 1, "unchanged": 0, "updated": 1, "kept": 1}
    assert bodies() == ["Rewritten here.", "Rows times columns.\nAnd transposes.", "New."]


def test_a_change_on_both_sides_keeps_ours_and_says_so(bring):
    bring(LOG)
    entry = Entry.objects.get(day=2)
    entry.body += " Here."
    writing.save(entry)
    assert "changed both in the file and here" in bring(LOG + "There.").doubts[0]
    assert bodies()[1] == "Rows times columns. Here."


def test_another_log_with_the_same_numbers_replaces_nothing(bring):
    bring({"README.md": LOG + "![](a.png)", "a.png": "first"})
    bring({"README.md": "Other\n## Day 1: Rust\nBorrowing. ![](a.png)\n## Day 2\nTraits.", "a.png": "second"})
    assert len(bodies()) == 4
    shown = {
        entry.title: Attachment.objects.get(path=entry.file_paths).read()
        for entry in Entry.objects.exclude(file_paths="")
    }
    assert shown == {"Matrices": b"first", "Rust": b"second"}
    assert Journal.objects.get().introduction == "Intro\n\nOther"


def test_an_answer_given_later_dates_the_entries(bring):
    text = "## Day 1: 5/6/18\nWork."
    assert "date_order" in bring(text).questions
    assert bring(text, date_order="month_first").counts["updated"] == 1
    assert bring(text).counts["new"] == 0
    assert Entry.objects.get().date == date(2018, 5, 6)


def test_a_repository_brings_its_pictures_and_notebooks_and_only_warns_of_bad_ones(bring):
    log = r"""## Day 1
<p align="center"><img src="./Images/A.PNG" width="50"></p>
![](images\b c.png) ![](https://github.com/me/log/blob/main/images/d.png?raw=true)
![](gone.png) ![](empty.png) ![](https://github.com/other/repo/blob/main/x.png)
## Day 13
"""
    names = ["images/a.png", "images/b c.png", "images/d.png", "code/day13_trees.ipynb", "day130.ipynb", "data.csv"]
    report = bring({f"log-main/{name}": "x" for name in names} | {"log-main/README.md": log, "log-main/empty.png": ""})
    assert list(Attachment.objects.values_list("path", flat=True)) == sorted(names[:4])
    assert [entry.file_paths.split("\n")[:3] for entry in Entry.objects.order_by("day")] == [names[:3], names[3:4]]
    assert report.warnings == [
        "Day 1 points to gone.png, which is not in the upload.",
        "empty.png is empty, so it is left out.",
        "The log does not use 2 of the zip's files, so they are left out.",
    ]


def test_the_file_with_most_entries_is_the_log_unless_another_is_chosen(bring):
    files = {"README.md": "About", "docs/log.md": LOG + "![](../a.png)", "a.png": "x", "r2.md": "## R2D1"}
    report = bring(files)
    assert (report.log, report.other_logs, bodies()[1][-10:]) == ("docs/log.md", ["r2.md"], "![](a.png)")
    assert bring(files, log="r2.md").counts["new"] == 1


UNREADABLE = {
    "is empty": b" \n",
    "is a PDF": b"%PDF-1.7",
    "is a web page": b"<!DOCTYPE html><h2>Day 1</h2>",
    "not UTF-8": LOG.encode("utf-16"),
    "is not text": b"Day 1\0",
    "damaged or was cut short": zipped({"README.md": LOG})[:-30],
    "no Markdown or text file": {"a.png": "x"},
    "more than 10,000 files": {f"{number}.md": "" for number in range(10_001)},
    "over 10 MB": {"README.md": " " * (10 * 2**20 + 1)},
    "more than 10,000 entries": "## Day 1\n" * 10_001,
    "over 300,000 characters": {"README.md": LOG + "![](a.png)\n## Day 3\n" + "x" * 300_001, "a.png": "x"},
    "comment is damaged": "<!-- daylab:entry {oops} -->\n",
    "comment cannot be read": '<!-- daylab:entry {"day": "x"} -->\n',
    "`daylab:journal` comment cannot be read": {
        "README.md": '<!-- daylab:journal {"format": 1, "weekly_posts": 99} -->\n',
        "attachments/a.png": "x",
    },
    "newer release": '<!-- daylab:journal {"format": 2} -->\n',
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_log_names_its_cause_and_imports_nothing(bring, learner, cause):
    before = everything(learner)
    with pytest.raises(UnreadableLog, match=cause):
        bring(UNREADABLE[cause])
    assert everything(learner) == before


def test_an_archive_cannot_reach_outside_or_grow_without_bound(bring, monkeypatch):
    names = ["../up.png", "/root.png", ".git/config", "big.png"]
    files = dict.fromkeys(names, "x") | {
        "big.png": bytes(26 * 2**20),
        "README.md": LOG + "".join(f"![]({n})" for n in names),
    }
    assert "big.png is over 25 MB, so it is left out." in bring(files).warnings
    assert not Attachment.objects.exists()
    monkeypatch.setattr(archive, "_MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(UnreadableLog, match="unpacks to more"):
        bring(files)


@pytest.fixture
def full_journal(learner, write):
    picture, _ = (
        attachments.attach(owner=learner, upload=ContentFile(name.encode(), name)) for name in ("a b.png", "unused.txt")
    )
    shown = attachments.markdown_for(picture.path)
    project = Project.objects.create(owner=learner, title="A | B", repository="https://example.org/a", status="done")
    Project.objects.create(owner=learner, title="Later", description="Line\n--> two")
    Resource.objects.create(owner=learner, title="A [book]", kind="book", progress=30, visibility="public")
    Journal(owner=learner, name="N", weekly_posts=5, introduction="# Mine\n## Day 9 is far", footer="Bye").save()
    Clock(learner).change("Asia/Kathmandu", 4)
    write(title="Day 5: <b> & #", body="## Day 7\n<!-- daylab:end -->\n```", tags=["a"], minutes=9, project=project)
    write(day=2, last_day=4, round=2, date=date(2020, 1, 2), body=f"    code\n{shown}", visibility="public")
    write(Post, title="Out 日本", body=f"{shown} [up](../x.md)", status="published", visibility="public", tags=["t"])
    write(Post, title="Secret plan", body="Unfinished")


def test_importing_an_export_gives_the_same_journal_back(full_journal, learner, stranger, bring):
    before = everything(learner)
    bring(exported(learner), owner=stranger)
    assert everything(stranger) == before
    assert bring(exported(learner)).counts["unchanged"] == 4
    assert everything(learner) == before
    assert files_of(exported(stranger))["README.md"] == files_of(exported(learner))["README.md"]


texts = st.lists(
    st.sampled_from(["<!-- daylab:end -->", "\\", "\n", "## Day 2", "![](../a)", "```"]) | st.text(max_size=4)
).map("".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(title=texts, body=texts)
def test_any_text_survives_the_round_trip(bring, write, title, body):
    source, target = (User.objects.create(username=f"{name}{User.objects.count()}") for name in "ab")
    title, body = title.replace("\0", "")[:200], body.replace("\0", "")
    write(owner=source, title=title, body=body)
    write(Post, owner=source, title=f"A {title}", body=body)
    bring(exported(source), owner=target)
    assert everything(target) == everything(source)


def test_what_is_edited_or_added_on_github_comes_back(learner, bring):
    bring(LOG)
    files = files_of(exported(learner))
    files["README.md"] = files["README.md"].replace(b"times", b"by") + b"## Day 3: By hand\nMore."
    assert bring(files).counts == {"new": 1, "unchanged": 1, "updated": 1, "kept": 0}
    assert bodies()[1:] == ["Rows by columns.", "More."]


def test_an_old_export_undoes_no_later_edit(learner, bring, write):
    entry = write(body="First")
    old = exported(learner)
    entry.body = "Second"
    writing.save(entry)
    assert (bring(old).counts["kept"], bodies()) == (1, ["Second"])


def test_a_public_export_holds_nothing_private(full_journal, learner):
    files = files_of(exported(learner, public_only=True))
    assert sorted(name.split("-")[0] for name in files) == [".daylab", "README.md", "attachments/a", "posts/out"]
    assert not any(word in files["README.md"] for word in (b"Day 5", b"Later", b"Secret", b"Mine", b"Kathmandu"))


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Tests", "-c", "user.email=tests@example.org", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_a_checkout_is_updated_in_place_and_loses_nothing(full_journal, learner, tmp_path):
    def export():
        return unpack_export(io.BytesIO(exported(learner)), tmp_path)

    git(tmp_path, "init")
    (tmp_path / "train.py").write_text("mine")
    (tmp_path / "README.md").write_text("By hand")
    with pytest.raises(FolderConflict, match=r"README\.md would be replaced"):
        export()
    assert sorted(path.name for path in tmp_path.iterdir()) == [".git", "README.md", "train.py"]
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Start")
    export()
    git(tmp_path, "add", ".")
    assert "secret" not in git(tmp_path, "diff", "--cached").lower()
    assert "![a-b-" in (tmp_path / "posts/out-日本.md").read_text()
    assert export().changed == 0
    Post.objects.filter(status="published").delete()
    assert (export().removed, (tmp_path / "train.py").read_text()) == (["posts/out-日本.md"], "mine")


def test_an_export_never_removes_the_learners_own_file_nor_a_day_added_by_hand(learner, bring, tmp_path):
    files = {"README.md": LOG + "![](a.png)", "a.png": "x"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    bring(files)
    for public_only in (False, True):
        unpack_export(io.BytesIO(exported(learner, public_only=public_only)), tmp_path)
    assert (tmp_path / "a.png").exists()
    with (tmp_path / "README.md").open("a") as readme:
        readme.write("## Day 3\nBy hand.")
    for command in (["init"], ["add", "."], ["commit", "-m", "Day 3"]):
        git(tmp_path, *command)
    with pytest.raises(FolderConflict, match="Import the folder first"):
        unpack_export(io.BytesIO(exported(learner)), tmp_path)
    bring((tmp_path / "README.md").read_bytes())
    assert unpack_export(io.BytesIO(exported(learner)), tmp_path).changed == 1


def test_a_renumbered_heading_is_taken_and_a_day_typed_inside_an_entry_is_flagged(learner, bring):
    bring(LOG)
    readme = files_of(exported(learner))["README.md"]
    report = bring(readme.replace(b"## Day 2:", b"## Day 5:").replace(b"columns.", b"columns.\n## Day 6\nMore"))
    assert (Entry.objects.first().day, "Day 5 holds a heading for day 6" in report.doubts[0]) == (5, True)


def test_a_logs_own_contents_links_still_work_in_its_export(learner, bring):
    bring("[One](#day-1---vectors)\n" + LOG)
    assert b'<a id="day-1---vectors"></a>' in files_of(exported(learner))["README.md"]


def test_an_export_follows_no_link_out_of_its_folder(full_journal, learner, tmp_path):
    for name in ("inside", "outside"):
        (tmp_path / name).mkdir()
    (tmp_path / "inside/posts").symlink_to(tmp_path / "outside")
    with pytest.raises(FolderConflict, match="outside the folder"):
        unpack_export(io.BytesIO(exported(learner)), tmp_path / "inside")
    assert list((tmp_path / "outside").iterdir()) == []
