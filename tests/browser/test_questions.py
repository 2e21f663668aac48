"""From an upload to a report, for the effect, the forecast and the change."""

import docx
from playwright.sync_api import expect

from tests.browser.driver import choose, headline, upload, visit
from tests.browser.sharing import close_dialog, download, open_downloads
from tests.making import monthly_frame


def word_report(page):
    open_downloads(page)
    report = download(page, "Word")
    close_dialog(page)
    with report.path().open("rb") as file:
        return [paragraph.text for paragraph in docx.Document(file).paragraphs]


def test_each_question_redraws_the_page_and_leads_to_its_own_report(app, page):
    visit(page, f"{app}/?v=1&upload=0&target=sales&feature=month&feature=ads")
    upload(page, "sales.csv", monthly_frame(40).to_csv(index=False))
    for question, opening, drawn in (
        ("know the effect of", "goes with", "With nothing allowed for"),
        ("forecast", "next 12 months", "2022"),
        ("know whether", "what was to be expected without it", "Without it"),
    ):
        choose(page, "I want to", question)
        if question == "know whether":
            choose(page, "It came at", str(monthly_frame(40)["month"][3])[:10])
        assert opening in (answer := headline(page))
        expect(page.locator(".vega-embed").first).to_contain_text(drawn, ignore_case=True)
        assert answer in word_report(page)
