"""What lessons share on the page."""

import streamlit as st

from core.charts.base import Chart
from core.lessons.data import Example
from ui import draw, frame
from ui.internals import Place

# On a wide screen the words stand below the controls. On a phone the picture comes between them, so that it is in view
# while a control is moved.
_STYLE = """<style>@media (min-width: 720px) {
.st-key-stage {display: grid; grid-template: auto 1fr / minmax(0, 1fr) minmax(0, 2fr); gap: .5rem 3rem}
.st-key-stage > :nth-child(2) {grid-area: 1 / 2 / 3}
}</style>"""


def sides() -> list[Place]:
    """Returns the places for the controls, the picture and the words."""
    st.html(_STYLE)
    stage = st.container(key="stage", gap="xsmall")
    return [stage.container(gap="xsmall") for _ in range(3)]


def picture(chart: Chart, **options: object) -> None:
    """With axes that can be read from the back of a room."""
    spec = draw.prepared(chart)
    axis = {"labelFontSize": 14, "titleFontSize": 15, "titlePadding": 8}
    draw.show(spec | {"config": {"axis": axis}}, **options)


def figures(named: dict[str, str]) -> None:
    with st.container(horizontal=True, gap="medium"):
        for name, value in named.items():
            st.metric(name, value, width="content")


def to_dashboard(example: Example, page: str = "Model") -> None:
    frame.page_link(page, ":primary[Open in the dashboard →]", example.link)
