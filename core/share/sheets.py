"""The coefficients and the rows as tables, at full precision."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.computed.table import with_computed
from core.evaluate.coefficients import Coefficient
from core.predict.predictor import flags
from core.share.contents import least_contents

_OF_ONE_CASE = ["used as", "residual", "test prediction", "test residual"]


def coefficients(found: Iterable[Coefficient], confidence: float) -> pd.DataFrame:
    level = f"{100 * confidence:g}%"
    rows = [
        {
            "term": c.term.name,
            "estimate": c.raw.value,
            "standard error": c.raw.error,
            "p-value": c.raw.p,
            f"low ({level})": c.raw.low,
            f"high ({level})": c.raw.high,
            "standardized": c.standardized.value,
            f"standardized low ({level})": c.standardized.low,
            f"standardized high ({level})": c.standardized.high,
            "beta": c.beta,
            "note": "" if c.repeats is None else "dropped as redundant",
        }
        for c in found
    ]
    return pd.DataFrame(rows)


def rows(analysis: Analysis, whole: bool = False) -> pd.DataFrame:
    """Returns the rows and columns that the model uses, or else the `whole` table, with the predictions.

    The rows keep their order, so that the results can be pasted beside the original.
    """
    table, split, model, test = analysis.table, analysis.split, analysis.model, analysis.test
    name = analysis.design.target.name

    def placed(rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        column = np.full(len(table), np.nan)
        column[rows] = values
        return column

    roles = np.zeros(len(table), np.int8)
    roles[split.train], roles[split.test] = 1, 2
    results: dict[str, Any] = {
        "row": table.in_file(np.arange(len(table))) + 1,
        "used as": pd.Categorical.from_codes(roles, ["not used", "training", "test"]),
        f"predicted {name}": placed(split.rows, model.predict(table, split.rows)),
        "residual": placed(split.rows, model.residuals(table, split.rows)[0]),
    }
    if analysis.design.target.family.predicts_chance:
        results[f"flagged (from {100 * analysis.spec.threshold:g}%)"] = flags(analysis, results[f"predicted {name}"])
    if test:
        results["test prediction"] = placed(test.rows, test.actual - test.residuals)
        results["test residual"] = placed(test.rows, test.residuals)
    contents, computed = least_contents(table, analysis.spec), analysis.spec.without_unused().computed
    in_file = with_computed(table, analysis.spec.but(counts=None, out_of=None))
    frame = in_file.frame(None if whole else [*contents.names, *(each.name for each in computed)])
    if table.origin is not None:  # the cases of one row share its prediction, but not its part in the split
        shared = pd.DataFrame(results, table.origin).drop(columns=_OF_ONE_CASE, errors="ignore")
        results = dict(shared[~shared.index.duplicated()].reindex(frame.index).assign(row=frame.index + 1).items())
    for place, (heading, values) in enumerate(results.items()):
        while heading in frame:
            heading += " (model)"
        frame.insert(place, heading, values)
    return frame.iloc[in_file.visible_rows] if whole else frame[contents.kept_rows(table)]
