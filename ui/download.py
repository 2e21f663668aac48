"""The one way in which the app hands out a file."""

import logging
import mimetypes
import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from core import memory
from core.data.read import Dataset
from core.errors import SlopewiseError
from core.share.store import Store
from core.spec.link import Origin
from ui import admission, analyses, internals, state, workspace


def button(label: str, name: str, make: Callable[[Dataset, Any], str | bytes], **options: Any) -> None:
    """Draws a button that saves `make(dataset, result)` as `name`. It raises if pressed after the shared data has gone.

    `make` must refer to no table or analysis of its own; see `ui/current.py`.
    """
    spec = state.link().spec

    def with_result(dataset: Dataset) -> str | bytes:
        result = analyses.result(dataset.table, spec)
        admission.need(memory.of_export(result.table, spec))
        return make(dataset, result)

    of_table(label, name, with_result, **options)


def of_table(label: str, name: str, make: Callable[[Dataset], str | bytes], **options: Any) -> None:
    """As `button`, for a file that needs no model."""
    source, opener = state.link().source, workspace.opener(state.link())
    shared = source.origin is Origin.SHARED

    def checked() -> str | bytes:
        with admission.turn():
            return make(opener())

    # The file is made off the page, where no message can be shown. So a press also reruns the page, which asks too.
    on_click: Any = "rerun" if shared else "ignore"
    if st.download_button(label, checked, name, _unique_type(name), f"download {name}", on_click=on_click, **options):
        Store().live_entry(source.name)


def _unique_type(name: str) -> str:
    """Returns the file's media type with a random parameter, which browsers ignore.

    Streamlit keeps all visitors' files in one place, under a hash of the name, the type and, past 1 MiB, only a
    sample of the bytes. The parameter gives each file an address of its own that nobody can guess.
    """
    return f"{mimetypes.guess_type(name)[0] or 'application/octet-stream'}; id={secrets.token_hex(16)}"


def _without_traceback(record: logging.LogRecord) -> bool:
    """A refusal is no crash, so the host's log gets one line with its reason."""
    error = record.exc_info[1] if record.exc_info else None
    if error and isinstance(error.__cause__, SlopewiseError):
        record.msg, record.args, record.exc_info = "A download was refused: %s", (error.__cause__,), None
    return True


internals.DOWNLOAD_LOG.addFilter(_without_traceback)
