"""Driving the Share dialog."""

from tests.browser.driver import headline, unfold, upload, visit
from tests.browser.waiting import settle
from tests.share.scripts import shop

FILE = shop()[["sales", "price", "size", "region", "age"]].to_csv(index=False)
MODEL = "?v=1&upload=abc&target=sales&feature=price&feature=region&degree=price:2&seed=7"


def analyse_upload(page, url, content=FILE):
    visit(page, url + MODEL)
    upload(page, "shops.csv", content)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)


def close_dialog(page):
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    page.get_by_role("dialog").wait_for(state="detached")
    settle(page)


def open_downloads(page):
    press(page, "Share")
    press(page, "Download", "tab")


def download(page, label):
    with page.expect_download() as arriving:
        page.get_by_role("button", name=label, exact=True).click()
    return arriving.value


def create_link(page):
    """Returns the link and the secret."""
    press(page, "Share")
    press(page, "Create link")
    page.get_by_text("Keep this secret").wait_for()
    link, secret = page.get_by_role("dialog").locator("code").all_inner_texts()[:2]
    return link, secret


def numbers(page):
    """The Model page's headline and equation."""
    equation = page.get_by_test_id("stMain").locator("code")
    if not equation.count():
        unfold(page, "The equation")
    return headline(page), equation.first.inner_text()


def delete(page, secret):
    press(page, "Delete", "tab")
    page.get_by_label("Delete secret").fill(secret)
    press(page, "Delete the data")
