"""`daylab doctor`: tries each part for real, and says how to mend what fails."""

import shutil
import subprocess
from collections.abc import Callable
from functools import partial

import click

from daylab.cli import engine, site
from graders.runtimes import RUNTIMES


@click.command()
def doctor() -> None:
    """Show which protections, services and GPUs work here."""
    engine.require_linux()
    examinations: dict[str, Callable[[], str]] = {
        "Landlock": _landlock,
        **{f"Sandbox, {runtime}": partial(_sandbox, runtime) for runtime in RUNTIMES},
        "Database": _database,
        "Broker": _broker,
        "GPU": _gpu,
    }
    is_well = True
    for name, examine in examinations.items():
        try:
            mark, finding = click.style("ok     ", fg="green"), examine()
        except click.ClickException as problem:
            mark, finding, is_well = click.style("broken ", fg="red"), problem.message, False
        click.echo(f"{mark} {name:<20} {finding}")
    if not is_well:
        raise SystemExit(1)


def _landlock() -> str:
    from graders.sandbox.confinement import NO_LANDLOCK
    from graders.sandbox.landlock import abi_version

    if not (abi := abi_version()):
        raise click.ClickException(NO_LANDLOCK)
    return f"ABI {abi}; any from 1 up is enough"


def _sandbox(runtime: str) -> str:
    with engine.local_grader() as grader:
        grader.warm(runtime)
    return "a probe under seccomp reached no lab, data, setting, network or other process"


def _database() -> str:
    with site.opened_site():
        from django.conf import settings
        from django.db import connection

        if connection.vendor == "sqlite":
            return f"SQLite, in {settings.DATA_FOLDER}"
        connection.ensure_connection()
        return f"PostgreSQL {connection.get_database_version()[0]}"


def _broker() -> str:
    with site.opened_site():
        from django.conf import settings
        from kombu.exceptions import OperationalError

        from daylab.celery import app

        try:
            with app.connection_for_write() as broker:
                broker.ensure_connection(max_retries=0)
        except OperationalError as error:
            raise click.ClickException(f"{error} Start Redis, or correct or unset REDIS_URL.") from None
        return "Redis" if settings.REDIS_URL else "files in the data folder"


def _gpu() -> str:
    names = []
    if tool := shutil.which("nvidia-smi"):
        answer = subprocess.run([tool, "--query-gpu=name", "--format=csv,noheader"], capture_output=True, text=True)
        names = answer.stdout.splitlines() if answer.returncode == 0 else []
    return f"{', '.join(names) or 'none found'}; labs are graded on the CPU"
