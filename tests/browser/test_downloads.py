import numpy as np
import pandas as pd

from core.share.contents import Contents
from core.share.store import Store
from tests.browser.driver import enter, headline, main_text, serving, settle, upload, visit
from tests.browser.sharing import download, open_downloads, press


def download_rows(page):
    file = download(page, "Rows")
    assert file.suggested_filename == "rows.csv"
    return file


def test_large_files_that_differ_in_one_cell_reach_their_own_visitors(new_page, app):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(4_000, 2)), columns=["x", "y"]).assign(note="n" * 300)
    pages = {letter: new_page() for letter in "ab"}
    for letter, page in pages.items():
        frame.loc[1_000, "note"] = letter * 300
        visit(page, app + "/data?v=1&upload=abc&target=y&feature=x")
        upload(page, "table.csv", frame.to_csv(index=False))
        open_downloads(page)
        page.get_by_text("Give Rows every row and column").click()
        settle(page)
    files = {letter: download_rows(page) for letter, page in pages.items()}
    for letter, file in files.items():
        assert file.path().stat().st_size > 2**20
        assert pd.read_csv(file.path())["note"][1_000] == letter * 300


def test_a_download_after_deletion_says_why_and_logs_no_traceback(page, houses, capfd):
    entry, secret = Store().put(houses, Contents(tuple(houses.names)))
    with serving() as server:
        visit(page, f"{server.url}/data?v=1&shared={entry.id}")
        open_downloads(page)
        for _ in range(2):
            assert len(pd.read_csv(download_rows(page).path())) == 10
        Store().delete(entry.id, secret)
        files = []
        page.on("download", lambda file: files.append(file))
        press(page, "Rows")
        page.get_by_role("dialog").get_by_text("deleted by its owner").first.wait_for()
    log = capfd.readouterr().err
    assert not files and "Traceback" not in log and "ScriptRunContext" not in log


def test_a_file_can_still_be_fetched_after_other_visitors_scripts_have_ended(new_page, app):
    ours, theirs = new_page(), new_page()
    visit(ours, app + "/data?v=1&sample=houses")
    open_downloads(ours)
    address = download_rows(ours).url
    for _ in range(3):
        visit(theirs, app + "/learn")
    assert ours.request.get(address).status == 200


def test_an_emptied_box_on_predict_goes_back_to_a_typical_value(page, app):
    visit(page, app + "/predict?v=1&sample=cars")
    typical = headline(page)
    enter(page, "weight", 4_000)
    assert headline(page) != typical
    enter(page, "weight", "")
    assert headline(page) == typical and "was emptied" in main_text(page)
