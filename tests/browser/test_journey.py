import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import choose, enter, go_back, go_to, headline, main_text, upload, visit
from tests.browser.waiting import settle


def test_upload_choose_add_a_square_read_the_coefficients_and_open_the_diagnostics(app, page):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 200)
    frame = pd.DataFrame(
        {"yield": 5 + 3 * x - 0.4 * x**2 + rng.normal(size=200), "dose": x, "rain": rng.normal(size=200)}
    )
    visit(page, app)
    upload(page, "trial.csv", frame.to_csv(index=False))
    assert "Predictions of yield" in headline(page)
    assert "We guessed which column to explain" in main_text(page)

    page.get_by_test_id("stSidebar").get_by_role("button", name="Remove rain").click()
    settle(page)
    straight = headline(page)
    enter(page, "Degree of dose", 2)
    assert "degree=dose%3A2" in page.url
    square = np.polyfit(x, frame["yield"], 2)[0]
    page.get_by_test_id("stDataFrame").first.scroll_into_view_if_needed()
    expect(page.get_by_test_id("stDataFrame").first.locator("tr").filter(has_text="dose²")).to_contain_text(
        f"−{-square:.4f}"
    )

    go_to(page, "Diagnostics")
    assert "/diagnostics?" in page.url and "degree=dose%3A2" in page.url
    expect(page.locator(".vega-embed .marks").first).to_be_visible()
    for _ in range(2):
        go_back(page)
    assert headline(page) == straight


def test_a_samples_link_opens_the_same_numbers_in_another_browser(app, page, new_page):
    visit(page, app)
    opening = headline(page)
    choose(page, "Data", "Penguins")
    choose(page, "Features", "bill_length_mm")
    go_to(page, "Predict")
    enter(page, "bill_length_mm", 50)

    steps = page.locator(".role-axis-label text").filter(has_text=re.compile("prediction|=")).all()
    assert max(steps, key=lambda step: step.bounding_box()["y"]).text_content() == "This prediction"

    other = new_page()
    visit(other, page.url)
    assert sorted(main_text(other).split()) == sorted(main_text(page).split())  # a redrawn chart reorders its labels
    assert "body_mass_g" in headline(other)
    for _ in range(4):
        go_back(page)
    assert headline(page) == opening


def test_predictions_download_with_their_intervals(app, page):
    visit(page, f"{app}/predict?v=1&upload=0&target=y&feature=a&feature=b")
    upload(page, "plane.csv", "a,b,y,who\n1,1,6,p\n1,2,8,q\n2,2,9,r\n2,3,11,s\n3,5,,=1+1\n")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download predictions").click()
    (row,) = pd.read_csv(io.BytesIO(download.value.path().read_bytes())).to_dict("records")
    assert row["predicted y"] == pytest.approx(16)
    assert (row["extrapolated"], row["who"]) == ("yes", "'=1+1")


NAMES = ["price ($)", "a.b", "it's", "![](x)", '$x$ "q" \\ [0]', ":red[a] -> :smile: www.a.org", "<img src=x>", "image"]


def test_awkward_names_show_literally_and_charts_still_draw(app, page):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(80, len(NAMES))), columns=NAMES)
    frame.insert(0, "**kind**", rng.choice(["![](x)", 'a"b\\', "_c_"], 80))
    frame["![y](x) $a$"] = frame["a.b"] ** 2 + frame["it's"] + rng.normal(size=80) / 5
    trouble = []
    page.on("request", lambda request: request.url.endswith("/x") and trouble.append(request.url))
    visit(page, f"{app}/data")
    upload(page, "![](x).csv", frame.to_csv(index=False))
    for name in ("Explore", "Model", "Diagnostics", "Predict", "Compare", "Data"):
        go_to(page, name)
        shown = page.get_by_test_id("stApp")
        assert not shown.locator("img[src='x'], .katex, a[href^='http'][href*='a.org'], em").count()
        if name in ("Model", "Predict"):
            assert all(text in main_text(page) for text in frame.columns)
        for chart in page.get_by_test_id("stVegaLiteChart").filter(visible=True).all():
            expect(chart.locator(".role-mark > *").first).to_be_attached()
    assert not trouble
