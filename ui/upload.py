"""A file that a visitor uploaded."""

import hashlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakSet

import streamlit as st

from core import limits, memory
from core.data.read import TEXT, Dataset, format_of, read
from core.errors import FileError
from core.spec.link import Source
from core.spec.reading import Reading
from ui import admission, cache, internals

_PROGRESS_BYTES = 2_000_000
_GROWTH, _GROWTH_IF_PACKED = 15, 40  # the memory that reading takes, over the file's size

_all: WeakSet["Upload"] = WeakSet()
_lock = threading.Lock()


@dataclass(eq=False)
class Upload:
    """It lives in memory, for the browser that sent it and no other."""

    name: str
    fingerprint: str
    _data: bytes | None  # `None` once it has made room for other uploads
    _needs: int  # the memory that work on it is expected to take
    _used: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, name: str, data: bytes) -> "Upload":
        """Past the budget for all uploads, those that have gone unused for longest are let go."""
        growth = _GROWTH if format_of(data) == TEXT else _GROWTH_IF_PACKED
        new = cls(name, hashlib.sha256(data).hexdigest(), data, growth * len(data))
        with _lock:
            room = limits.sizes().upload_bytes - len(data)
            for other in sorted(_all, key=lambda other: -other._used):
                if other.size > room:
                    other._data = None
                room -= other.size
            _all.add(new)
        return new

    @classmethod
    def pinned(cls, name: str, data: bytes) -> "Upload":
        """Returns one that is never let go: the file that the server was started on."""
        upload = cls.of(name, data)
        with _lock:
            _all.discard(upload)
        return upload

    @property
    def size(self) -> int:
        return len(self._data or b"")

    @property
    def kept(self) -> bool:
        return self._data is not None

    @property
    def data(self) -> bytes:
        if (data := self._data) is None:
            raise FileError("The server needed the room, and let go of this file; upload it again.")
        self._used = time.monotonic()
        return data

    @property
    def source(self) -> Source:
        return Source.upload(self.fingerprint)

    def open(self, reading: Reading) -> Dataset:
        self._used = time.monotonic()
        self.admit()
        dataset = cache.cached(("upload", self.fingerprint, reading), lambda: self._read(reading))
        self._needs = memory.of_table(dataset.table)
        return dataset

    def admit(self) -> None:
        admission.need(self._needs)

    def _read(self, reading: Reading) -> Dataset:
        if self.size < _PROGRESS_BYTES or not internals.has_page():
            return read(self.data, reading)
        bar = st.progress(0.0, "Reading the file")
        try:
            return read(self.data, reading, lambda share: bar.progress(share, "Reading the file"))
        finally:
            bar.empty()


@dataclass(frozen=True)
class NewRows:
    """A file of rows to predict, and the table that they are for."""

    upload: Upload
    source: Source
    sheet: str | None  # of that table
    reading: Reading = field(default_factory=Reading)


def uploader(
    label: str, name: str, receive: Callable[..., None], help: str | None = None, several: bool = False
) -> None:
    """Draws an uploader that hands its file, or `several`, to `receive` as uploads, and starts afresh.

    An uploader reports its × and the start of a replacement alike, so a file that stayed in it could not be removed.
    """
    taken = st.session_state.get(f"{name} taken", 0)
    key = f"{name} {taken}" if taken else name

    def arrived() -> None:
        if chosen := st.session_state[key]:
            files = chosen if several else [chosen]
            receive(*(Upload.of(file.name, file.getvalue()) for file in files))
            st.session_state[f"{name} taken"] = taken + 1
            for file in files:
                internals.forget_uploaded(file.file_id)

    most = limits.sizes().file_bytes // limits.MB
    st.file_uploader(label, accept_multiple_files=several, key=key, on_change=arrived, max_upload_size=most, help=help)
