"""A box dragged on a residual plot takes the points that are drawn inside it, on every kind of axis."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from core.spec.fields import read_rows
from tests.browser.driver import go_back, main_text, upload, visit
from tests.browser.waiting import settle

LINK = "/diagnostics?v=1&upload=x&target=y&feature=dose&category=dose&feature=site&feature=day&feature=size&log=size"
CENTRES = """points => points.map(point => {
    const box = point.getBoundingClientRect(), row = point.getAttribute('aria-label').match(/Row (\\d+)/)[1];
    return [Number(row), box.x + box.width / 2, box.y + box.height / 2];
})"""


def table():
    """Levels named like numbers and like parts of each other, a date, a log, and an interaction left unmodelled."""
    rng, rows = np.random.default_rng(0), 90
    frame = pd.DataFrame(
        {
            "dose": rng.choice([1, 10, 100], rows),
            "site": rng.choice(["north", "north east", "east"], rows),
            "day": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.permutation(400)[:rows], "D"),
            "size": rng.lognormal(3, 1.5, rows).round(2),
        }
    )
    return frame.assign(y=5 * (frame.dose == 10) * (frame.site == "east") + rng.normal(size=rows)).to_csv(index=False)


def points_of(page, x_title, series=False):
    """The row, x and y on screen of each point of the last plot with this x axis."""
    charts = page.get_by_test_id("stVegaLiteChart").filter(
        has=page.locator(f'[aria-label^="X-axis titled \'{x_title}"]')
    )
    chart = (charts.filter(has=page.locator(".role-legend")) if series else charts).last
    chart.evaluate("chart => chart.scrollIntoView({block: 'center'})")
    return np.array(chart.locator('path[aria-label*="Which: Row"]').evaluate_all(CENTRES)).T


def in_a_gap(values, share):
    """A pixel clear of all points, in the widest gap near this share of the way along them."""
    values = np.unique(values.round())
    near = max(0, int(share * (len(values) - 1)) - len(values) // 8)
    gap = near + np.diff(values[near : near + len(values) // 4 + 2]).argmax()
    return round(0.7 * values[gap] + 0.3 * values[gap + 1])


def drag(page, left, top, right, bottom):
    page.mouse.move(left, top)
    page.mouse.down()
    page.mouse.move(right, bottom, steps=4)
    page.mouse.up()


def test_a_box_takes_exactly_the_points_inside_it(page, app):
    visit(page, app + LINK)
    upload(page, "doses.csv", table())
    for x_title, series in [("dose", True), ("dose", False), ("site", False), ("day", False), ("size (log", False)]:
        rows, x, y = points_of(page, x_title, series)
        # On a category, the left edge is nearer to the level outside the box than to the one inside.
        left, right, top, bottom = in_a_gap(x, 0.2), in_a_gap(x, 0.8), in_a_gap(y, 0.2), in_a_gap(y, 0.8)
        drag(page, left, top, right, bottom)
        inside = rows[(left < x) & (x < right) & (top < y) & (y < bottom)]
        button = page.get_by_role("button", name=re.compile("Leave out the"))
        expect(button, x_title).to_have_text(f"Leave out these {len(inside)} rows")
        button.click()
        page.wait_for_url("**leave-out**")
        assert sorted(read_rows(parse_qs(urlsplit(page.url).query)["leave-out"][0])) == sorted(inside - 1), x_title
        settle(page)
        go_back(page)
        assert "All 90 rows are used." in main_text(page)
