"""At 400 pixels."""

from tests.browser.driver import headline, visit
from tests.browser.waiting import settle
from tests.making import monthly_frame
from ui.lessons.course import LESSONS

SCREEN = {"width": 400, "height": 700}


def test_the_upload_is_in_plain_sight(app, new_page):
    visit(page := new_page(viewport=SCREEN), app)
    button = page.get_by_test_id("stMain").get_by_role("button", name="Upload your CSV")
    assert button.bounding_box()["y"] < SCREEN["height"] / 2
    with page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": monthly_frame().to_csv(index=False).encode()}
    )
    page.wait_for_url("**upload=**")
    settle(page)
    assert "sales" in headline(page)


def test_each_lessons_control_and_picture_fit_on_one_screen(app, new_page):
    visit(page := new_page(viewport=SCREEN), f"{app}/learn")
    for lesson in LESSONS.values():
        page.get_by_test_id("stButtonGroup").get_by_text(lesson.title, exact=True).click()
        settle(page)
        control = page.locator(
            "[data-testid=stSlider], [data-testid=stRadio], [data-testid=stCheckbox]"
        ).first.bounding_box()
        picture = page.get_by_test_id("stVegaLiteChart").first.bounding_box()
        assert picture["y"] + picture["height"] - control["y"] < SCREEN["height"] - 60, lesson.title
