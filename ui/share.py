"""The Share button and its dialog."""

import streamlit as st

from core.analysis import Analysis
from core.data.read import Dataset
from core.spec.link import Origin
from ui import state, stored, text
from ui.views import downloads, links


def button(dataset: Dataset, analysis: Analysis | None) -> None:
    """`analysis` is `None` where the present settings cannot be fitted."""
    stored.keep_tidy()
    if st.button("Share", key="share"):
        _dialog(dataset, analysis)


@st.dialog("Share", width="medium")
def _dialog(dataset: Dataset, analysis: Analysis | None) -> None:
    source = state.link().source
    link, download, *delete = st.tabs(["Link", "Download", *["Delete"] * (source.origin is Origin.SHARED)])
    for tab in delete:
        with tab:
            stored.deletion(source.name)
    for tab, show in ((link, links.show), (download, downloads.show)):
        with tab, text.plain_errors():
            show(dataset, analysis)
