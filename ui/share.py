"""The Share button and its dialog."""

from contextlib import suppress

import streamlit as st

from core.data.read import Dataset
from core.errors import SlopewiseError
from core.spec.link import Origin
from ui import analyses, state, stored, text
from ui.views import downloads, links


def button(dataset: Dataset) -> None:
    stored.keep_tidy()
    if st.button("Share", key="share"):
        _dialog(dataset)


@st.dialog("Share", width="medium")
def _dialog(dataset: Dataset) -> None:
    source, result = state.link().source, None
    with suppress(SlopewiseError):  # the page says why
        result = analyses.result(dataset.table, state.link().spec)
    link, download, *delete = st.tabs(["Link", "Download", *["Delete"] * (source.origin is Origin.SHARED)])
    for tab in delete:
        with tab:
            stored.deletion(source.name)
    for tab, show in ((link, links.show), (download, downloads.show)):
        with tab, text.plain_errors():
            show(dataset, result)
