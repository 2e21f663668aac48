"""The answer to a change as tables."""

import numpy as np
import pandas as pd

from core.explain.tables import interval_text
from core.questions.change import sentences
from core.questions.change.answer import Change
from core.share.contents import least_contents
from core.words import NO_NUMBER, number, p_value


def by_period(change: Change) -> pd.DataFrame:
    """At full precision."""
    rows = [(since, each.value, each.low, each.high) for since, each in change.by_period.items()]
    return pd.DataFrame(rows, columns=["since", "estimate", "low", "high"])


def period_rows(change: Change) -> pd.DataFrame:
    rows = [
        (
            str(since).replace("-", "−"),
            sentences.signed(change, each.value),
            NO_NUMBER if np.isnan(each.low) else sentences.span(change, each),
        )
        for since, each in change.by_period.items()
    ]
    return pd.DataFrame(rows, columns=[f"{change.panel.noun.capitalize()}s since", "Difference", "Interval"])


def coefficient_rows(change: Change) -> pd.DataFrame:
    rows = [
        (
            c.term.name,
            "dropped" if c.repeats is not None else number(c.raw.value, 4),
            interval_text(c.raw),
            p_value(c.raw.p),
        )
        for c in change.found.coefficients
    ]
    return pd.DataFrame(rows, columns=["Term", "Raw", "Raw interval", "p-value"])


def rows_used(change: Change) -> pd.DataFrame:
    """Returns the rows and columns that are used, with what would have happened in each."""
    panel, spec = change.panel, change.spec
    names = [*least_contents(change.table, spec).names, *(each.name for each in spec.without_unused().computed)]
    frame = change.table.frame(names).iloc[panel.rows].reset_index(drop=True)
    results = {"row": change.table.in_file(panel.rows) + 1, "changed": np.where(panel.changed, "yes", "no")}
    if np.isfinite(change.found.without).any():
        results[f"{change.target} without the change"] = change.found.without
    for place, (heading, values) in enumerate(results.items()):
        while heading in frame:
            heading += " (model)"
        frame.insert(place, heading, values)
    return frame.drop_duplicates(frame.columns[0])
