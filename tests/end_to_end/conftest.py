from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests import services
from tests.live_site import serving


@pytest.fixture(scope="package", params=["embedded", "postgresql-and-redis"])
def site(request, tmp_path_factory):
    with ExitStack() as stack:
        environment = {}
        if request.param != "embedded":
            environment["DATABASE_URL"] = stack.enter_context(services.postgresql_server())
            environment["REDIS_URL"] = stack.enter_context(services.redis_server())
        yield stack.enter_context(serving(tmp_path_factory.mktemp("site"), **environment))


@pytest.fixture
def page():
    """A page in the installed Chromium. A script error or a blocked resource fails the test."""
    chromium = services.find_program(["chromium", "chromium-browser", "google-chrome"], "chromium")
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        page = browser.new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", problems.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
        yield page
        browser.close()
    assert problems == []
