from tests.browser.driver import go_back, headline, main_text, upload, visit
from tests.browser.waiting import settle
from tests.search.test_improve import planted


def test_what_improve_found_survives_a_reload_and_back_undoes_it(page, app):
    visit(page, app)
    upload(page, "t.csv", planted().to_csv(index=False).encode())
    before = headline(page)
    page.get_by_role("button", name="Improve").click()
    page.get_by_text("which Improve never saw").wait_for()
    settle(page)
    assert "interact=b" in page.url and headline(page) != before
    page.reload()
    page.get_by_text("which Improve never saw").wait_for()
    settle(page)
    page.get_by_role("button", name="Back to the plain line").click()
    settle(page)
    assert headline(page) == before
    go_back(page)
    assert "b × c" in main_text(page)
