"""Starting the app and driving it in Chromium."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.browser.waiting import settle, watch
from tests.ports import free_port, wait_for

ROOT = Path(__file__).parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
QUIET += ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
QUIET += ["--font-render-hinting=none"]  # or the headless shell sets text wider than the desktop browser does
# The headless shell comes first: it draws no toolbar for each window, and so is quicker.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


def find_chromium():
    return next(filter(None, map(shutil.which, CHROMIUMS)), None)


@contextmanager
def serving(port=None, **environment):
    """The app on a port of 127.0.0.1. Yields its process, with the address as `url`."""
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "streamlit_app.py"), "--server.port", str(port)]
    command += ["--server.address", "127.0.0.1", "--server.headless", "true"]
    process = subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.DEVNULL)
    process.url = f"http://127.0.0.1:{port}"
    try:
        wait_for(f"{process.url}/_stcore/health", process)
        yield process
    finally:
        process.kill()
        process.wait()


def visit(page, url):
    watch(page)
    page.goto(url)
    settle(page)


def go_back(page):
    page.go_back()
    settle(page)


def go_to(page, name):
    page.get_by_test_id("stPageLink").get_by_text(name, exact=True).first.click()
    settle(page)


def upload(page, name, content):
    data = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    with page.expect_response(lambda response: "upload_file" in response.url and response.request.method == "PUT"):
        page.get_by_test_id("stSidebar").locator('input[type="file"]').set_input_files(file)
    settle(page)


def unfold(page, label):
    page.locator("summary").filter(has_text=label).click()
    settle(page)


def choose(page, label, option):
    """In a select box or a multiselect. Any scrolling closes its list, so that is done first."""
    boxes = page.locator('[data-testid="stSelectbox"], [data-testid="stMultiSelect"]')
    box = boxes.filter(has=page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True)).locator("input")
    box.scroll_into_view_if_needed()
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    box.blur()
    settle(page)


def enter(page, label, value):
    """In a number box."""
    box = page.get_by_test_id("stNumberInput").filter(has=page.get_by_text(label, exact=True)).locator("input")
    box.fill(str(value))
    box.press("Enter")
    settle(page)


def main_text(page):
    return page.get_by_test_id("stMain").inner_text().replace("\u2060", "")


def headline(page):
    return page.get_by_test_id("stMain").locator("h4").first.inner_text().replace("\u2060", "")
