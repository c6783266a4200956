"""Where Daylab's files are. Imports no Django, so that every command can use it."""

import os
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the content inside the package; a checkout keeps it at the top.
_CONTENT = PACKAGE if (PACKAGE / "labs").is_dir() else PACKAGE.parents[1]
LABS = _CONTENT / "labs"
STATIC = _CONTENT / "static"
TEMPLATES = _CONTENT / "templates"


def data_folder() -> Path:
    return Path(os.environ.get("DAYLAB_DATA") or user_data_path("daylab")).expanduser().resolve()


def bundled_lab_folders() -> list[Path]:
    return sorted(settings.parent for settings in LABS.glob("*/lab.toml"))


def protected_paths() -> list[Path]:
    """What no sandbox may read: the labs, the data folder and the settings."""
    return [LABS, data_folder(), PACKAGE]
