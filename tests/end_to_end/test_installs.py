import os
import shutil
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests

from tests.installs import copy_checkout, install, public_python, run
from tests.live_site import serving
from tests.samples import bundled


@pytest.fixture(scope="module")
def world():
    with tempfile.TemporaryDirectory(prefix="daylab-installs-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        source = copy_checkout(folder / "source")
        (source / ".gitignore").write_text("__pycache__\n")
        run("git", "init", "-q", source)
        run("git", "add", ".", cwd=source)
        run("git", "-c", "user.name=Tests", "-c", "user.email=tests@example.org", "commit", "-qm", "Copy", cwd=source)
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=source)
        python, environment = public_python(folder / "python")
        requirements = {"wheel": list(folder.glob("*.whl")), "git": [f"git+{source.as_uri()}"]}
        bins = {kind: install(python, environment, folder / kind, *requirements[kind]) for kind in requirements}
        bins["checkout"] = install(python, environment, folder / "checkout", "--editable", source)
        # The tests alone, so that nothing can be imported from a checkout beside them.
        shutil.copytree(source / "tests", folder / "suite/tests")
        shutil.copy(source / "pyproject.toml", folder / "suite")
        yield SimpleNamespace(folder=folder, bins=bins, environment=environment)


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_copy_serves_and_grades(world, tmp_path, kind):
    with serving(tmp_path, world.bins[kind] / "daylab", **world.environment) as site:
        graded = site.add_user("learner").grade("linear-regression", bundled("linear-regression").solution_ipynb())
        assert graded["score"] == 10
        for path in ("accounts/login/", "static/daylab.css", "static/fonts/STIXTwoMath-Regular.ttf"):
            assert requests.get(f"{site.url}/{path}", timeout=30).status_code == 200


# With the main run (checkout, this user, all of Landlock), these meet every pair of conditions.
@pytest.mark.parametrize(
    ("kind", "user", "abi"), [("wheel", "root", 1), ("wheel", "ordinary", 99), ("checkout", "ordinary", 1)]
)
def test_no_trick_works_in_other_conditions(world, kind, user, abi):
    is_root = os.geteuid() == 0
    if user == "root" and not is_root:
        pytest.skip("Run the tests as root to try this.")
    with tempfile.TemporaryDirectory(dir=world.folder) as home:
        switch = {"user": 65534, "group": 65534, "extra_groups": []} if is_root and user == "ordinary" else {}
        os.chown(home, switch.get("user", -1), switch.get("group", -1))
        environment = {"PATH": os.defpath, "HOME": home, "TMPDIR": home, **world.environment}
        command = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/tricks", f"--landlock-abi={abi}"]
        report = run(world.bins[kind] / "python", *command, cwd=world.folder / "suite", env=environment, **switch)
    assert " passed" in report
    assert "skipped" not in report
