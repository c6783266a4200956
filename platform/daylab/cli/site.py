"""What the commands that use the site's database have in common."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

DEFAULT_PORT = 8000


@contextmanager
def opened_site() -> Iterator[None]:
    """Sets Django up, and turns faults of the set-up into one clear line."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "daylab.settings")
    try:
        django.setup()
        yield
    except (ImproperlyConfigured, OSError) as error:
        raise click.ClickException(str(error)) from None
    except OperationalError as error:
        raise click.ClickException(f"The database does not answer: {error}") from None


def migrate() -> None:
    """Brings the database up to date. Commands that start together take turns."""
    import fcntl

    from django.conf import settings
    from django.core.management import call_command

    with (settings.DATA_FOLDER / "migrating.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # SQLite gives its other files the mode of this one, and the folder may be open to others.
        if settings.DATABASES["default"]["ENGINE"].endswith("sqlite3"):
            os.close(os.open(settings.DATABASES["default"]["NAME"], os.O_CREAT | os.O_RDONLY, 0o600))
        call_command("migrate", verbosity=0, interactive=False)
        call_command("createcachetable", verbosity=0)
