import stat
import subprocess

import psutil
import requests

from tests import services
from tests.live_site import DAYLAB, Site, serving

SLOW = "import time\nw0 = time.sleep(3) or 0\ndef predict(x, w, b):\n    return (w + w0) * x + b\n"


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_ctrl_c_leaves_nothing_behind_and_loses_no_job(tmp_path):
    scratch = tmp_path / "tmp"
    scratch.mkdir()
    with serving(tmp_path, TMPDIR=str(scratch)) as site:
        learner = site.add_user("learner")
        number = learner.submit("linear-regression", SLOW, "slow.py")
        learner.wait(number, ["running"])
        family = psutil.Process(site.process.pid).children(recursive=True)
        assert len(family) > 5
        assert site.stop() == 0
        services.wait_for(lambda: all(map(is_gone, family)), "every process to end", seconds=1)
        assert list(scratch.iterdir()) == []
        assert "Traceback" not in site.log
    with serving(tmp_path) as site:
        learner.url = f"{site.url}/api/v1/"
        assert learner.wait(number)["score"] == 1


def test_a_job_outlives_its_worker_and_a_missing_broker(tmp_path):
    with services.redis_server() as url:
        pass
    site = Site(tmp_path, DAYLAB, {"REDIS_URL": url})
    try:
        site.url = site.wait_for_log(r"Daylab is at (\S+)/ ")[1]
        learner = site.add_user("learner")
        number = learner.submit("linear-regression", SLOW, "slow.py")
        learner.wait(number, ["running"])
        worker = next(child for child in psutil.Process(site.process.pid).children() if child.cmdline()[-1] == "worker")
        family = worker.children(recursive=True)
        worker.kill()
        assert learner.wait(number)["score"] == 1
        assert all(map(is_gone, family))
    finally:
        site.stop()


def test_defaults_are_private(site):
    assert site.url.startswith("http://127.0.0.1:")
    assert "URLconf" not in requests.get(f"{site.url}/no-such-page/", timeout=30).text
    assert requests.get(site.url, headers={"Host": "elsewhere.example"}, timeout=30).status_code == 400
    data = site.folder / "data"
    for path in (data, data / "secret-key", *data.glob("*.sqlite3*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_port_in_use_is_named(site):
    port = site.url.rpartition(":")[2]
    done = subprocess.run([DAYLAB, "serve", "--port", port], env=site.environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{port}. Address already in use" in done.stderr
