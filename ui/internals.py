"""Every use of a part of Streamlit that it does not document. `tests/ui/test_internals.py` fails if one has moved."""

import logging
import time
from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config, net_util, runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitSecretNotFoundError
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import cli

Place = DeltaGenerator  # what `st.container`, `st.empty` and `st.columns` return

DOWNLOAD_LOG = logging.getLogger("streamlit.runtime.backend_operation_handler")
FETCH_SECONDS = 30  # that a browser gets to start fetching a file which was made for it


_ADD_UPLOAD = MemoryUploadedFileManager.add_file


class _Pass:
    """A session holds one for as long as it may upload."""


_passes: "WeakValueDictionary[str, _Pass]" = WeakValueDictionary()


def secrets() -> Mapping[str, Any]:
    """Returns none if there is no file of them. One that cannot be read raises OSError or ValueError."""
    try:
        return st.secrets.to_dict()
    except StreamlitSecretNotFoundError as error:
        if error.error_id == "no-secrets-found":
            return {}
        raise ValueError(str(error)) from error


def allow_uploads(allowed: bool) -> None:
    """Says whether this session's uploads are kept."""
    if not allowed:
        st.session_state.pop("upload pass", None)
    elif context := get_script_run_ctx():
        _passes[context.session_id] = st.session_state.setdefault("upload pass", _Pass())


def drop_strangers_uploads() -> None:
    """Streamlit keeps a file for any open tab that sends one, even if its page has no uploader."""

    def add_file(manager: MemoryUploadedFileManager, session_id: str, file: Any) -> None:
        if session_id in _passes:
            _ADD_UPLOAD(manager, session_id, file)

    MemoryUploadedFileManager.add_file = add_file  # type: ignore[method-assign, assignment]


def limit_uploads(megabytes: int) -> None:
    """Has the web server refuse a larger file before it is held in memory."""
    config.set_option("server.maxUploadSize", min(megabytes, config.get_option("server.maxUploadSize")))


def run_server(arguments: list[str]) -> None:
    """Does what `streamlit run` does, in this process."""
    cli.main(["run", *arguments], prog_name="streamlit")


def has_page() -> bool:
    """Whether this thread may draw. The one that makes a download may not."""
    return get_script_run_ctx(suppress_warning=True) is not None


def forget_uploaded(file_id: str) -> None:
    """Has Streamlit let go of its own copy of an uploaded file."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def keep_uploads_in_memory() -> None:
    """Only sharing may put a table on disk, but the web server passes uploads over 1 MB through a temporary file."""
    MultiPartParser.spool_max_size = 0


def prevent_address_lookups() -> None:
    """Stops Streamlit from asking an outside service for this machine's address.

    It asks for its welcome message, which `browser.serverAddress` prevents, and whenever a page of another site
    tries to connect. The only setting that prevents the second would also let that page in.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def keep_downloads(manager: MediaFileManager) -> None:
    """Keeps a file that a button has just made until its browser has had time to fetch it.

    No session owns such a file, so Streamlit sweeps it as soon as any two scripts have ended, whoever ran them.
    """
    unused_files = manager._get_inactive_file_ids
    first_seen: dict[str, float] = {}

    def long_unused_files() -> set[str]:
        now = time.monotonic()
        ages = {file: now - first_seen.get(file, now) for file in unused_files()}
        first_seen.clear()
        first_seen.update({file: now - age for file, age in ages.items()})
        return {file for file, age in ages.items() if age >= FETCH_SECONDS}

    manager._get_inactive_file_ids = long_unused_files  # type: ignore[method-assign]


def set_up_server() -> None:
    """Applies all the changes, before the server starts or while it runs."""
    drop_strangers_uploads()
    keep_uploads_in_memory()
    prevent_address_lookups()
    if runtime.exists():
        keep_downloads(runtime.get_instance().media_file_mgr)
