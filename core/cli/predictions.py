"""What `--predict` prints, with or without `--solve`."""

import sys
from dataclasses import asdict

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.data.table import Table
from core.data.write import write_csv
from core.predict.new_rows import matching
from core.predict.predictor import Predictor, flags, with_predictions
from core.predict.solve import InversePrediction, solve


def _solved(analysis: Analysis, new: Table, feature: str) -> list[InversePrediction]:
    wanted = new[matching(new, analysis.spec.target) or analysis.spec.target].numbers
    others = Table(tuple(column for column in new.columns if column.name != matching(new, feature)))
    return solve(Predictor(analysis), feature, others, np.asarray(wanted))


def records(analysis: Analysis, new: Table, unknown: str | None) -> pd.DataFrame:
    if unknown:
        return pd.DataFrame(map(asdict, _solved(analysis, new, unknown)))
    found = Predictor(analysis).predict(new)
    names = ["estimate", "low", "high", "extrapolated", "average_low", "average_high"]
    frame = pd.DataFrame({name: getattr(found, name) for name in names})
    frame["note"] = pd.Series(found.notes, dtype=object)
    if analysis.design.target.family.predicts_chance:
        frame["flagged"] = pd.Series(flags(analysis, found.estimate)).map({"yes": True, "no": False}).astype(object)
    return frame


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
