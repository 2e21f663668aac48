"""How often default 95% prediction intervals hold new rows, over many simulated tables."""

import numpy as np
import pandas as pd

from benchmarks.markdown import header, row
from core.analysis import analyse
from core.data.table import Table
from core.estimators import ESTIMATORS
from core.predict.predictor import Predictor
from core.spec.spec import Spec, StandardErrorKind

TABLES, NEW_ROWS = 60, 1_500
PLAIN = Spec("y").with_features("abc")


def draw(rng: np.random.Generator, rows: int, errors: str) -> Table:
    x = rng.uniform(0, 1, (rows, 3))
    mean = 1 + x @ [6, 2, 1]
    target = {
        "bell-shaped": mean + rng.normal(size=rows),
        "skewed": mean + rng.lognormal(0, 0.8, rows),
        "growing": mean + 0.2 * mean * rng.normal(size=rows),
        "skewed and growing": mean + 0.2 * mean * (rng.exponential(size=rows) - 1),
        "multiplying": np.exp(mean / 3 + 0.4 * rng.normal(size=rows)),
    }[errors]
    return Table.from_frame(pd.DataFrame(x, columns=[*"abc"]).assign(y=target))


def covered(errors: str, rows: int, spec: Spec) -> list[str]:
    """Overall, and in each third of the predictions."""
    rng, thirds = np.random.default_rng(0), []
    for _ in range(TABLES):
        predictor, new = Predictor(analyse(draw(rng, rows, errors), spec)), draw(rng, NEW_ROWS, errors)
        found, actual = predictor.predict(new), new["y"].numbers
        inside = (found.low <= actual) & (actual <= found.high)
        thirds.append(inside[np.argsort(found.estimate)].reshape(3, -1).mean(axis=1))
    return [f"{share:.1%}" for share in (np.mean(thirds), *np.mean(thirds, axis=0))]


def run() -> None:
    header("errors", "rows", "model", "covered", "lowest third", "middle", "highest")
    cases = [("bell-shaped", rows, "least squares", PLAIN) for rows in (30, 300)]
    cases += [("skewed", rows, "least squares", PLAIN) for rows in (30, 100, 300)]
    cases += [("multiplying", rows, "log target", PLAIN.but(log_target=True)) for rows in (30, 300)]
    cases += [("growing", rows, "least squares", PLAIN) for rows in (50, 100, 300, 3_000)]
    cases += [("growing", 300, "classical, for contrast", PLAIN.but(errors=StandardErrorKind.CLASSICAL))]
    cases += [("skewed and growing", 300, e.label.lower(), PLAIN.with_estimator(e)) for e in ESTIMATORS.values()]
    cases += [("skewed", 40, e.label.lower(), PLAIN.with_estimator(e)) for e in list(ESTIMATORS.values())[1:]]
    for errors, rows, name, spec in cases:
        row(errors, f"{rows:,}", name, *covered(errors, rows, spec))
