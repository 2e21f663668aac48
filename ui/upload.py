"""A file that a visitor uploaded."""

import hashlib
from dataclasses import dataclass

import streamlit as st

from core.data.read import Dataset, read
from core.spec.link import Source
from core.spec.reading import Reading
from ui import cache, state

_PROGRESS_BYTES = 2_000_000


@dataclass(frozen=True, eq=False)
class Upload:
    """It lives in memory, for the browser that sent it and no other."""

    name: str
    data: bytes
    fingerprint: str

    @classmethod
    def of(cls, name: str, data: bytes) -> "Upload":
        return cls(name, data, hashlib.sha256(data).hexdigest())

    @property
    def source(self) -> Source:
        return Source.upload(self.fingerprint)

    def open(self, reading: Reading) -> Dataset:
        locale = state.locale()
        return cache.cached(("upload", self.fingerprint, reading, locale), lambda: self._read(reading, locale))

    def _read(self, reading: Reading, locale: str) -> Dataset:
        if len(self.data) < _PROGRESS_BYTES:
            return read(self.data, reading, locale=locale)
        bar = st.progress(0.0, "Reading the file")
        try:
            return read(self.data, reading, lambda share: bar.progress(share, "Reading the file"), locale)
        finally:
            bar.empty()
