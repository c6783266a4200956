"""Throwaway servers for the tests. A missing one is a skip that says how to get it, or in CI a failure."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
import redis


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def find_program(names, debian_package, also_in=()):
    path = os.pathsep.join([*map(str, also_in), os.environ.get("PATH", "")])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found or unavailable(f"{names[0]} is not installed. To get it: sudo apt-get install {debian_package}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(attempt, what, seconds=60, ignoring=()):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := attempt():
                return value
        except ignoring:
            pass
        time.sleep(0.05)
    raise TimeoutError(f"Waited {seconds} s for {what}")


@contextmanager
def running(command, stop_signal=signal.SIGTERM, **options):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.send_signal(stop_signal)
        process.wait(30)


@contextmanager
def redis_server():
    program, port = find_program(["redis-server"], "redis-server"), free_port()
    with running([program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]):
        url = f"redis://127.0.0.1:{port}/0"
        with redis.Redis.from_url(url) as client:
            wait_for(client.ping, "Redis", ignoring=redis.ConnectionError)
        yield url


@contextmanager
def postgresql_server():
    debian_folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, port = Path(find_program(["initdb"], "postgresql", debian_folders)).resolve(), free_port()
    with tempfile.TemporaryDirectory(prefix="daylab-postgresql-") as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        setup = [initdb, "-D", folder, "-U", "daylab", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run(setup, check=True, capture_output=True, **options)
        command = [initdb.with_name("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        with running(command, signal.SIGINT, **options):
            url = f"postgres://daylab@127.0.0.1:{port}/postgres"
            wait_for(lambda: psycopg.connect(url), "PostgreSQL", ignoring=psycopg.OperationalError).close()
            yield url
