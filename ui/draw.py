"""Charts and tables on the page."""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core.charts.base import Chart
from core.charts.filled import Filled
from ui import cache, text

PREVIEW_ROWS, MOST_COLUMNS = 200, 100
_LINES_UNASKED = 12


def prepared(chart: Chart) -> dict[str, Any]:
    """The chart's description, with its data as frames for Streamlit to send as Arrow."""
    spec = (chart if isinstance(chart, Filled) else Filled(chart.to_dict(validate=False), {})).with_frames()
    spec.pop("config", None)  # Altair's default sizes; the page decides them
    spec.setdefault("padding", {"left": 2, "top": 4, "right": 10, "bottom": 6})  # or end labels are clipped
    return spec


def show(spec: dict[str, Any], **options: Any) -> Any:
    """Options are those of `st.vega_lite_chart`, which changes the description that it is given."""
    own = json.loads(json.dumps({name: part for name, part in spec.items() if name != "datasets"}))  # a quick deep copy
    return st.vega_lite_chart(
        own | {"datasets": dict(spec["datasets"])}, width=options.pop("width", "stretch"), **options
    )


def chart(build: Callable[..., Chart], subject: Any, *args: Hashable, **options: Any) -> Any:
    """Draw `build(subject, *args)`, built once. The subject is a Table or an Analysis."""
    return show(cache.cached(cache.key_of(subject, build, *args), lambda: prepared(build(subject, *args))), **options)


def table(frame: pd.DataFrame, tips: Mapping[str, str] | None = None, by_importance: Sequence[int] = ()) -> None:
    """Rounded text: names in the first column, numbers after it. `tips` maps columns to glossary terms."""
    # Left to itself the grid takes a few long cells for outliers, and cuts them short.
    config = {
        name: st.column_config.TextColumn(
            help=text.tip(tips[name]) if tips and name in tips else None,
            width=min(480, 24 + round(6.6 * max(map(len, [name, *map(str, cells)])))),
        )
        for name, cells in frame.items()
    }
    in_full(frame, by_importance=by_importance, column_config=config)


def in_full(
    frame: pd.DataFrame, unasked: int = _LINES_UNASKED, by_importance: Sequence[int] = (), **options: Any
) -> None:
    """No line hides behind a scroll: a long table says how long it is, and unfolds on request."""
    place = st.container()
    if len(frame) > unasked + 3:
        key = f"all lines {[*frame.columns]} {frame.iloc[0, 0]} {len(frame)}"
        label = f"Show all {len(frame):,} lines, not only the {'leading' if by_importance else 'first'} {unasked}"
        if not st.toggle(label, key=key):
            frame = frame.iloc[sorted((by_importance or range(len(frame)))[:unasked])]
    height: Any = "content" if len(frame) <= 250 else 700
    place.dataframe(frame, hide_index=True, height=height, placeholder="", **options)


def sortable(frame: pd.DataFrame) -> None:
    """Rounded numbers, which sort by their size when a heading is clicked."""
    config = dict.fromkeys(frame.select_dtypes("number"), st.column_config.NumberColumn(format="localized"))
    in_full(frame, column_config=config)


def preview(frame: pd.DataFrame) -> None:
    """Shows the top left of a table of the user's."""
    rows(frame.iloc[:PREVIEW_ROWS, :MOST_COLUMNS], hide_index=True)


def rows(frame: pd.DataFrame, **options: Any) -> Any:
    """Shows rows of the user's. Options are those of `st.dataframe`."""
    # A category would bring all its levels to the browser.
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), "str"))
    days = [name for name, cells in frame.select_dtypes("datetime").items() if cells.dt.normalize().equals(cells)]
    config = dict.fromkeys(days, st.column_config.DateColumn())
    return st.dataframe(frame, column_config=config, placeholder="", **options)
