"""The coefficients and the rows as CSV, at full precision."""

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.write import to_csv


def coefficients_csv(analysis: Analysis) -> bytes:
    level = f"{100 * analysis.spec.confidence:g}%"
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
        for c in analysis.coefficients
    ]
    return to_csv(pd.DataFrame(rows), for_excel=True)


def rows_csv(analysis: Analysis) -> bytes:
    """Every row of the table in its order, so that the results can be pasted beside the original."""
    table, split, model, test = analysis.table, analysis.split, analysis.model, analysis.test
    name = analysis.design.target.name

    def placed(rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        column = np.full(len(table), np.nan)
        column[rows] = values
        return column

    roles = np.zeros(len(table), np.int8)
    roles[split.train], roles[split.test] = 1, 2
    results = {
        "row": np.arange(1, len(table) + 1),
        "used as": pd.Categorical.from_codes(roles, ["not used", "training", "test"]),
        f"predicted {name}": placed(split.rows, model.predict(table, split.rows)),
        "residual": placed(split.rows, model.residuals(table, split.rows)[0]),
    }
    if test:
        results["test prediction"] = placed(test.rows, test.actual - test.residuals)
        results["test residual"] = placed(test.rows, test.residuals)
    frame = table.frame()
    for place, (heading, values) in enumerate(results.items()):
        while heading in frame:
            heading += " (model)"
        frame.insert(place, heading, values)
    return to_csv(frame if table.withheld is None else frame[~table.withheld], for_excel=True)
