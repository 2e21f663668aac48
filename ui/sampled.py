"""The sample of the table that the server was started on with --dask. It stands where an upload would."""

from functools import cache as once
from pathlib import PurePosixPath

import streamlit as st

from core.data.read import Dataset
from core.errors import FileError
from core.large import served
from core.spec.link import Source
from core.spec.reading import Reading
from ui import text
from ui.upload import Upload


class _Sample(Upload):
    def _read(self, reading: Reading) -> Dataset:
        assert served.current
        if reading != Reading():
            raise FileError("The sample is read just as all rows are; give such options where the server is started.")
        return served.current.table.sample


@once
def upload() -> Upload | None:
    if not served.current:
        return None
    table = served.current.table
    return _Sample.pinned(f"Sample of {PurePosixPath(table.path).name}", table.sample.table.frame().to_parquet())


def behind(source: Source) -> served.Served | None:
    """Returns the whole table, if this source is its sample."""
    return served.current if (sample := upload()) and sample.source == source else None


def label(source: Source) -> None:
    if found := behind(source):
        name = PurePosixPath(found.table.path).name
        st.info(text.literal(f"These pages show {found.table.about_sample} of {name}."))
