"""The whole script: read, choose rows, fit, and assert."""

import math
import re
from collections.abc import Iterator
from textwrap import indent

import numpy as np

from core.analysis import Analysis
from core.errors import SpecError
from core.estimators.base import ScriptContext
from core.evaluate.model import Model
from core.share.script import computed, data, fitting, question, rows, ties
from core.share.script.literals import cell, items, level, names, real
from core.share.script.terms import Terms

_IMPORTS = """import sys
from hashlib import sha256
from itertools import combinations
from math import comb
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn import metrics
{estimator}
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
        "Read the table": data.reading(analysis.table, analysis.spec.file_columns, clean),
        "Computed columns": computed.computing(analysis.table, analysis.spec),
        "Choose the rows": rows.choosing(analysis),
        "The model": writer.model(),
        "The coefficients": writer.coefficients(),
        "The question": question.answering(analysis, writer.terms),
        "The test scores": writer.scores(),
    }
    body = "".join(f"\n# %% {title}\n" + text + "\n" for title, lines in cells.items() if (text := "\n".join(lines)))
    possible = _IMPORTS.replace(
        "{estimator}\n", "".join(f"{line}\n" for line in analysis.spec.estimator.script_imports)
    )
    imports = [line for line in possible.splitlines() if not line or _uses(body, line.split()[-1])]
    return "\n".join([_docstring(clean), "", *imports, body, "print('Everything matches Slopewise.')", ""])


def _uses(body: str, name: str) -> bool:
    return re.search(rf"\b{name}[.(,]", body) is not None


def _is_far_off(values: np.ndarray) -> bool:
    return bool(np.abs(values).max() > 500 * np.ptp(values))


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
        awkward = any(
            n.size > 1 or _is_far_off(n.positions(self.table, fits[0][1])) for n in analysis.design.numbers.values()
        )
        self.terms = Terms(analysis, awkward or self.tied or not self.spec.estimator.least_squares)
        self.firth = any(model.firth for model, _ in fits)
        self.drops = any(self.terms.dropped(model) for model, _ in fits)
        # Without an intercept, the target's level is part of what is fitted.
        height = abs(float(analysis.in_sample.fitted.mean())) * (1e-5 if self.spec.intercept else 1)
        self.rounding = self.spec.estimator.script_rounding * (analysis.in_sample.spread + height)
        self.generalised = analysis.design.target.generalised
        if self.generalised:
            self.rounding = 10 * self.spec.estimator.script_rounding + 1e-6
        self.context = ScriptContext(self.spec.weights is not None, self.spec.intercept, self.rounding)

    def model(self) -> Iterator[str]:
        target = self.analysis.design.target
        values = cell(target.column)
        yield (
            f"actual = {values}"
            if target.yes is None
            else f"actual = ({values} == {level(self.table[target.column], target.yes)}).astype(float)"
        )
        yield f"y = {target.family.script_link('actual')}"
        if self.spec.weights:
            yield f"w = {cell(self.spec.weights)}"
        yield from self.terms.defining(self.analysis.design)
        yield from fitting.definitions(self.analysis)
        parameters = (
            "seen" + ", firth" * self.firth + ", penalty" * self.spec.estimator.penalised + ", without" * self.drops
        )
        yield f"def fit({parameters}{', theirs' * self.tied}):"
        yield '    """Learn from the rows `seen`. Returns the coefficients, and a prediction for every row."""'
        yield indent("\n".join(self._fitting()), "    ") + "\n"

    def _fitting(self) -> Iterator[str]:
        yield from self.terms.building(self.context.weights("sample_weight"))
        yield "A = X.loc[seen]" + ".drop(columns=without)  # redundant, or not in these rows" * self.drops
        yield from fitting.solving(self.analysis, self.context, self.firth)
        if self.drops:
            yield "b = b.reindex(X.columns, fill_value=0.0)"
        if self.tied:
            yield from self._tie()
        yield f"predicted = {fitting.linear_predictor(self.analysis)}"
        yield from self.analysis.design.target.family.script_mean(self.context)
        yield from self.terms.unscaling()
        yield "return b, predicted"

    def _tie(self) -> Iterator[str]:
        yield "# Several answers can be equally good here. Check that Slopewise's is one of them, and go on with it."
        yield f"best, found = ({self.spec.estimator.script_objective(self.context)} for each in (b, theirs))"
        yield f"np.testing.assert_allclose(found, best, rtol=0, atol={10 * self.rounding:.0e})"
        yield "b = pd.Series(theirs, X.columns)"

    def _call(self, result: str, model: Model, seen: np.ndarray, mask: str) -> Iterator[str]:
        arguments = [mask, *[f"firth={model.firth}"] * self.firth]
        if self.spec.estimator.penalised:
            if not self.spec.penalty:
                yield "# Slopewise chose the penalty by cross-validation on the training rows."
            arguments.append(f"penalty={real(model.penalty or 0)}")
        if self.drops:
            yield f"without = {names(self.terms.dropped(model))}"
            arguments.append("without=without")
        if self.tied:
            values = ties.standardized(model, self.table, seen, model is self.analysis.model)
            yield f"theirs = {items(map(real, values), filled=True)}"
            arguments.append("theirs=theirs")
        yield f"{result} = fit({', '.join(arguments)})"

    def coefficients(self) -> Iterator[str]:
        analysis, model, seen = self.analysis, self.analysis.model, self.analysis.in_sample.rows
        trained = len(seen) < len(analysis.split.rows)
        yield from self._call("coefficients, _", model, seen, "~test" if trained else "np.full(len(data), True)")
        expected = []
        units = ties.raw_units(model, self.table, seen)
        for coefficient, unit in zip(analysis.coefficients, units, strict=True):
            if coefficient.repeats is None:
                value = coefficient.raw.value
                allowed = 1e-6 * abs(value) + self.rounding * unit
                expected.append(f"{self.terms.names[coefficient.term]!r}: ({real(value)}, {allowed:.0e})")
        yield "# Slopewise's value for each term, and the rounding allowed."
        yield f"expected = {items(expected, '{}')}"
        yield "for term, (value, allowed) in expected.items():"
        yield "    print(f'{term:30} {coefficients[term]:.8g}')"
        yield "    np.testing.assert_allclose(coefficients[term], value, rtol=0, atol=allowed, err_msg=term)"

    def scores(self) -> Iterator[str]:
        if (test := self.analysis.test) is None:
            yield "# This analysis has none."
            return
        if (relearnt := list(self.terms.defining(test.model.design))) != list(
            self.terms.defining(self.analysis.design)
        ):
            yield "# The terms again, with all that they learn taken from the training rows alone."
            yield from relearnt
        yield from self._call("_, predicted", test.model, self.analysis.split.train, "~test")
        # The rounding is on the fitted scale, and the scores are in the target's own units.
        family, mean = self.analysis.design.target.family, test.actual.mean(keepdims=True)
        rounding = (
            self.rounding * (mean.item() + 1)
            if self.generalised
            else (family.inverse_link(family.link(mean) + self.rounding) - mean).item()
        )
        rmse, mae, r2 = test.scores.rmse, test.scores.mae, test.scores.r2
        allowed = 1e-6 * rmse + 10 * rounding
        scores = [("RMSE", "root_mean_squared_error", rmse, allowed), ("MAE", "mean_absolute_error", mae, allowed)]
        if math.isfinite(r2):
            scores.append(("R2", "r2_score", r2, 1e-9 + (2 * allowed * (1 - r2) / rmse if rmse else 0)))
        for name, function in family.script_scores().items() if np.ptp(test.actual) else ():
            scores.append((name, function, test.scores.more[name], 100 * allowed))
        listed = (f"('Test {name}', metrics.{how}, {real(value)}, {slack:.0e})" for name, how, value, slack in scores)
        yield f"for name, measure, value, allowed in {items(listed)}:"
        yield f"    score = measure(actual[test], predicted[test]{self.context.weights('sample_weight', 'w[test]')})"
        yield "    print(f'{name:30} {score:.8g}')"
        yield "    np.testing.assert_allclose(score, value, rtol=0, atol=allowed, err_msg=name)"
