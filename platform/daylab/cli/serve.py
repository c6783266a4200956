"""`daylab serve`: the whole site, as a web server and a worker under one parent."""

import os
import signal
import socket
import subprocess
import sys
import threading
from functools import partial

import click

from daylab import locations
from daylab.cli import engine, site
from daylab.cli.worker import CANNOT_GRADE

_GRACE_SECONDS = 8


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=site.DEFAULT_PORT, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
def serve(port: int, host: str) -> None:
    """Run the site and a worker.

    It first migrates the database and loads the bundled labs.
    """
    engine.require_linux()
    listener = _listen(host, port)
    with site.opened_site():
        from django.conf import settings
        from django.db import connection

        from daylab.accounts.invitations import invite_first_administrator
        from daylab.catalog.loading import load_bundled_labs

        site.migrate()
        load_bundled_labs()
        invitation = invite_first_administrator()
        connection.close()
    address = settings.SITE_URL or f"http://{'[::1]' if ':' in host else '127.0.0.1'}:{listener.getsockname()[1]}"
    click.echo(f"Daylab is at {address}/ and keeps its data in {settings.DATA_FOLDER}. Ctrl-C stops it.")
    if invitation:
        click.echo(f"Create the first administrator with this one-time link:\n\n    {address}{invitation}\n")
    if not settings.SITE_URL and host not in settings.ALLOWED_HOSTS and host != "::1":
        click.echo("To answer under another name than localhost, set DAYLAB_SITE_URL.")
    _supervise({"web server": _web_command(listener), "worker": ["daylab", "worker"]}, listener)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise click.ClickException(f"Cannot listen on {host}:{port}. {cause}. Try another --port or --host.") from None


def _web_command(listener: socket.socket) -> list[str]:
    return [
        *("gunicorn", "daylab.wsgi", "--preload", "--no-control-socket", "--log-level=warning"),
        *(f"--bind=fd://{listener.fileno()}", f"--workers={min(engine.core_count(), 4)}", "--threads=8"),
        "--graceful-timeout=3",
        "--keep-alive=75",  # At the default of 2 s, a client that pauses that long may send into a closing socket.
    ]


def _supervise(commands: dict[str, list[str]], listener: socket.socket) -> None:
    """Starts each command again if it dies, until a signal comes or the worker refuses to grade."""
    stopping = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, lambda *_: stopping.set())
    children = {name: _start(command, listener) for name, command in commands.items()}
    try:
        while not stopping.wait(0.5):
            for name, child in children.items():
                if child.poll() == CANNOT_GRADE:
                    raise click.ClickException("Nothing can be graded here, so Daylab stops. See `daylab doctor`.")
                if child.returncode is not None:
                    click.echo(f"The {name} stopped with code {child.returncode}. Starting it again.", err=True)
                    children[name] = _start(commands[name], listener)
    finally:
        _stop(list(children.values()))


def _start(command: list[str], listener: socket.socket) -> subprocess.Popen[bytes]:
    from graders.sandbox.kernel import die_with_parent

    return subprocess.Popen(
        [sys.executable, "-P", "-m", *command],
        stdin=subprocess.DEVNULL,
        pass_fds=[listener.fileno()] if command[0] == "gunicorn" else [],
        cwd=locations.data_folder(),  # gunicorn would run a settings file that it found in the user's folder.
        env=os.environ | {"DAYLAB_DATA": str(locations.data_folder())},
        start_new_session=True,  # Ctrl-C reaches this process alone, which then stops the others.
        preexec_fn=partial(die_with_parent, os.getpid(), signal.SIGTERM),
    )


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    for child in children:
        try:
            child.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
