"""What other libraries do with the orders of `tables.py`. Each reads the same file that Slopewise does."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.tables import ORDER_FEATURES, ORDER_NUMBERS

_QUANTREG = """
suppressMessages(library(quantreg))
orders <- read.csv(commandArgs(TRUE)[1])
fit <- function(how) rq(amount ~ ., data = orders, method = how)
seconds <- function(how) tryCatch(system.time(fit(how))[[3]], error = function(e) Inf)
cat(suppressWarnings(min(sapply(c("fn", "pfn"), seconds))))
"""


def glum(path: Path, target: str, family: str) -> None:
    """The fit with robust errors, a test set and five folds."""
    from glum import GeneralizedLinearRegressor
    from sklearn.model_selection import KFold, train_test_split

    frame = pd.read_parquet(path).dropna()
    model = GeneralizedLinearRegressor(family=family, alpha=0, drop_first=True, robust=True)
    model.fit(frame[ORDER_FEATURES], frame[target], store_covariance_matrix=True)
    train, test = train_test_split(frame, test_size=0.2, random_state=42)
    folds = [(train.iloc[a], train.iloc[b]) for a, b in KFold(5, shuffle=True, random_state=42).split(train)]
    for seen, held in [(train, test), *folds]:
        model.fit(seen[ORDER_FEATURES], seen[target]).predict(held[ORDER_FEATURES])


def pyfixest(path: Path, *absorbed: str) -> None:
    """One fit, with errors clustered by customer."""
    import pyfixest

    formula = f"amount ~ {' + '.join(ORDER_NUMBERS)} | {' + '.join(absorbed)}"
    pyfixest.feols(formula, pd.read_parquet(path), vcov={"CRV1": "customer"}).se()


def quantreg_seconds(path: Path) -> float:
    """Returns the time of one fit by the quicker of R's methods `fn` and `pfn`."""
    pd.read_parquet(path)[[*ORDER_FEATURES, "amount"]].to_csv(text := path.with_suffix(".csv"), index=False)
    return float(subprocess.run(["Rscript", "-e", _QUANTREG, text], capture_output=True, check=True).stdout)


def autoets(path: Path, season: int, ahead: int) -> None:
    """Each series' forecast, and eight more from earlier dates."""
    from statsforecast.models import AutoETS

    for _, own in pd.read_parquet(path).groupby("shop", observed=True):
        y = own["sales"].to_numpy(np.float64)
        for end in len(y) - np.append(0, ahead + ahead // 3 * np.arange(8)):
            AutoETS(season_length=season).forecast(y[:end], ahead, level=[95])
