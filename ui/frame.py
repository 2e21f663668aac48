"""What every page has around it: the address, the menu, the sidebar and the handling of errors."""

import gc
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache as once
from typing import Any

import streamlit as st

from core import limits, pacing
from core.data.read import Dataset
from core.data.table import Table
from core.errors import SlopewiseError
from core.hosting import budget
from core.spec.link import Link
from core.threads import use_one_thread
from ui import admission, allocator, analyses, browser, door, internals, sampled, share, state, text, workspace
from ui.questions import controls_of
from ui.sidebar import method, model, rows, source
from ui.views import shaping

PAGES = {
    "Data": "pages/data.py",
    "Explore": "pages/explore.py",
    "Model": "streamlit_app.py",
    "Diagnostics": "pages/diagnostics.py",
    "Predict": "pages/predict.py",
    "Compare": "pages/compare.py",
    "Learn": "pages/learn.py",
    "My links": "pages/links.py",
}
_SETTING_UP = threading.Lock()
# Inline, because Streamlit's named icons are fetched from a font server.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="M1 14 15 2" stroke="#e8812a" '
    'stroke-width="2"/><g fill="#3585d6"><circle cx="4" cy="7" r="2"/><circle cx="11" cy="10" r="2"/></g></svg>'
)
_STYLE = """<style>
[data-testid="stMainBlockContainer"] {padding-top: 4rem; max-width: 1250px}
[data-testid="stSidebarHeader"] {height: 2.5rem; margin-bottom: 0}
[data-testid="stMarkdownContainer"] h4 {font-size: 1.35rem; line-height: 1.35}
[data-testid="stMultiSelect"] div {max-height: 22rem}
.st-key-what-a-row-is [data-testid="stPopoverButton"] {min-height: 0; color: #3585d6}
.st-key-what-a-row-is [data-testid="stPopoverButton"] p {font-size: 1rem}
#phone-upload {display: none; width: 100%; padding: .5rem; border: 1px dashed #8b919b; border-radius: .5rem;
  background: none; color: inherit; cursor: pointer}
div:has(> [data-testid="stHtml"] > #phone-upload) {display: none}
@media (max-width: 768px) {#phone-upload, div:has(> [data-testid="stHtml"] > #phone-upload) {display: block}}
</style>"""


@admission.in_line()
@admission.turn()
def analysis_page(title: str, show: Callable[[Any], None], above: Callable[[Table], None] | None = None) -> None:
    """A page about the result, unless its question has its own. `above` is drawn first, fitted or not."""
    dataset, fault = _prepare(title)
    with text.plain_errors():
        if fault:
            raise fault
        assert dataset
        if above:
            above(analyses.table_for(dataset.table, state.link().spec))
        with st.container():  # one place whether or not a progress bar shows, so that nothing below it moves
            result = analyses.result(dataset.table, state.link().spec)
            if dataset.doubts:
                st.info(text.literal(" ".join([*(doubt.text for doubt in dataset.doubts[:2]), "See the Data page."])))
        controls_of(result.spec.question).pages.get(title, show)(result)


@admission.in_line()
@admission.turn()
def table_page(title: str, show: Callable[[Dataset], None], otherwise: Callable[[], None] | None = None) -> None:
    """A page about the table, whether or not a model can be fitted. `otherwise` follows a failure to open it."""
    dataset, fault = _prepare(title)
    with text.plain_errors():
        if dataset:
            show(dataset)
        else:
            st.error(text.literal(str(fault)))
            if otherwise:
                otherwise()


def plain_page(title: str, show: Callable[[], None]) -> None:
    """A page with no table of the user's, and no sidebar."""
    _start(title)
    with st.container(horizontal=True, vertical_alignment="center"):
        _menu()
    _messages()
    with text.plain_errors():
        show()


def page_link(page: str, label: str | None = None, link: Link | None = None) -> None:
    """To another page, with the present analysis or another. The label is Markdown."""
    st.page_link(PAGES[page], label=label or page, query_params=state.parameters(link or state.link()))


def switch_page(page: str) -> None:
    st.switch_page(PAGES[page], query_params=state.parameters(state.link()))


@once
def _set_up_process() -> None:
    use_one_thread()
    allocator.set_up()
    pacing.install(state.stop_if_abandoned)
    internals.set_up_server()
    budget.adopt()
    with suppress(SlopewiseError):  # the page says what is wrong with the budget
        internals.limit_uploads(limits.sizes().file_bytes // limits.MB)
    log = logging.getLogger("slopewise")
    log.addHandler(lines := logging.StreamHandler())
    lines.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.setLevel(logging.INFO)
    # A collection would otherwise walk the libraries' own objects each time, which takes 0.1 s.
    gc.freeze()
    gc.set_threshold(2_000)


def _start(title: str) -> None:
    with _SETTING_UP:  # after a restart, every open tab arrives at once
        _set_up_process()
    st.set_page_config(f"{title} · Slopewise", _ICON, layout="wide")
    st.html(_STYLE)
    door.admit()
    state.read_address(workspace.home())


def _prepare(title: str) -> tuple[Dataset | None, SlopewiseError | None]:
    _start(title)
    top, notices = st.container(horizontal=True, vertical_alignment="center"), st.container()
    dataset = fault = None
    with st.sidebar:
        st.header("Slopewise", anchor=False)
        with text.plain_errors():
            source.uploader()
    with notices:
        with text.plain_errors():
            source.take_upload()
        source.phone_button()
        try:
            dataset = workspace.open_current()
        except SlopewiseError as error:
            fault = error
    with st.sidebar:
        source.picker()
        if dataset:
            table = analyses.table_for(dataset.table, state.link().spec)
            model.show(table)
            rows.show(table)
            method.show(table)
        door.sign_out_button()
        browser.set_cookie()
    with top:
        _menu()
        if dataset:
            with text.plain_errors():
                share.button()
    with notices:
        _messages()
        sampled.label(state.link().source)
        if dataset and not sampled.behind(state.link().source):
            with text.plain_errors():
                shaping.offers(dataset)
    return dataset, fault


def _menu() -> None:
    with st.container(horizontal=True, gap="xsmall", width="stretch"):
        for page in PAGES:
            if page != "My links" or door.account():
                page_link(page, link=state.link().but(shown_rows=frozenset()))


def _messages() -> None:
    messages = state.take_messages()
    if too_long := state.too_long(state.link()):
        messages.append(f"{too_long} Until then they last only as long as this tab.")
    if messages:
        more = [f"There are {len(messages) - 4} more like these."] if messages[4:] else []
        st.warning("\n\n".join(map(text.literal, messages[:4] + more)))
