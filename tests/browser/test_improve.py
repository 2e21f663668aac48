from tests.browser.driver import go_back, headline, main_text, upload, visit
from tests.browser.waiting import settle
from tests.search.test_improve import planted


def test_improve_lists_its_steps_and_back_undoes_it(page, app):
    visit(page, app)
    upload(page, "t.csv", planted().to_csv(index=False).encode())
    before = headline(page)
    page.get_by_role("button", name="Improve").click()
    page.get_by_text("Choose where to stop").wait_for()
    settle(page)
    assert "interact=b" in page.url and "which the search never saw" in main_text(page) and headline(page) != before
    go_back(page)
    assert "the model that the search started from" in main_text(page) and headline(page) == before
