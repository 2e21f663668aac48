"""Choosing the table: an upload, pasted cells or a sample."""

import streamlit as st

from core.data.samples import SAMPLES
from core.spec.link import Origin, Source
from ui import browser, controls, state, switching, text, workspace
from ui.upload import Upload
from ui.upload import uploader as file_uploader


def take_upload() -> None:
    """Read what was just uploaded or pasted. If it fails, the link stays as it was."""
    if arrived := st.session_state.pop("arrived", None):
        switching.receive(*arrived)


def _arrived(*uploads: Upload) -> None:
    st.session_state.arrived = uploads


def _cells_arrived() -> None:
    _arrived(Upload.of("Pasted cells", st.session_state.cells.encode()))


def uploader() -> None:
    file_uploader(
        "Upload your CSV",
        "file",
        _arrived,
        help="Or an Excel, OpenDocument, JSON, Parquet, Stata or SPSS file; or several, to put together. "
        "It stays in memory for this browser alone, and is not stored unless you share it.",
        several=True,
    )
    with st.popover("Or paste cells", type="tertiary"), st.form("paste", clear_on_submit=True, border=False):
        st.text_area("Cells copied from a spreadsheet, with their header", key="cells", height=160)
        st.form_submit_button("Use these cells", on_click=_cells_arrived)


def phone_button() -> None:
    """A narrow screen starts with the sidebar folded away, so this opens its file chooser from the page."""
    if (source := state.link().source).origin is Origin.UPLOAD and source in workspace.uploads():
        return
    chooser = "document.querySelector('[data-testid=stSidebar] input[type=file]')"
    st.html(
        '<button id="phone-upload">Upload your CSV</button>'
        f"<script>document.getElementById('phone-upload').onclick = () => {chooser}.click()</script>",
        unsafe_allow_javascript=True,
    )


def picker() -> None:
    current = state.link().source
    titles = {source: upload.name for source, upload in workspace.uploads().items()}
    for name, sample in SAMPLES.items():
        if not sample.lesson_only or Source(Origin.SAMPLE, name) == current:
            titles[Source(Origin.SAMPLE, name)] = sample.title
    titles.setdefault(current, "Shared data" if current.origin is Origin.SHARED else "A file that is not here")
    sources = {f"{source.origin} {source.name}": source for source in titles}
    # Streamlit tells options apart by what they show, and next month's file may have the same name.
    shown = {
        key: titles[source] + "\u2060" * list(titles.values())[:place].count(titles[source])
        for place, (key, source) in enumerate(sources.items())
    }
    chosen = f"{current.origin} {current.name}"
    controls.on_link(
        st.selectbox,
        "Data",
        "source",
        chosen,
        lambda _, key: switching.link_for(sources[key]),
        options=sources,
        format_func=shown.get,
    )
    if current.origin is Origin.SAMPLE and current.name in SAMPLES:
        text.aside(SAMPLES[current.name].description, SAMPLES[current.name].credit)
    if any(upload.source == current for upload in browser.memory().uploads):
        st.button("× Remove this file", type="tertiary", on_click=switching.remove, args=(current,))
