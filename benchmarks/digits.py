"""Correct digits in the worst coefficient on NIST's certified regression sets."""

import json
import warnings
from decimal import Decimal
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from benchmarks.markdown import header, row
from core.analysis import analyse
from core.data.read import read
from core.spec.spec import Feature, Spec, StandardErrorKind

FOLDER = Path(__file__).parents[2] / "shared/data/nist"


def digits(found: list[float], certified: list[str]) -> str:
    """NIST's log relative error, or the log absolute error where the certified value is zero."""
    pairs = zip(map(Decimal, found), map(Decimal, certified), strict=True)
    worst = max(abs(value - truth) / (abs(truth) or 1) for value, truth in pairs)
    return f"{min(15, max(0, -worst.log10())):.1f}"


def run() -> None:
    if not FOLDER.is_dir():
        print("Skipped: NIST's files are not in ../shared/data/nist.")
        return
    header("set", "Slopewise", "its standard errors", "scikit-learn", "statsmodels", "its standard errors")
    for name, known in sorted(json.loads((FOLDER / "certified.json").read_text()).items()):
        table, intercept = read((FOLDER / f"{name}.csv").read_bytes()).table, known["intercept"]
        features = tuple(Feature(column, known["degree"]) for column in table.names[1:])
        ours = analyse(table, Spec("y", features, intercept=intercept, errors=StandardErrorKind.CLASSICAL)).coefficients
        y = table["y"].numbers
        x = np.column_stack([table[f.column].numbers ** k for f in features for k in range(1, f.degree + 1)])
        learnt = LinearRegression(fit_intercept=intercept).fit(x, y)
        with warnings.catch_warnings(action="ignore"):
            modelled = sm.OLS(y, sm.add_constant(x) if intercept else x).fit()
        row(
            name,
            digits([c.raw.value for c in ours], known["coefficients"]),
            digits([c.raw.error for c in ours], known["standard_errors"]),
            digits(([learnt.intercept_] if intercept else []) + list(learnt.coef_), known["coefficients"]),
            digits(list(modelled.params), known["coefficients"]),
            digits(list(modelled.bse), known["standard_errors"]),
        )
