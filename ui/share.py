"""The Share button and its dialog."""

from contextlib import suppress

import streamlit as st

from core.errors import SlopewiseError
from core.spec.link import Origin
from ui import current, state, stored, text
from ui.views import downloads, links


def button() -> None:
    stored.keep_tidy()
    if st.button("Share", key="share"):
        current.dialog("Share", _dialog)


def _dialog() -> None:
    dataset, source, result = current.dataset(), state.link().source, None
    with suppress(SlopewiseError):  # the page says why
        result = current.result()
    link, download, *delete = st.tabs(["Link", "Download", *(["Delete"] if source.origin is Origin.SHARED else [])])
    for tab in delete:
        with tab:
            stored.deletion(source.name)
    for tab, show in ((link, links.show), (download, downloads.show)):
        with tab, text.plain_errors():
            show(dataset, result)
