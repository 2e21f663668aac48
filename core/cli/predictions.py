"""What `--predict` prints, with or without `--solve`."""

import sys
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Table
from core.data.write import write_csv
from core.predict.new_rows import matching
from core.predict.predictor import Predictor, with_predictions
from core.predict.solve import Solution, solve


def _solved(analysis: Analysis, new: Table, feature: str) -> list[Solution]:
    wanted = new[matching(new, analysis.spec.target) or analysis.spec.target].numbers
    others = Table(tuple(column for column in new.columns if column.name != matching(new, feature)))
    return solve(Predictor(analysis), feature, others, np.asarray(wanted))


def records(analysis: Analysis, new: Table, unknown: str | None) -> list[dict[str, Any]]:
    if unknown:
        return list(map(asdict, _solved(analysis, new, unknown)))
    found = Predictor(analysis).predict(new)
    columns = {
        "estimate": found.estimate,
        "low": found.low,
        "high": found.high,
        "extrapolated": found.extrapolated,
        "average_low": found.average_low,
        "average_high": found.average_high,
        "note": found.notes,
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def print_csv(analysis: Analysis, new: Table, unknown: str | None) -> None:
    if unknown:
        found = pd.DataFrame(map(asdict, _solved(analysis, new, unknown))).rename(
            columns={"estimate": f"solved {unknown}"}
        )
        frame = pd.concat([found, new.frame()], axis=1)
    else:
        frame = with_predictions(analysis, new.frame(), Predictor(analysis).predict(new))
    sys.stdout.flush()
    write_csv(frame, sys.stdout.buffer)
