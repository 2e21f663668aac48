import psutil
import pytest

from tests.browser.driver import go_to, headline, main_text, serving, visit
from tests.browser.waiting import settle
from ui.lessons.course import LESSONS

SLOW = "predict?v=1&sample=concrete&folds=20"


@pytest.fixture(scope="module")
def server():
    with serving() as process:
        yield process


def test_leaving_a_comparison_needs_no_wait_and_ends_its_work(server, page):
    visit(page, f"{server.url}/{SLOW}")
    page.get_by_test_id("stPageLink").get_by_text("Compare", exact=True).click()
    page.get_by_text("Fitting: Random forest").wait_for()
    assert "Comparing" in headline(page)
    go_to(page, "Predict")
    assert "/predict" in page.url and "Comparing" not in main_text(page)
    process = psutil.Process(server.pid)
    assert any(process.cpu_percent(0.5) < 10 for _ in range(120))
    # Had the forest run on to its end, it would now come from the cache.
    page.get_by_test_id("stPageLink").get_by_text("Compare", exact=True).click()
    page.get_by_text("Fitting: Random forest").wait_for()


def test_each_lesson_draws_and_fits_a_projector(server, new_page):
    page = new_page(viewport={"width": 1280, "height": 720})
    visit(page, f"{server.url}/learn?v=1&sample=penguins&target=body_mass_g&feature=sex&seed=7")
    for name, lesson in reversed(LESSONS.items()):
        page.get_by_text(lesson.title, exact=True).click()
        page.get_by_text(lesson.question).wait_for()
        settle(page)
        assert f"lesson={name}" in page.url
        page.locator(".vega-embed .role-mark path:visible").first.wait_for()
        box = page.get_by_test_id("stMainBlockContainer").get_by_test_id("stVerticalBlock").first.bounding_box()
        assert box["y"] + box["height"] <= 720, name
    go_to(page, "Model")
    assert "feature=sex" in page.url and "seed=7" in page.url and "body_mass_g" in headline(page)


def test_a_lesson_opens_its_set_in_the_dashboard(server, page):
    visit(page, f"{server.url}/learn?lesson=anscombe")
    page.get_by_text("Open in the dashboard").nth(1).click()
    settle(page)
    assert "11 of 44 rows are used" in main_text(page) and "bends" in headline(page)


def test_a_tooltip_leads_to_its_lesson(server, page):
    visit(page, f"{server.url}/?v=1&sample=cars&seed=7")
    page.get_by_test_id("stMetric").filter(has_text="Explained (R²)").get_by_test_id(
        "stTooltipHoverTarget"
    ).last.hover()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Lesson").click()
    settle(opened.value)
    assert headline(opened.value) == LESSONS["average"].question and "seed=7" in opened.value.url
