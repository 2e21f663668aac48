from tests.browser.driver import go_to, headline, main_text, upload, visit
from tests.browser.sharing import analyse_upload, close_dialog, create_link, press
from tests.browser.waiting import settle


def test_a_reload_keeps_the_upload_and_the_secret_for_that_browser_alone(app, page, new_page):
    analyse_upload(page, app)
    before, (_, secret) = headline(page), create_link(page)
    page.reload()
    settle(page)
    assert headline(page) == before
    press(page, "Share")
    assert secret in page.get_by_role("dialog").inner_text()

    other = new_page()
    visit(other, page.url)
    assert "Upload the file again" in main_text(other)

    close_dialog(page)
    address = page.url
    press(page, "× Remove this file")
    visit(page, address)
    assert "Upload the file again" in main_text(page)


def test_a_change_of_page_keeps_the_file_and_days_show_no_time(app, page):
    visit(page, app)
    upload(page, "days.csv", "day,y\n" + "".join(f"2024-03-{day:02d},{day * day}\n" for day in range(1, 29)))
    go_to(page, "Data")
    table = page.get_by_test_id("stDataFrame").last
    table.scroll_into_view_if_needed()
    cell = table.locator("td").nth(1)  # after the row's number
    cell.wait_for(state="attached")
    assert cell.text_content() == "2024-03-01"
