import zipfile

import pandas as pd

from tests.browser.driver import choose, go_to, headline, main_text, serving, unfold, upload, visit
from tests.browser.sharing import (
    FILE,
    analyse_upload,
    close_dialog,
    create_link,
    delete,
    download,
    numbers,
    open_downloads,
    press,
)
from tests.browser.waiting import settle
from tests.ports import free_port
from tests.share.scripts import run, shop


def test_a_link_outlives_its_server_until_it_is_deleted(new_page, tmp_path):
    port, store = free_port(), tmp_path / "store"
    with serving(port, SLOPEWISE_STORE=str(store)) as server:
        owner = new_page()
        analyse_upload(owner, server.url)
        expected = numbers(owner)
        go_to(owner, "Diagnostics")
        findings = headline(owner)
        link, secret = create_link(owner)
        owner.close()

    with serving(port, SLOPEWISE_STORE=str(store)):
        colleague, owner = new_page(), new_page()
        visit(colleague, link)
        assert headline(colleague) == findings
        go_to(colleague, "Model")
        assert numbers(colleague) == expected
        unfold(colleague, "Fit and intervals")
        choose(colleague, "Estimator", "Huber")
        changed = numbers(colleague)
        assert changed != expected

        visit(owner, link)
        assert headline(owner) == findings
        press(owner, "Share")
        delete(owner, "a guess")
        assert "nothing was deleted" in owner.get_by_role("dialog").inner_text()
        delete(owner, secret)
        assert "deleted by its owner" in main_text(owner)
        assert not list(store.rglob("*.parquet"))

        go_to(colleague, "Data")
        assert "deleted by its owner" in main_text(colleague)
        upload(colleague, "again.csv", FILE)
        go_to(colleague, "Model")
        assert numbers(colleague) == changed


def test_an_unshared_address_gives_nothing_away(new_page, app):
    owner, stranger = new_page(), new_page()
    analyse_upload(owner, app)
    expected, address = numbers(owner), owner.url
    received = []
    stranger.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(bytes(frame))))
    for url in (address, address.replace("upload=", "shared="), address.replace("/?", "/data?")):
        visit(stranger, url)
        assert "upload" in main_text(stranger).lower() and not stranger.get_by_role("button", name="Share").count()
    assert b"Upload your CSV" in b"".join(received)
    assert not any(word in b"".join(received) for word in (b"South", b"shops.csv", b"typically"))

    owner.reload()
    settle(owner)
    upload(owner, "shops.csv", FILE)
    assert numbers(owner) == expected
    upload(owner, "next month.csv", shop(seed=1)[["region", "price", "sales"]].to_csv(index=False))
    assert numbers(owner) != expected
    assert "degree=price%3A2" in owner.url and "seed=7" in owner.url


def test_the_downloads_work_away_from_the_app(new_page, app, tmp_path):
    page = new_page()

    def saved(label):
        file = download(page, label)
        file.save_as(path := tmp_path / file.suggested_filename)
        return path

    analyse_upload(page, app)
    expected = headline(page)
    press(page, "Share")
    press(page, "Download", "tab")
    press(page, "Add a title and a note")
    page.get_by_label("The report's title").fill("Shops: <b>May</b>")
    page.get_by_label("A note for its reader").fill("For the *board*")
    press(page, "Done")
    assert "title=Shops" in page.url
    (tmp_path / "shops.csv").write_text(FILE)
    assert "Everything matches" in run(saved("Python script"), tmp_path / "shops.csv")[1]
    assert len(pd.read_csv(saved("Rows"))) == 120
    assert list(pd.read_csv(saved("Coefficients"))["term"][:3]) == ["Intercept", "price", "price²"]

    reader, requests = new_page(offline=True), []
    reader.on("request", lambda request: requests.append(request.url))
    reader.goto(report := saved("Report").as_uri())
    assert all(text in reader.inner_text("body") for text in (expected, "Shops: <b>May</b>", "For the *board*"))
    assert reader.locator("svg").first.is_visible() and requests == [report]

    close_dialog(page)
    upload(page, "german.csv", FILE.replace(",", ";").replace(".", ","))
    open_downloads(page)
    zipfile.ZipFile(saved("Python script")).extractall(tmp_path / "zip")
    assert "Everything matches" in run(tmp_path / "zip" / "analysis.py")[1]
