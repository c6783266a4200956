import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from daylab.cli import main
from tests.live_site import DAYLAB
from tests.real_notebooks import FULL_MARKS, SPREAD_FAILS
from tests.samples import BASICS_FOLDER
from tests.services import free_port


def daylab(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def installed(tmp_path):
    def installed(*arguments, **environment):
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        environment |= {"DAYLAB_DATA": str(tmp_path / "data")}
        return subprocess.run([DAYLAB, *arguments], env=inherited | environment, capture_output=True, text=True)

    return installed


def test_labs_are_listed():
    listed = {lab["slug"]: lab for lab in json.loads(daylab("lab", "list", "--json").stdout)}
    assert listed["random-forest"] == {
        "slug": "random-forest",
        "title": "Random forests",
        "track": "Trees",
        "days": [37],
        "runtime": "sklearn",
    }
    assert "keras-digits" in daylab("lab", "list").stdout


def test_exported_notebooks_are_graded_and_changed_ones_are_not_overwritten(tmp_path):
    assert daylab("lab", "export", BASICS_FOLDER, tmp_path).exit_code == 0
    done = daylab("grade", BASICS_FOLDER, tmp_path / "solution.ipynb", tmp_path / "starter.ipynb")
    assert (done.exit_code, "solution.ipynb: 4 / 4" in done.stdout, done.stdout.count("Not attempted")) == (0, True, 3)
    (tmp_path / "starter.ipynb").write_text("my work")
    assert "may hold your work" in daylab("lab", "export", BASICS_FOLDER, tmp_path).stderr
    assert (tmp_path / "starter.ipynb").read_text() == "my work"


def test_every_kind_of_real_notebook_is_graded_in_the_order_given_past_bad_files(tmp_path):
    contents = [b"%PDF", *FULL_MARKS.values(), *(content for content, _, _ in SPREAD_FAILS.values())]
    files = [tmp_path / f"{number}.ipynb" for number in range(len(contents))]
    for file, content in zip(files, contents, strict=True):
        file.write_bytes(content)
    done = daylab("grade", BASICS_FOLDER, *files, tmp_path / "gone.py", "--json")
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    assert [report["file"] for report in reports[:-1]] == list(map(str, files))
    assert [report["score"] for report in reports] == [None, *[4] * len(FULL_MARKS), *[2] * len(SPREAD_FAILS), None]
    assert ("a PDF" in reports[0]["error"], "No such file" in reports[-1]["error"], done.exit_code) == (True, True, 1)
    assert reports[1].keys() == {"file", "score", "max_score", "exercises", "notes", "seconds"}


def test_an_unknown_lab_is_named():
    assert "nothing is neither a folder nor a bundled lab" in daylab("grade", "nothing", "a.py").stderr


def test_lab_check_says_whether_a_lab_is_sound(tmp_path):
    assert daylab("lab", "check", BASICS_FOLDER, "--seeds", 1).stdout == "basics: 9 gradings, no problems\n"
    assert "it has no lab.toml" in daylab("lab", "check", tmp_path).stderr


@pytest.mark.parametrize("platform", ["darwin", "win32"])
@pytest.mark.parametrize("command", ["doctor", "serve", "worker"])
def test_other_systems_are_pointed_to_compose_or_wsl(monkeypatch, platform, command):
    monkeypatch.setattr(sys, "platform", platform)
    done = daylab(command)
    assert (done.exit_code, "WSL 2" in done.stderr, "docker compose up" in done.stderr) == (1, True, True)


def test_the_commands_load_without_django_or_the_sandbox():
    code = (
        "import sys\nfrom daylab.cli import main\nmain(['--help'], standalone_mode=False)\n"
        "assert not {'django', 'numpy', 'graders.sandbox'} & sys.modules.keys()"
    )
    assert "doctor" in subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout


def test_the_engine_imports_neither_django_nor_daylab():
    code = "import sys, graders.labs.proof, graders.judge.process, graders.learner.process; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    assert {"django", "daylab"}.isdisjoint(modules)


def test_doctor_tells_what_works_and_how_to_mend_the_rest(installed):
    done = installed("doctor", REDIS_URL=f"redis://127.0.0.1:{free_port()}")
    marks = {line[8:28].strip(): line.split()[0] for line in done.stdout.splitlines()}
    assert (marks.pop("Broker"), set(marks.values()), done.returncode) == ("broken", {"ok"}, 1)
    assert "Sandbox, tensorflow" in marks
    assert "Start Redis" in done.stdout


def test_a_user_is_added_once_and_can_be_given_a_new_link(installed):
    assert "/join/" in installed("user", "add", "learner", "--instructor").stdout
    assert "taken" in installed("user", "add", "Learner").stderr
    assert "/join/" in installed("user", "reset", "learner").stdout


def test_a_bad_setting_is_named(installed):
    assert installed("user", "add", "a", DAYLAB_OPEN_SIGNUP="maybe").stderr.startswith("Error: DAYLAB_OPEN_SIGNUP must")
