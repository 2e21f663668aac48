from tests.browser.driver import main_text, visit
from tests.browser.waiting import settle


def test_new_rows_outlast_a_reload_and_come_back_in_their_own_notation(app, page):
    visit(page, f"{app}/predict?v=1&sample=cars&target=mpg&feature=weight")
    file = {"name": "plans.csv", "mimeType": "text/csv", "buffer": b"plan;weight\nLight;2100,5\nAverage;3000,25\n"}
    with page.expect_response(lambda response: "upload_file" in response.url and response.request.method == "PUT"):
        page.get_by_test_id("stMain").locator('input[type="file"]').set_input_files(file)
    settle(page)
    page.reload()
    settle(page)
    assert "Predicted 2 of 2 rows" in main_text(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download predictions").click()
    last = download.value.path().read_text("utf-8-sig").splitlines()[-1]
    assert last.endswith(";Average;3000,25") and "." not in last and "," in last.split(";")[0]
