"""The undocumented parts of Streamlit that we use. A failure here means: mend ui/internals.py for this version."""

import inspect
import re
from pathlib import Path

import pytest
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import backend_operation_handler
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.web import cli

from ui import internals

ROOT = Path(__file__).parents[2]
PARTS = [
    (net_util, "get_external_ip"),
    (net_util, "get_internal_ip"),
    (cli, "main"),
    (MemoryUploadedFileManager, "remove_file"),
    (MediaFileManager, "_get_inactive_file_ids"),
    (MultiPartParser, "spool_max_size"),
]


@pytest.mark.parametrize(("owner", "name"), PARTS)
def test_each_part_is_still_there(owner, name):
    assert hasattr(owner, name), f"{owner.__name__} has no {name} any more; mend ui/internals.py"


def test_a_run_still_has_its_session_and_its_uploads_and_downloads_log_where_we_listen():
    assert {"session_id", "uploaded_file_mgr"} <= set(inspect.signature(ScriptRunContext).parameters)
    assert backend_operation_handler._LOGGER is internals.DOWNLOAD_LOG


def test_no_other_file_reaches_into_streamlit():
    files = [file for folder in ("ui", "pages") for file in (ROOT / folder).rglob("*.py")]
    reaching = re.compile(r"^\s*(from (streamlit|starlette)|import streamlit\.)|\bst\.(runtime|delta_generator)", re.M)
    assert [file.name for file in files if reaching.search(file.read_text(encoding="utf-8"))] == ["internals.py"]


def test_a_download_outlasts_other_visitors_scripts_and_then_goes(monkeypatch):
    manager = MediaFileManager(MemoryMediaFileStorage("/media"))
    internals.keep_downloads(manager)
    file = Path(manager.execute_deferred(manager.add_deferred(lambda: b"rows", "text/csv", "1", "rows.csv"))).stem
    for _ in range(10):
        manager.remove_orphaned_files()  # as at the end of anyone's script
    assert manager.read_file(file).content == b"rows"
    monkeypatch.setattr(internals, "FETCH_SECONDS", 0)
    for _ in range(2):
        manager.remove_orphaned_files()
    assert manager.read_file(file) is None


def test_a_file_is_kept_only_for_a_session_that_was_let_in(monkeypatch):
    monkeypatch.setattr(MemoryUploadedFileManager, "add_file", MemoryUploadedFileManager.add_file)
    monkeypatch.setitem(internals._passes, "guest", own := internals._Pass())
    internals.drop_strangers_uploads()
    manager = MemoryUploadedFileManager("/upload")
    for session in ("guest", "stranger"):
        manager.add_file(session, UploadedFileRec("id", "a.csv", "text/csv", b"x"))
    assert own and [len(manager.get_files(session, ["id"])) for session in ("guest", "stranger")] == [1, 0]
