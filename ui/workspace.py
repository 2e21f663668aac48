"""The table that the link names, opened for this visitor."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache as once
from pathlib import Path

import streamlit as st

from core.data.read import Dataset, read
from core.data.samples import open_sample, sample
from core.data.table import Table
from core.design.first_model import first_model
from core.errors import FileError, SlopewiseError
from core.spec.link import Link, Origin, Source
from core.spec.reading import Reading
from core.spec.spec import Spec
from core.words import listing, quoted
from ui import cache, state
from ui.stored import open_stored

_KEPT_UPLOADS = 2  # so that Back can undo an upload
_PROGRESS_BYTES = 2_000_000


@dataclass(frozen=True, eq=False)
class Upload:
    """Lives in one visitor's session, and nowhere else."""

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
        return cache.cached(("upload", self.fingerprint, reading), lambda: self._read(reading))

    def _read(self, reading: Reading) -> Dataset:
        if len(self.data) < _PROGRESS_BYTES:
            return read(self.data, reading)
        bar = st.progress(0.0, "Reading the file")
        try:
            return read(self.data, reading, lambda share: bar.progress(share, "Reading the file"))
        finally:
            bar.empty()


@once
def _launched_with(path: str) -> Upload:
    return Upload.of(Path(path).name, Path(path).read_bytes())


def uploads() -> dict[Source, Upload]:
    """This visitor's files, and the one that `slopewise FILE` was started on."""
    launched = [_launched_with(path)] if (path := os.environ.get("SLOPEWISE_FILE")) else []
    return {upload.source: upload for upload in [*launched, *st.session_state.get("uploads", [])]}


def home() -> Link:
    path = os.environ.get("SLOPEWISE_FILE")
    return Link(_launched_with(path).source) if path else Link()


def receive(upload: Upload) -> None:
    """Switch to a new file. It keeps the model of the user's earlier file if it has that model's columns."""
    link = state.link()
    # Kept even if it cannot be read, so that the Data page can try other settings; never in place of the file in use.
    others = [other for other in st.session_state.get("uploads", []) if other.source != upload.source]
    st.session_state.uploads = [*sorted(others, key=lambda other: other.source == link.source), upload][-_KEPT_UPLOADS:]
    own = link.source.origin is not Origin.SAMPLE
    if own and (reading := _reading_that_suits(upload, link)):
        link, notes = link.but(reading=reading).with_file(upload.fingerprint)
        state.tell(*notes)
    else:
        table = upload.open(Reading()).table
        if own:
            lacking = listing(quoted(name) for name in link.spec.columns if name not in table)
            state.tell(f"This file lacks {lacking}, so it starts with a model of its own. Back restores the settings.")
        link = Link(upload.source, spec=cache.result(first_model, table).spec)
    state.change(link)


def _reading_that_suits(upload: Upload, link: Link) -> Reading | None:
    for reading in dict.fromkeys([link.reading, Reading()]):
        with suppress(SlopewiseError):
            if set(link.spec.columns) <= set(upload.open(reading).table.names):
                return reading
    return None


def open_current() -> Dataset:
    """Also completes the link: its opening model if it has none, and without columns that the table lacks."""
    link = state.link()
    dataset = _open(link)
    table, spec = dataset.table, link.spec
    if lacking := [name for name in spec.columns if name not in table]:
        state.tell(f"The table has no {listing(map(quoted, lacking), last='or')}; the other settings are kept.")
        for name in lacking:
            spec = spec.without_column(name)
    if not spec.target or (lacking and not spec.features):
        spec = _opening(link.source, table, spec)
    state.amend(link.but(spec=spec))
    return dataset


def _open(link: Link) -> Dataset:
    source = link.source
    if source.origin is Origin.SAMPLE:
        return cache.cached((source, link.reading), lambda: open_sample(source.name, link.reading))
    if source.origin is Origin.SHARED:
        return open_stored(source.name)
    if source not in uploads():
        raise FileError(
            "This analysis is of an uploaded file, and uploads are not kept. Upload the file again in the sidebar: "
            "every setting is still here."
        )
    return uploads()[source].open(link.reading)


def _opening(source: Source, table: Table, spec: Spec) -> Spec:
    usual = sample(source.name).spec if source.origin is Origin.SAMPLE else None
    if usual and all(name in table for name in usual.columns):
        model = usual.with_target(spec.target or usual.target)
    else:
        model = cache.result(first_model, table, spec).spec
    spec = spec.with_target(model.target)
    return spec if spec.features else spec.with_features(model.feature_names)
