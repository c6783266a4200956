"""A real `daylab serve`, driven from outside."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import requests

from tests.services import wait_for

DAYLAB = Path(sys.executable).with_name("daylab")


class Site:
    def __init__(self, folder, program, environment):
        self.folder, self.program = folder, program
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | {"DAYLAB_DATA": str(folder / "data")} | environment
        with (folder / "serve.log").open("w") as log:
            self.process = subprocess.Popen(
                [program, "serve", "--port", "0"], stdout=log, stderr=log, env=self.environment, cwd=folder
            )

    @property
    def log(self):
        return (self.folder / "serve.log").read_text()

    def wait_for_log(self, pattern):
        def look():
            assert self.process.poll() is None, self.log
            return re.search(pattern, self.log)

        return wait_for(look, pattern, seconds=180)

    def wait_until_ready(self):
        self.url = self.wait_for_log(r"Daylab is at (\S+)/ ")[1]
        assert requests.get(f"{self.url}/healthz", timeout=120).status_code == 200
        self.wait_for_log("The worker is ready")

    def command(self, *arguments):
        done = subprocess.run([self.program, *arguments], env=self.environment, cwd=self.folder, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def add_user(self, name):
        return Client(self.url, self.command("user", "add", name, "--token").splitlines()[-1])

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)


class Client:
    def __init__(self, url, token):
        self.url, self.headers = f"{url}/api/v1/", {"Authorization": f"Token {token}"}

    def get(self, path):
        return requests.get(self.url + path, headers=self.headers, timeout=60)

    def post(self, path, **body):
        return requests.post(self.url + path, headers=self.headers, timeout=60, **body)

    def submit(self, slug, content, filename="work.ipynb"):
        response = self.post(f"labs/{slug}/submissions/", files={"file": (filename, content)})
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def wait(self, submission_id, statuses=("graded", "failed")):
        def look():
            submission = self.get(f"submissions/{submission_id}/").json()
            return submission["status"] in statuses and submission

        return wait_for(look, f"submission {submission_id} to be {statuses}", seconds=180)

    def grade(self, slug, content, filename="work.ipynb"):
        return self.wait(self.submit(slug, content, filename))


@contextmanager
def serving(folder, program=DAYLAB, **environment):
    site = Site(folder, program, environment)
    try:
        site.wait_until_ready()
        yield site
    finally:
        site.stop()
