import base64
import json
import re
import subprocess
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.samples import BASICS, zipped

PICTURE = BASICS.files["figures/spread.png"]
OUTPUTS = [{"data": {"image/png": base64.b64encode(PICTURE).decode()}}, {"data": {"text/html": "<b>A saved table</b>"}}]
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": "plot()", "outputs": OUTPUTS}]})
PASTE = """(area, bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
    area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def repository():
    log = "# My log\n## Day 1: Vectors\n![](img/a.png)\n## Day 2: Matrices\nRows.\n## Day 4: Trees\nSplits.\n"
    return {"README.md": log, "img/a.png": PICTURE, "day4_trees.ipynb": NOTEBOOK}


def test_a_learner_imports_a_log_writes_today_publishes_and_sees_the_dashboard_change(site, page):
    page.goto(site.url + re.search(r"/join/\S+", site.command("user", "add", "diarist"))[0])
    for field in page.locator("input[type=password]").all():
        field.fill("a long and unusual phrase")
    page.get_by_role("button", name="Save and sign in").click()
    assert figures(page) == ["Day 1 of 100", "0 days", "0 of 4"]

    page.get_by_role("link", name="import a log").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "log.zip", "mimeType": "", "buffer": zipped(repository())}
    )
    page.get_by_role("button", name="Preview the import").click()
    page.get_by_text("There is no entry for day 3.").wait_for()
    page.get_by_label("give the date of day 1").fill(str(datetime.now(UTC).date() - timedelta(4)))
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Day 4 Trees").click()
    page.get_by_text("A saved table").wait_for()

    page.get_by_role("link", name="Dashboard").click()
    assert figures(page) == ["Day 5 of 100", "3 days", "0 of 4"]
    page.get_by_role("link", name="Write today's entry").click()
    expect(page.get_by_label("Day", exact=True)).to_have_value("5")
    page.get_by_label("Title").fill("Forests")
    page.get_by_label("Your words").fill("Each split sees $\\sqrt{d}$ features.")
    page.get_by_label("Your words").evaluate(PASTE, list(PICTURE))
    page.locator("#preview:has(msqrt):has(img)").wait_for()
    page.get_by_label("Your words").press_sequentially("Last words")
    page.goto("about:blank")
    page.goto(site.url)
    page.get_by_role("link", name="Write today's entry").click()
    expect(page.get_by_label("Your words")).to_have_value(re.compile("Last words$"))
    page.get_by_role("button", name="Save entry").click()

    page.get_by_role("link", name="Start a post").click()
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("link", name="Share on LinkedIn").wait_for()
    post = page.url
    page.get_by_role("link", name="Dashboard").click()
    assert figures(page) == ["Day 5 of 100", "4 days", "1 of 4"]
    expect(page.locator(".heat a")).to_have_count(4)

    page.context.clear_cookies()
    page.goto(post)
    assert page.locator("article img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def figures(page):
    return [page.locator(name).inner_text() for name in ("#challenge", "#streak", "#posts")]


def test_a_folder_goes_in_and_out_through_the_command_line(site, tmp_path):
    def journal(client, *arguments):
        token = client.headers["Authorization"].split()[1]
        environment = site.environment | {"DAYLAB_URL": site.url, "DAYLAB_TOKEN": token}
        return subprocess.run([site.program, "journal", *arguments], env=environment, capture_output=True, text=True)

    for name, content in (repository() | {"data.bin": bytes(20 * 2**20), "more.bin": bytes(20 * 2**20)}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    first, second = site.add_user("importer"), site.add_user("heir")
    assert "Answer with --start-date" in journal(first, "import", tmp_path, "--dry-run").stdout
    assert "would be replaced" in journal(first, "export", tmp_path).stderr
    assert "3 new" in journal(first, "import", tmp_path).stdout
    first.post("journal/entries/", json={"title": "From REST"})
    assert "4 entries or posts that are not public" in journal(first, "export", tmp_path).stdout
    assert "## Day 5: From REST" in (tmp_path / "README.md").read_text()
    assert json.loads(journal(second, "import", tmp_path, "--json").stdout)["files"] == 2
    bodies = [[entry["body"] for entry in one.get("journal/entries/").json()["results"]] for one in (first, second)]
    assert bodies[0] == bodies[1]
