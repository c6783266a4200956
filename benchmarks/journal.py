"""The third table: importing a long log, and the pages of a learner who has kept one for years."""

import io
import itertools
import random
import time
import zipfile
from datetime import date, timedelta
from functools import partial

import requests

from benchmarks.daylab_site import Site
from benchmarks.timing import Aborted, Timer, medians

_WORDS = [
    "gradient",
    "loss",
    "tree",
    "layer",
    "batch",
    "tensor",
    "kernel",
    "margin",
    "prior",
    "sample",
    "epoch",
    "weight",
    "bias",
    "the",
    "a",
    "of",
    "and",
    "to",
]
_API = "/api/v1/journal/"


def time_journal(site: Site, rounds: int) -> dict[str, float]:
    names = (f"diarist{number}" for number in itertools.count())
    log, repository = _log(1000).encode(), _repository()
    imports: dict[str, Timer] = {
        "Import of a 1,000-day log": lambda: _time_import(site, site.join(next(names)), log, 1000),
        "Import of 300 days with 1,200 files, 300 MB": lambda: _time_import(
            site, site.join(next(names)), repository, 300
        ),
    }
    return medians(imports, min(rounds, 3), idle_seconds=0.5) | medians(_pages(site), 3 * rounds, idle_seconds=0.02)


def _pages(site: Site) -> dict[str, Timer]:
    learner = site.join("veteran")
    _time_import(site, learner, _log(3000).encode(), 3000)
    site.send(learner, "/journal/entries/chosen/", data={"all": "on", "visibility": "public"})
    site.send(learner, f"{_API}settings/", method="PATCH", json={"visibility": "public"})
    entries = site.send(learner, f"{_API}entries/?page=30", method="GET").json()["results"]
    for entry in entries:
        fields = {"from_entries": [entry["id"]], "status": "published", "visibility": "public"}
        post = site.send(learner, f"{_API}posts/", json=fields).json()
    paths = {
        "dashboard": "/",
        "log": "/journal/",
        "log, last page": "/journal/?page=120",
        "search": "/journal/?q=kernel+margin",
        "entry": f"/u/veteran/log/{entries[0]['id']}/",
        "editor": "/journal/entries/new/",
        "posts": "/journal/posts/",
        "post": f"/u/veteran/posts/{post['slug']}/",
        "projects": "/journal/projects/",
        "settings": "/journal/settings/",
        "profile": "/u/veteran/",
        "feed": "/u/veteran/feed.atom",
        "REST list": f"{_API}entries/",
        "export": "/journal/export/",
    }
    timers: dict[str, Timer] = {name: partial(site.time_page, learner, path) for name, path in paths.items()}
    timers["admin list"] = partial(site.time_page, site.sign_in("administrator"), "/admin/journal/entry/")
    return {f"3,000 entries: {name}": timer for name, timer in timers.items()}


def _time_import(site: Site, learner: requests.Session, content: bytes, days: int) -> float:
    headers = {"Content-Type": "application/octet-stream", "Content-Disposition": "attachment; filename=log"}
    began = time.perf_counter()
    report = site.send(learner, f"{_API}import/", data=content, headers=headers).json()
    seconds = time.perf_counter() - began
    if report["counts"]["new"] != days or report["warnings"]:
        raise Aborted(f"Expected {days} new entries and no warning, not {report['counts']}, {report['warnings']}")
    return seconds


def _log(days: int, pictures: int = 0) -> str:
    """Generated entries of about 1 KB, with maths, code and a table, that end yesterday."""
    rng = random.Random(days)

    def entry(day: int) -> str:
        title, text = (" ".join(rng.choices(_WORDS, k=count)) for count in (4, 160))
        shown = "".join(f"![](images/{day}-{number}.png)\n" for number in range(pictures))
        return (
            f"## Day {day}: {title} ({date.today() - timedelta(days + 1 - day):%B %d, %Y})\n\n{text}\n\n"
            f"$$w_{{{day}}} = w - \\alpha \\nabla J$$\n\n```python\nmodel.fit(X, y, epochs={day})\n```\n\n"
            f"| epoch | loss |\n|---|---|\n| {day} | {rng.random():.3f} |\n\n{shown}\n---\n\n"
        )

    return "# A generated log\n\n" + "".join(map(entry, range(1, days + 1)))


def _repository() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        zipped.writestr("README.md", _log(300, pictures=4))
        for day, number in itertools.product(range(1, 301), range(4)):
            zipped.writestr(f"images/{day}-{number}.png", random.randbytes(2**18))
    return buffer.getvalue()
