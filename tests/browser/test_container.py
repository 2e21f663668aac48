"""The image that `.ci/image` builds, behind the proxy of compose.yaml."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import docx
import psutil
import pytest

from tests.browser.driver import ROOT, headline, upload, visit
from tests.browser.sharing import FILE, MODEL, create_link, download, open_downloads
from tests.making import unavailable
from tests.ports import free_port, wait_for

IMAGE = "localhost/slopewise"
BUILDAH = ["env", "STORAGE_DRIVER=vfs", "buildah"]


def buildah(*words):
    return subprocess.run([*BUILDAH, *words], check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(scope="module")
def config():
    try:
        return json.loads(buildah("inspect", "--type", "image", IMAGE))["OCIv1"]["config"]
    except (OSError, subprocess.CalledProcessError):
        return unavailable("no image; .ci/image builds it")


@contextmanager
def container(volume):
    """A new one on this volume. Yields the start of a command that runs in it."""
    name = buildah("from", "--pull-never", IMAGE)
    try:
        buildah("config", "--volume", "/data-", name)  # or Buildah's own empty volume would cover ours
        yield [*BUILDAH, "run", "--isolation", "chroot", "--volume", f"{volume}:/data", name, "--"]
    finally:
        buildah("rm", name)


@contextmanager
def running(command, **options):
    with psutil.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()


@contextmanager
def app(inside, config, port):
    with running([*inside, *config["Cmd"], "--server.address", "127.0.0.1", "--server.port", str(port)]) as process:
        wait_for(f"http://127.0.0.1:{port}/_stcore/health", process)
        yield


@contextmanager
def proxy(folder, app_port):
    """The Caddyfile, on 127.0.0.1 alone."""
    if not shutil.which("caddy"):
        unavailable("no caddy on the PATH")
    port, text = free_port(), (ROOT / "Caddyfile").read_text().replace("app:8501", f"127.0.0.1:{app_port}")
    local = "admin off\ndefault_bind 127.0.0.1\nauto_https disable_redirects\nlocal_certs"
    (folder / "Caddyfile").write_text(text.replace("admin off", local))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    settings = {"env": os.environ | homes | {"SLOPEWISE_HOST": f"127.0.0.1:{port}"}, "cwd": folder}
    with (folder / "proxy.log").open("w") as log, running(["caddy", "run"], stderr=log, **settings) as process:
        while "certificate obtained" not in (folder / "proxy.log").read_text():
            assert process.poll() is None, (folder / "proxy.log").read_text()
            time.sleep(0.1)
        yield f"https://127.0.0.1:{port}"


def test_a_link_outlives_its_container_which_writes_only_to_its_volume(config, new_page, tmp_path):
    (volume := tmp_path / "volume").mkdir()
    os.chown(volume, 1000, 1000)
    owner, colleague, port = new_page(ignore_https_errors=True), new_page(ignore_https_errors=True), free_port()
    with proxy(tmp_path, port) as url:
        with container(volume) as inside, app(inside, config, port):
            visit(owner, url + MODEL.replace("sales", "売上高"))
            upload(owner, "shops.csv", FILE.replace("sales", "売上高"))
            expected, (link, _) = headline(owner), create_link(owner)
        owner.close()
        assert colleague.request.get(link).status == 502

        with container(volume) as inside, app(inside, config, port):
            visit(colleague, link)
            assert link.startswith(url) and headline(colleague) == expected
            open_downloads(colleague)
            report = docx.Document(download(colleague, "Word").path())
            assert expected in [each.text for each in report.paragraphs] and len(report.inline_shapes) > 1

            def output(*command):
                return subprocess.run([*inside, *command], capture_output=True, text=True).stdout

            assert output("id", "-u") == "1000\n" and "1 live link" in output("slopewise", "store", "list")
            skipped = "( -path /proc -o -path /sys -o -path /dev -o -path /tmp -o -path /data ) -prune -o".split()
            assert output("find", "/", *skipped, "!", "-type", "l", "-writable", "-print") == ""
            # Without a font, every such character is drawn as the same box.
            assert output("python", "-c", DRAWS_APART) == "4\n"
    assert link.partition("shared=")[2][:32] not in (tmp_path / "proxy.log").read_text()


DRAWS_APART = """
from core.share.report.pictures import rendered
specs = [{"data": {"values": [{}]}, "mark": {"type": "text", "text": each}} for each in "売价か한"]
print(len(set(rendered(specs, "png"))))
"""
