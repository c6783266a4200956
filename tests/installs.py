"""Daylab installed outside the checkout, where any user can read it. Its dependencies are borrowed, not fetched."""

import os
import shutil
import stat
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.samples import ROOT


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
    return done.stdout


def link_tree(source, target, *ignored):
    def link(source, target):
        try:
            os.link(source, target)
        except OSError:
            shutil.copy2(source, target)

    ignore = shutil.ignore_patterns(*ignored)
    shutil.copytree(source, target, symlinks=True, ignore=ignore, copy_function=link, dirs_exist_ok=True)


def copy_checkout(target):
    link_tree(ROOT, target, ".*", "__pycache__", "dist")
    return target


def public_python(folder):
    """This interpreter or, if it lies in a private home, a copy. Also gives the environment that it needs."""
    python, prefix = Path(sys._base_executable).resolve(), Path(sys.base_prefix).resolve()
    if all(parent.stat().st_mode & stat.S_IXOTH for parent in python.parents):
        return python, {}
    link_tree(prefix, folder, "site-packages", "test", "include", "share")
    return folder / python.relative_to(prefix), {"LD_LIBRARY_PATH": str(folder / "lib")}


def install(python, environment, folder, *requirement):
    """Makes a virtual environment, and gives its `bin` folder."""
    run(python, "-m", "venv", "--without-pip", folder, env=os.environ | environment)
    packages = next(folder.glob("lib/python*/site-packages"))
    link_tree(sysconfig.get_path("purelib"), packages, "*daylab*", "include", "mypy*", "*mypyc*", "*-stubs")
    pip = [folder / "bin/python", "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]
    run(*pip, *requirement, env=os.environ | environment)
    return folder / "bin"
