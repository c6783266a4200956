"""Daylab's own settings, with a data folder that is thrown away."""

import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="daylab-tests-")
for _name in [name for name in os.environ if name.startswith("DAYLAB_") or name in ("DATABASE_URL", "REDIS_URL")]:
    del os.environ[_name]
os.environ["DAYLAB_DATA"] = _data.name

from daylab.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
