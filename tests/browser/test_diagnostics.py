from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.driver import go_back, headline, main_text, visit
from tests.browser.waiting import settle

THIRD = "/diagnostics?v=1&sample=anscombe&keep=set:III"


def point(page, row):
    """In the first chart."""
    return page.get_by_test_id("stVegaLiteChart").first.locator(f'path[aria-label*="Which: Row {row}"]').first


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press(page, label):
    page.get_by_role("button", name=label).click()
    settle(page)


def left_out(page):
    return parse_qs(urlsplit(page.url).query).get("leave-out")


def test_a_fix_changes_the_model_and_back_undoes_it(page, app):
    visit(page, f"{app}/diagnostics?v=1&sample=concrete")
    before = headline(page)
    assert "bends with “age”" in before
    press(page, "Use the log of “age”")
    assert headline(page) != before and "log" in page.url
    go_back(page)
    assert headline(page) == before


def test_a_point_is_named_on_hover_and_left_out_after_a_click(page, app):
    visit(page, f"{app}/diagnostics?v=1&sample=cars")
    page.mouse.move(*middle(point(page, "321:")))
    expect(page.locator("#vg-tooltip-element")).to_contain_text("Row 321: mazda glc")
    page.mouse.click(*middle(point(page, "321:")))
    press(page, "Leave out row 321")
    assert left_out(page) == ["321"]
    assert "1 row left out by hand" in main_text(page)
    assert "Leave out row" not in main_text(page)
    go_back(page)
    assert "All 392 rows are used." in main_text(page)


def test_a_brush_lists_its_rows_and_leaves_them_out(page, app):
    visit(page, app + THIRD)
    # Rows 28 and 30 have the highest leverage, and 25 is the stray above them.
    (x, y), (_, top) = middle(point(page, 28)), middle(point(page, 25))
    page.mouse.move(x - 25, y + 12)
    page.mouse.down()
    page.mouse.move(x + 8, (y + top) / 2, steps=5)
    page.mouse.up()
    press(page, "Leave out these 2 rows")
    assert left_out(page) == ["28,30"]
