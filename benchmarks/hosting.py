"""A server's peak memory with the settings for a 1 GB host, on Linux. One visitor uploads the largest file allowed,
opens every page, shares it and takes every download; then a second visitor opens the link."""

import os
import tempfile
from importlib import import_module
from unittest import mock

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.markdown import header, row
from benchmarks.peak import with_children
from core import limits

# By name, which keeps the untyped tests out of the type check.
driver, sharing = import_module("tests.browser.driver"), import_module("tests.browser.sharing")

BUDGET = {"SLOPEWISE_MEMORY_MB": "1000"}


def largest_file(columns: int, digits: int, sizes: limits.Sizes) -> bytes:
    most = min(sizes.file_bytes, (min(sizes.cells, sizes.rows * columns) - columns) * (digits + 1))
    random, top = np.random.default_rng(0), 10**digits
    x = random.integers(top // 10, top, (most // (columns * (digits + 1)), columns))
    x[:, -1] = (x[:, 0] + x[:, 1] + x[:, -1]) // 3
    data = pd.DataFrame(x).add_prefix("x").to_csv(index=False).encode()
    return data[: data.rindex(b"\n", 0, most)]


def _peaks(browser: Browser, data: bytes) -> list[int]:
    with (
        tempfile.TemporaryDirectory() as store,
        driver.serving(SLOPEWISE_STORE=store, **BUDGET) as server,
        with_children(server.pid) as peak,
    ):
        page, colleague, peaks = browser.new_page(), browser.new_page(), []

        def note() -> None:
            peaks.append(peak())

        page.set_default_timeout(300_000)
        colleague.set_default_timeout(300_000)
        driver.visit(page, server.url)
        note()
        driver.upload(page, "largest.csv", data)
        assert "upload=" in page.url
        note()
        for name in ("Data", "Explore", "Diagnostics", "Predict", "Compare", "Model"):
            driver.go_to(page, name)
        note()
        link, _ = sharing.create_link(page)
        driver.visit(colleague, link)
        assert driver.headline(colleague) == driver.headline(page)
        note()
        sharing.press(page, "Download", "tab")
        for name in ("Report", "Word", "Workbook", "Rows", "Python script"):
            sharing.download(page, name).path()
        note()
        page.close()
        colleague.close()
        return peaks


def run() -> None:
    with mock.patch.dict(os.environ, BUDGET):
        sizes = limits.sizes()
    header("File", "Peak MB: sample", "upload", "every page", "shared", "downloads")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=driver.find_chromium(), args=driver.QUIET)
        for columns, digits in ((14, 1), (40, 2), (20, 6)):
            data = largest_file(columns, digits, sizes)
            rows = data.count(b"\n")
            row(
                f"{rows:,} rows × {columns} columns, {len(data) / limits.MB:.0f} MB",
                *(peak // limits.MB for peak in _peaks(browser, data)),
            )
