"""The whole script: read, choose rows, fit, and assert."""

import math
import re
from collections.abc import Iterator
from textwrap import indent

import numpy as np

from core.analysis import Analysis
from core.design.inputs import Number
from core.errors import SpecError
from core.evaluate.model import Model
from core.share.script import data, rows, ties
from core.share.script.literals import cell, items, names, real
from core.share.script.terms import Terms, keys
from core.spec.reading import Kind
from core.spec.spec import Estimator

# Rounding allowed in a standardized coefficient, as a share of the target's spread. Iterative methods stop early.
_ROUNDING = {Estimator.LASSO: 1e-5, Estimator.HUBER: 1e-6, Estimator.LAD: 1e-7}
_USUAL_ROUNDING = 1e-8

_IMPORTS = """import sys
from hashlib import sha256
from math import comb
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn import metrics
from sklearn.linear_model import Lasso
from sklearn.linear_model import LinearRegression
from sklearn.linear_model import QuantileRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupShuffleSplit
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler"""


def require_reproducible(analysis: Analysis) -> None:
    if not analysis.model.converged or (analysis.test and not analysis.test.model.converged):
        raise SpecError(
            "The fit did not converge, so no script can reproduce it; try fewer terms or another estimator."
        )


def script(analysis: Analysis, clean: data.Clean | None) -> str:
    """`clean` is the table that comes with it; without one, it reads the user's own file."""
    require_reproducible(analysis)
    writer = _Writer(analysis)
    cells = {
        "Read the table": data.reading(analysis.table, analysis.spec.columns, clean),
        "Choose the rows": rows.choosing(analysis),
        "The model": writer.model(),
        "The coefficients": writer.coefficients(),
        "The test scores": writer.scores(),
    }
    body = "".join(f"\n# %% {title}\n" + "\n".join(lines) + "\n" for title, lines in cells.items())
    imports = [line for line in _IMPORTS.splitlines() if not line or _uses(body, line.split()[-1])]
    return "\n".join([_docstring(clean), "", *imports, body, "print('Everything matches Slopewise.')", ""])


def _uses(body: str, name: str) -> bool:
    return re.search(rf"\b{name}[.(,]", body) is not None


def _docstring(clean: data.Clean | None) -> str:
    usage = "Give it the data file as its argument."
    if clean:
        why = "The data file needed cleaning, so" if clean.replaces else "So that it runs anywhere,"
        usage = f"{why} a clean table comes with it; keep the two in one folder.\n"
        usage += "It reads that table unless it is given another of the same layout as its argument."
    return (
        '"""Recomputes a Slopewise regression, and fails if the numbers differ.\n\n'
        f'{usage}\nIt needs pandas, scikit-learn and statsmodels.\n"""'
    )


