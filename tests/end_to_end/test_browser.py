import re

from playwright.sync_api import expect

from tests.samples import ONE_PER_RUNTIME, bundled, with_mistake

PASSWORD = "a long and unusual phrase"


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("heading", name=f"Welcome, {name}")).to_be_visible()


def upload(page, content, name="work.ipynb"):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.get_by_role("button", name="Submit file").click()


def score(page):
    """Waits for the page to fill in by itself."""
    return page.locator("#score").inner_text()


def test_a_newcomer_goes_from_the_printed_link_to_scores_in_every_runtime(site, page):
    link = site.wait_for_log(r"http://\S+/join/\S+")[0]
    join(page, link, "first")
    for lab in map(bundled, ONE_PER_RUNTIME):
        page.get_by_role("navigation").get_by_role("link", name="Labs").click()
        page.get_by_role("link", name=lab.settings.title).click()
        expect(page.locator("article math").first).to_be_visible()
        assert page.evaluate("Promise.all([...document.images].map(i => i.decode())).then(all => all.length)") > 1
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the notebook").click()
        upload(page, download.value.path().read_bytes())
        assert score(page) == "0 / 10"
        expect(page.get_by_text("Not attempted")).to_have_count(len(lab.names))

        page.get_by_role("link", name="Submit again").click()
        upload(page, with_mistake(lab, lab.mistakes[0]))
        assert score(page) != "10 / 10"
        expect(page.locator(f"#exercise-{lab.mistakes[0].exercise}")).to_contain_text(lab.mistakes[0].hint)

        page.get_by_role("link", name="Submit again").click()
        upload(page, lab.solution_ipynb())
        assert score(page) == "10 / 10"

    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator(".figures")).to_contain_text(re.compile(r"Labs passed\s*3 of"))
    assert page.goto(link).status == 404

    page.goto(f"{site.url}/admin/accounts/invitation/add/")
    page.get_by_role("button", name="Save", exact=True).click()
    invitation = page.locator("#link").inner_text()
    page.context.clear_cookies()
    join(page, invitation, "second")
    an_invited_learner_answers_pastes_and_is_refused_a_pdf(site, page)


def an_invited_learner_answers_pastes_and_is_refused_a_pdf(site, page):
    page.goto(f"{site.url}/labs/linear-regression/")
    question = page.locator(".question").first
    question.get_by_role("radio").nth(bundled("linear-regression").settings.questions[0].answer - 1).check()
    expect(question).to_contain_text("Right.")

    upload(page, b"%PDF-1.7", "work.pdf")
    expect(page.get_by_role("alert")).to_contain_text("This is a PDF")
    upload(page, b"x" * 27 * 2**20)
    expect(page.get_by_role("alert")).to_contain_text("over 25 MB")

    page.get_by_role("link", name="Choose another file").click()
    page.get_by_label("Or paste your code").fill(
        "import time\n"
        "def predict(x, w, b):\n    return w * x + b\n"
        "def compute_cost(x, y, w, b):\n    time.sleep(3)\n    return 1 / 0\n"
    )
    page.get_by_role("button", name="Submit code").click()
    page.locator("[data-status=running] #exercise-predict .badge.passed").wait_for()
    assert score(page) == "1 / 10"
    expect(page.locator("#exercise-compute_cost")).to_contain_text(re.compile(r"Line 6\s*return 1 / 0"))


def test_the_api_docs_need_nothing_from_elsewhere(site, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{site.url}/api/v1/docs/")
    expect(page.get_by_text("Submit a notebook or a script")).to_be_visible(timeout=30_000)
    assert [url for url in requested if not url.startswith((site.url, "data:"))] == []
