"""Shaping made-up tables."""

import pandas as pd

from core.data.read import read
from core.shape.base import Files
from core.shape.run import shaped
from core.spec.reading import Reading
from core.spec.steps import OtherFile

SECOND, THIRD = OtherFile("b" * 12), OtherFile("c" * 12)


def as_bytes(table):
    return (table.to_csv(index=False) if isinstance(table, pd.DataFrame) else table).encode()


def shape(first, *steps, others=()):
    """Returns the dataset. The tables are frames or the text of CSV files, called a.csv, b.csv and c.csv."""
    held = {file.fingerprint: as_bytes(table) for file, table in zip((SECOND, THIRD), others, strict=False)}
    names = {"": "a.csv"} | {fingerprint: f"{fingerprint[0]}.csv" for fingerprint in held}
    files = Files(names, lambda file, reading: read(held[file.fingerprint], reading), Reading(), "")
    return shaped(read(as_bytes(first)), steps, files)


def plain(frame):
    """Returns the rows as lists, with None for a gap."""
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def said(dataset):
    return " ".join([*dataset.steps, *(remark.text for remark in dataset.remarks)])