class _Writer:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.spec, self.table = analysis, analysis.spec, analysis.table
        fits = [(analysis.model, analysis.in_sample.rows)]
        fits += [(analysis.test.model, analysis.split.train)] if analysis.test else []
        self.tied = any(ties.is_tied(model, self.table, seen, self.spec.estimator) for model, seen in fits)
        # Raw columns read best, but powers and far-off values such as dates lose digits unless they are centred.
        numbers = [source for source in analysis.design.inputs if isinstance(source, Number)]
        awkward = any(source.degree > 1 or abs(source.centre) > 1e3 * source.scale for source in numbers)
        self.terms = Terms(analysis, awkward or self.tied or self.spec.estimator is not Estimator.OLS)
        self.drops = any(self.terms.lacking(model) for model, _ in fits)
        self.weighted = self.spec.weights is not None
        # Without an intercept, the target's level is part of what is fitted.
        level = abs(float(analysis.in_sample.fitted.mean())) * (1e-5 if self.spec.intercept else 1)
        self.rounding = _ROUNDING.get(self.spec.estimator, _USUAL_ROUNDING) * (analysis.in_sample.spread + level)

    def model(self) -> Iterator[str]:
        target = self.analysis.design.target
        values = cell(target.column)
        if self.table[target.column].kind is not Kind.NUMBER:
            values = f"({values} == {target.yes!r}).astype(float)"
        yield f"y = np.log({values})" if target.log else f"y = {values}"
        if self.spec.weights:
            yield f"w = {cell(self.spec.weights)}"
        parameters = "seen" + ", penalty" * self.spec.estimator.penalised + ", without" * self.drops
        yield f"\n\ndef fit({parameters}{', theirs' * self.tied}):"
        yield '    """Learn from the rows `seen`. Returns the coefficients, and a prediction for every row."""'
        yield indent("\n".join(self._fitting()), "    ") + "\n"

    def _fitting(self) -> Iterator[str]:
        yield from self.terms.building(self.weighted)
        yield "A = X.loc[seen]" + ".drop(columns=without)  # redundant, or not in these rows" * self.drops
        yield from self._estimating()
        if self.drops:
            yield "b = b.reindex(X.columns, fill_value=0.0)"
        if self.tied:
            yield from self._tie()
        yield "predicted = X @ b"
        if self.spec.log_target:
            weights = ", weights=w[seen]" * self.weighted
            yield f"smearing = np.average(np.exp(y[seen] - predicted[seen]){weights})  # Duan's, to undo the log"
            yield "predicted = np.exp(predicted) * smearing"
        yield from self.terms.unscaling()
        yield "return b, predicted"

    def _estimating(self) -> Iterator[str]:
        estimator, weighted, intercept = self.spec.estimator, self.weighted, self.spec.intercept
        if estimator is Estimator.OLS:
            yield f"b = sm.{'WLS(y[seen], A, w[seen])' if weighted else 'OLS(y[seen], A)'}.fit(method='qr').params"
        elif estimator is Estimator.HUBER:
            yield from ["root = np.sqrt(w[seen])"] * weighted
            model = "sm.RLM(y[seen] * root, A.mul(root, axis=0))" if weighted else "sm.RLM(y[seen], A)"
            yield f"b = {model}.fit(maxiter=200, conv='coefs', tol={1e-5 * self.rounding:.0e}).params  # Huber's"
        elif estimator is Estimator.LAD:
            yield "model = QuantileRegressor(quantile=0.5, alpha=0, fit_intercept=False, solver='highs-ipm')"
            yield f"model.fit(A, y[seen] / y.std(){', sample_weight=np.sqrt(w[seen] / w.mean())' * weighted})"
            yield "b = pd.Series(model.coef_ * y.std(), A.columns)"
        else:
            free, weights = "" if intercept else ", fit_intercept=False", ", weights=w[seen]" * weighted
            if estimator is Estimator.RIDGE:
                yield f"model = Ridge(penalty * {'w[seen].sum()' if weighted else 'len(A)'}, solver='svd'{free})"
            elif estimator is Estimator.LASSO:
                centred = f"(y[seen] - np.average(y[seen]{weights}))" if intercept else "y[seen]"
                yield f"spread = np.sqrt(np.average({centred} ** 2{weights}))"
                yield f"model = Lasso(penalty * spread, precompute=True, tol=1e-12, max_iter=200_000{free})"
            else:
                yield f"model = LinearRegression(positive=True{free})"
            yield f"model.fit({'A.iloc[:, 1:]' if intercept else 'A'}, y[seen]{', sample_weight=w[seen]' * weighted})"
            yield f"b = pd.Series({'[model.intercept_, *model.coef_]' if intercept else 'model.coef_'}, A.columns)"

    def _tie(self) -> Iterator[str]:
        yield "# Several answers can be equally good here. Check that Slopewise's is one of them, and go on with it."
        if self.spec.estimator is Estimator.LAD:
            weights = ", weights=np.sqrt(w[seen])" * self.weighted
            yield f"best, found = (np.average(abs(y - X @ each)[seen]{weights}) for each in (b, theirs))"
        else:
            yield "best, found = X.loc[seen] @ b, X.loc[seen] @ theirs"
        yield f"np.testing.assert_allclose(found, best, rtol=0, atol={10 * self.rounding:.0e})"
        yield "b = pd.Series(theirs, X.columns)"

    def _call(self, result: str, model: Model, seen: np.ndarray, mask: str) -> Iterator[str]:
        arguments = [mask]
        if self.spec.estimator.penalised:
            if not self.spec.penalty:
                yield "# Slopewise chose the penalty by cross-validation on the training rows."
            arguments.append(f"penalty={real(model.penalty or 0)}")
        if self.drops:
            yield f"without = {names(self.terms.lacking(model))}"
            arguments.append("without=without")
        if self.tied:
            values = ties.standardized(model, self.table, seen, model is self.analysis.model)
            known = dict(zip(keys(model.design), values, strict=True))
            yield f"theirs = {items((real(known.get(key, 0)) for key in self.terms.names), filled=True)}"
            arguments.append("theirs=theirs")
        yield f"{result} = fit({', '.join(arguments)})"

    def coefficients(self) -> Iterator[str]:
        analysis, model, seen = self.analysis, self.analysis.model, self.analysis.in_sample.rows
        trained = len(seen) < len(analysis.split.rows)
        yield from self._call("coefficients, _", model, seen, "~test" if trained else "np.full(len(data), True)")
        expected = []
        units = ties.raw_units(model, self.table, seen)
        for key, coefficient, unit in zip(keys(model.design), analysis.coefficients, units, strict=True):
            if coefficient.repeats is None:
                value = coefficient.raw.value
                allowed = 1e-6 * abs(value) + self.rounding * unit
                expected.append(f"{self.terms.names[key]!r}: ({real(value)}, {allowed:.0e})")
        yield "# Slopewise's value for each term, and the rounding allowed."
        yield f"expected = {items(expected, '{}')}"
        yield "for term, (value, allowed) in expected.items():"
        yield "    print(f'{term:30} {coefficients[term]:.8g}')"
        yield "    np.testing.assert_allclose(coefficients[term], value, rtol=0, atol=allowed, err_msg=term)"

    def scores(self) -> Iterator[str]:
        if (test := self.analysis.test) is None:
            yield "# This analysis has none."
            return
        yield from self._call("_, predicted", test.model, self.analysis.split.train, "~test")
        yield f"actual = {cell(self.spec.target)}[test]" if self.spec.log_target else "actual = y[test]"
        # On the fitted scale, a log target's rounding is a share of its value.
        rounding = self.rounding * (float(test.actual.mean()) if self.spec.log_target else 1)
        rmse, mae, r2 = test.scores.rmse, test.scores.mae, test.scores.r2
        allowed = 1e-6 * rmse + 10 * rounding
        scores = [("RMSE", "root_mean_squared_error", rmse, allowed), ("MAE", "mean_absolute_error", mae, allowed)]
        if math.isfinite(r2):
            scores.append(("R2", "r2_score", r2, 1e-9 + (2 * allowed * (1 - r2) / rmse if rmse else 0)))
        listed = (f"('Test {name}', metrics.{how}, {real(value)}, {slack:.0e})" for name, how, value, slack in scores)
        yield f"for name, measure, value, allowed in {items(listed)}:"
        yield f"    score = measure(actual, predicted[test]{', sample_weight=w[test]' * self.weighted})"
        yield "    print(f'{name:30} {score:.8g}')"
        yield "    np.testing.assert_allclose(score, value, rtol=0, atol=allowed, err_msg=name)"
