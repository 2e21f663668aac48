"""The Data and Explore pages on a million rows, once the table is loaded."""

from contextlib import closing
from urllib.parse import parse_qs

import numpy as np
import pandas as pd

from benchmarks.markdown import header, row
from benchmarks.tables import orders
from benchmarks.visitor import Visitor, serving

VIEWS = {
    "Data": ("data", ""),
    "Explore, as it opens": ("explore", ""),
    "a scatter, with colours and panels": ("explore", "up=amount&across=x1&colour=channel&panels=region"),
    "boxes": ("explore", "up=amount&across=region"),
    "a line over time": ("explore", "up=amount&across=day&colour=channel"),
    "shares": ("explore", "up=returned&across=x2"),
    "counts": ("explore", "up=channel&across=region"),
}


def run() -> None:
    frame = orders(1_000_000)
    frame["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(len(frame)) % 1_500, "D")
    header("view", "first sentence, s", "whole page, s", "whole page over a return to Model")
    with serving() as server, closing(Visitor(server)) as visitor:
        visitor.open("explore")  # so that no import is timed
        visitor.open()
        visitor.upload("orders.parquet", frame.to_parquet())
        model = visitor.query
        assert parse_qs(model)["upload"]
        usual = visitor.open("", model).seconds
        for name, (page, settings) in VIEWS.items():
            found = visitor.open(page, f"{model}&{settings}".rstrip("&"))
            assert not found.failed, name
            row(name, f"{found.first_answer:.2f}", f"{found.seconds:.2f}", f"{found.seconds / usual:.1f}")
