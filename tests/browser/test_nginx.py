"""The proxy configuration of docs/hosting.md, before two replicas."""

import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import psutil

from tests.browser.driver import ROOT, headline, serving, visit
from tests.browser.sharing import analyse_upload, create_link, download, press
from tests.making import unavailable
from tests.ports import free_port
from tests.share.scripts import shop

SIGN_IN = {"username": "analyst", "password": "letmein"}


def documented(folder, port, replicas):
    """Only the addresses and the paths are changed."""
    text = re.search("```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    addresses = iter(replica.url.removeprefix("http://") for replica in replicas)
    text = re.sub(r"10\.0\.0\.\d+:8501", lambda _: next(addresses), text)
    text, changed = re.subn("listen 443", f"listen 127.0.0.1:{port}", re.sub(r"/etc/\w+/", f"{folder}/", text))
    assert changed == 1 and not list(addresses)
    return text


@contextmanager
def proxying(folder, replicas):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        unavailable("no nginx on the PATH")
    port = free_port()
    certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout slopewise.key -out slopewise.pem"
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    (folder / "slopewise.htpasswd").write_text("{username}:{{PLAIN}}{password}\n".format(**SIGN_IN))
    spools = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log warn; events {} "
        f"http {{ {spools} {documented(folder, port, replicas)} }}"
    )
    with psutil.Popen([nginx, "-p", folder, "-e", "error.log", "-c", "nginx.conf"]) as process:
        try:
            while not process.net_connections():
                assert process.poll() is None, (folder / "error.log").read_text()
                time.sleep(0.05)
            process.url = f"https://127.0.0.1:{port}"
            yield process
        finally:
            process.kill()


def test_an_upload_a_download_and_a_link_that_outlives_its_replica(new_page, tmp_path):
    settings = {"SLOPEWISE_STORE": str(tmp_path / "store"), "STREAMLIT_SERVER_COOKIE_SECRET": "the same for both"}
    frame = shop().assign(remark=[f"{row} {'long ' * 2_500}" for row in range(120)])  # past nginx's usual 1 MB
    with serving(**settings) as first, serving(**settings) as second, proxying(tmp_path, [first, second]) as proxy:
        assert new_page(ignore_https_errors=True).request.get(proxy.url).status == 401
        owner, colleague = (new_page(ignore_https_errors=True, http_credentials=SIGN_IN) for _ in range(2))
        analyse_upload(owner, proxy.url, frame.to_csv(index=False))
        expected, (link, _) = headline(owner), create_link(owner)
        assert link.startswith(proxy.url)
        press(owner, "Download", "tab")
        np.testing.assert_allclose(pd.read_csv(download(owner, "Rows").path())["sales"], frame["sales"])
        assert "temporary file" not in (tmp_path / "error.log").read_text()

        reached = {f"http://127.0.0.1:{each.raddr.port}" for each in proxy.net_connections() if each.raddr}
        (used,) = (replica for replica in (first, second) if replica.url in reached)
        owner.close()
        used.kill()
        used.wait()
        visit(colleague, link)
        assert headline(colleague) == expected
