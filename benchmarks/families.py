"""Logistic and Poisson regression: false alarms on sound data, and speed and memory on a million rows."""

import tracemalloc

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_validate, train_test_split

from benchmarks.markdown import header, row
from benchmarks.timing import seconds
from core.analysis import analyse
from core.checks.finding import Status
from core.checks.run import findings
from core.data.table import Table
from core.spec.spec import FamilyName, Spec
from core.threads import use_one_thread

TABLES = 100


def sound(rng: np.random.Generator, family: FamilyName, rows: int, features: int, level: float) -> pd.DataFrame:
    frame = pd.DataFrame(rng.normal(size=(rows, features))).add_prefix("x")
    linear = level + frame.sum(axis=1) / np.sqrt(features)
    drawn = rng.poisson(np.exp(linear)) if family is FamilyName.POISSON else rng.logistic(size=rows) < linear
    return frame.assign(y=1.0 * drawn)


def statuses(frame: pd.DataFrame, family: FamilyName) -> set[Status]:
    spec = Spec("y", family=family).adding(*frame.columns[:-1])
    return {finding.status for finding in findings(analyse(Table.from_frame(frame), spec))}


def notebook(frame: pd.DataFrame) -> None:
    """statsmodels' GLM with robust errors, and scikit-learn's split and 5-fold cross-validation."""
    x, y = frame.iloc[:, :-1], frame["y"]
    sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(cov_type="HC1")
    seen_x, test_x, seen_y, _ = train_test_split(x, y, test_size=0.2, random_state=42)
    model, folds = LogisticRegression(C=np.inf), KFold(5, shuffle=True, random_state=42)
    cross_validate(model, seen_x, seen_y, cv=folds, scoring=["neg_log_loss", "neg_brier_score", "roc_auc"])
    model.fit(seen_x, seen_y).predict_proba(test_x)


def run() -> None:
    rng = np.random.default_rng(0)
    large = sound(rng, FamilyName.LOGISTIC, 10**6, 20, -1)
    theirs = min(seconds(lambda: notebook(large)) for _ in range(2))
    use_one_thread()
    table, spec = Table.from_frame(large), Spec("y", family=FamilyName.LOGISTIC).adding(*large.columns[:-1])
    ours = min(seconds(lambda: analyse(table, spec).coefficients) for _ in range(2))
    tracemalloc.start()
    findings(analyse(table, spec))
    memory = 1 + tracemalloc.get_traced_memory()[1] / large.memory_usage().sum()
    tracemalloc.stop()
    header("notebook", "Slopewise", "times faster", "peak memory over the table's")
    row(f"{theirs:.1f} s", f"{ours:.1f} s", f"{theirs / ours:.1f}", f"{memory:.1f}")

    print()
    header("sound data", "rows", "any problem", "any problem or caution")
    cases = {
        "logistic": (FamilyName.LOGISTIC, 0),
        "logistic, 7% yes": (FamilyName.LOGISTIC, -3),
        "Poisson": (FamilyName.POISSON, 0.5),
    }
    for name, (family, level) in cases.items():
        for rows in (300, 3_000):
            found = [statuses(sound(rng, family, rows, 3, level), family) for _ in range(TABLES)]
            shares = [np.mean([bool(each & set(list(Status)[:worst])) for each in found]) for worst in (1, 2)]
            row(name, f"{rows:,}", *(f"{share:.0%}" for share in shares))
