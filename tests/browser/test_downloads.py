import numpy as np
import pandas as pd

from core.share.contents import Contents
from core.share.store import Store
from tests.browser.driver import serving, upload, visit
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
