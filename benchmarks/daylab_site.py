"""Daylab's side: a real `daylab serve` on a throwaway data folder, driven over HTTP."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

from benchmarks.processes import daylab_environment, run
from benchmarks.timing import Aborted, require_score
from graders.labs.lab import Lab

DAYLAB = Path(sys.executable).with_name("daylab")
_PATIENCE_SECONDS = 600


class Site:
    def __init__(self, url: str, password: str, token: str) -> None:
        self._url, self._password = url, password
        self.api = _new_session()
        self.api.headers["Authorization"] = f"Token {token}"

    def time_submission(self, lab: Lab, ipynb: bytes) -> float:
        """From just before the POST until the stored score is first seen."""
        began = time.perf_counter()
        url = f"{self._url}/api/v1/labs/{lab.slug}/submissions/"
        submission = _checked(self.api.post(url, files={"file": ("work.ipynb", ipynb)})).json()
        while submission["status"] in ("queued", "running") and time.perf_counter() - began < _PATIENCE_SECONDS:
            submission = self.read(f"submissions/{submission['id']}/?wait=20")
        seconds = time.perf_counter() - began
        require_score(submission["score"], lab.settings.max_score, f"Daylab: {submission}")
        return seconds

    def time_page(self, session: requests.Session, path: str) -> float:
        began = time.perf_counter()
        _checked(session.get(self._url + path, allow_redirects=False))
        return time.perf_counter() - began

    def send(self, session: requests.Session, path: str, method: str = "POST", **body: Any) -> requests.Response:
        session.headers["X-CSRFToken"] = session.cookies["csrftoken"]
        return _checked(session.request(method, self._url + path, **body))

    def join(self, name: str) -> requests.Session:
        session, path = _new_session(), "/accounts/signup/"
        _checked(session.get(self._url + path))
        self.send(session, path, data={"username": name, "password1": self._password, "password2": self._password})
        return session

    def read(self, route: str) -> Any:
        return _checked(self.api.get(f"{self._url}/api/v1/{route}")).json()

    def sign_in(self, name: str) -> requests.Session:
        session, url = _new_session(), f"{self._url}/accounts/login/"
        _checked(session.get(url))
        form = {"login": name, "password": self._password, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
        _checked(session.post(url, form))
        return session


@contextmanager
def serving(folder: Path) -> Iterator[Site]:
    folder.mkdir()
    environment, log = daylab_environment(folder / "data") | {"DAYLAB_OPEN_SIGNUP": "true"}, folder / "serve.log"
    access = json.loads(
        run(sys.executable, "-m", "benchmarks.site_setup", folder=folder, environment=environment).output
    )
    with log.open("w") as stream:
        server = subprocess.Popen([DAYLAB, "serve", "--port", "0"], stdout=stream, stderr=stream, env=environment)
    try:
        url = _wait_for(r"Daylab is at (\S+)/ ", log, server)[1]
        _wait_for("Every runtime is warm", log, server)
        yield Site(url, **access)
    finally:
        server.terminate()
        server.wait()


def _wait_for(pattern: str, log: Path, server: subprocess.Popen[bytes]) -> re.Match[str]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := re.search(pattern, text := log.read_text())):
        if server.poll() is not None or "A runtime did not start" in text or time.monotonic() > deadline:
            raise Aborted(f"`daylab serve` did not get ready:\n{log.read_text()}")
        time.sleep(0.2)
    return found


def _new_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # A proxy would be timed too.
    return session


def _checked(response: requests.Response) -> requests.Response:
    if response.status_code not in (200, 201):
        raise Aborted(f"{response.url} answered {response.status_code}: {response.text[:500]}")
    return response
