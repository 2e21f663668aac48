"""Sign-in against a real OpenID Connect provider on this machine."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from core.share.contents import Contents
from core.share.store import Store
from tests.browser.driver import ROOT, go_to, headline, main_text, serving, upload, visit
from tests.browser.sharing import FILE, MODEL, press
from tests.browser.waiting import settle, watch
from tests.making import unavailable
from tests.ports import free_port, wait_for

OWNER, COLLEAGUE, OTHER = (f"{name}@example.org" for name in ("owner", "colleague", "other"))
STRANGER, UNVERIFIED = "stranger@example.net", "unverified@example.org"


@pytest.fixture(scope="module")
def provider():
    if not (program := shutil.which("oidc-provider-mock")):
        unavailable("no oidc-provider-mock on the PATH; .ci/provider installs it")
    port = free_port()
    command = [program, "--host", "127.0.0.1", "--port", str(port)]
    for address in (OWNER, COLLEAGUE, OTHER, STRANGER, UNVERIFIED):
        claims = {"sub": address, "email": address, "email_verified": address != UNVERIFIED}
        command += ["--user-claims", json.dumps(claims)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(url := f"http://127.0.0.1:{port}/.well-known/openid-configuration", process)
            yield url
        finally:
            process.kill()


@contextmanager
def guarded(folder, provider, port, edit=str):
    """The app with the manual's secrets, in which only the host's own values are filled in."""
    text = re.search(r"```toml\n( *\[auth].*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    text = text.replace("https://slopewise.example.org", f"http://127.0.0.1:{port}").replace("...", "s" * 32)
    (folder / "secrets.toml").write_text(edit(re.sub(r"https://id\.example\.org[^\"]*", provider, text)))
    with serving(port, STREAMLIT_SECRETS_FILES=str(folder / "secrets.toml")) as server:
        yield server.url


def signed_in(browser, url, address):
    """Opens an address in a fresh browser, and signs in there."""
    page = browser.new_context(viewport={"width": 1400, "height": 1100}).new_page()
    watch(page)
    visit(page, url)
    assert main_text(page).split("\n")[-1] == "Sign in" and not page.locator('input[type="file"]').count()
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name=address).click()
    page.get_by_role("button", name=re.compile("Sign out|Use another account")).wait_for()
    return page


def shows(page, words):
    expect(page.get_by_test_id("stMain")).to_contain_text(words)
    settle(page)


def test_an_owner_a_colleague_and_those_who_are_not_on_the_list(browser, provider, houses, tmp_path, capfd):
    earlier, port = Store().put(houses, Contents(tuple(houses.names)))[0], free_port()
    with guarded(tmp_path, provider, port) as url:
        owner = signed_in(browser, url + MODEL, OWNER)
        shows(owner, "Upload the file again")
        upload(owner, "shops.csv", FILE)
        expected = headline(owner)
        press(owner, "Share")
        owner.get_by_text("Only for named colleagues").click()
        owner.get_by_label("Their email addresses").fill(COLLEAGUE)
        owner.get_by_label("Their email addresses").press("Enter")
        settle(owner)
        press(owner, "Create link")
        owner.get_by_text("It belongs to your account").wait_for()
        link = owner.get_by_role("dialog").locator("code").first.inner_text()

        colleague = signed_in(browser, link, COLLEAGUE)
        shows(colleague, expected)
        assert colleague.url == link
        visit(colleague, f"{url}/diagnostics?v=1&shared={earlier.id}&target=price&feature=sqft")
        shows(colleague, "All 10 rows are used")  # it was made before sign-in was on
        other = signed_in(browser, link, OTHER)
        shows(other, "limited to some colleagues")
        for address, reason in ((STRANGER, "not on this server's list"), (UNVERIFIED, "has not verified")):
            page = signed_in(browser, link, address)
            for path in ("data", "explore", "learn", "links"):
                visit(page, link.replace("/?", f"/{path}?"))
                assert reason in main_text(page) and main_text(page).endswith("Use another account")

    with guarded(tmp_path, provider, port) as url:
        owner = signed_in(browser, url, OWNER)
        settle(owner)
        go_to(owner, "My links")
        assert "sales in shops.csv" in main_text(owner) and link in main_text(owner)
        visit(colleague, f"{url}/links")
        shows(colleague, "You have no links yet")
        press(owner, "End it")
        press(owner, "Delete the data")
        visit(colleague, link)
        shows(colleague, "was deleted")

    log, entry_id = capfd.readouterr().err, re.search("shared=([0-9a-f]+)", link)[1]
    events = re.findall(rf"link {entry_id[:8]} (\w+) account=(\S+)", log)
    assert events == [("made", OWNER), ("opened", COLLEAGUE), ("refused", OTHER), ("ended", OWNER)]
    assert entry_id not in log


@pytest.mark.parametrize(
    ("edit", "reason"),
    [(lambda text: text.replace("allowed", "alowed"), "needs a list"), (lambda text: text + '"', "cannot be read")],
)
def test_a_broken_configuration_keeps_the_door_shut_and_the_log_says_why(edit, reason, page, provider, tmp_path, capfd):
    with guarded(tmp_path, provider, free_port(), edit) as url:
        visit(page, f"{url}/data")
        assert main_text(page).endswith("tells its host why.")
    assert reason in capfd.readouterr().err
