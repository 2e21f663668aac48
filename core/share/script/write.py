"""The whole script: read, choose rows, fit, score, and compare with Slopewise."""

import re
from collections.abc import Iterator
from textwrap import indent

import numpy as np

from core.analysis import Analysis
from core.errors import SpecError
from core.estimators.base import ScriptContext
from core.fit.sandwich import newey_west_lag
from core.share.script import data, rows
from core.share.script.literals import cell, items, level, names, real
from core.share.script.terms import Terms
from core.spec.spec import StandardErrorKind

# A script gets those of these lines whose name it uses.
_IMPORTS = """import sys
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.interpolate import PPoly
from sklearn import linear_model
from sklearn import metrics
from sklearn.model_selection import GroupShuffleSplit
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler"""

_WITHIN = '''

def within(values):
    """Takes out each group's mean, which is the same as giving each group an intercept."""
    for _ in range({rounds}):
        for name in {groups}:
            groups = data.loc[rows, name]
            values = values - {means}
    return values

'''
_MEANS = "values.groupby(groups).transform('mean')"
_WEIGHTED_MEANS = (
    "values.mul(w[rows] / w[rows].groupby(groups).transform('sum'), axis=0).groupby(groups).transform('sum')"
)


def script(analysis: Analysis, table_name: str | None) -> str:
    """`table_name` is the file of `data.rows_used` that comes with it. Without one, it reads the user's own file."""
    writer = _Writer(analysis)
    cells = {
        "Read the table": data.reading(analysis, table_name),
        "Choose the rows": rows.as_marked(analysis) if table_name else rows.choosing(analysis),
        "The terms": writer.columns(),
        "The model": writer.model(),
        "The test score": writer.score(),
        "Compare with Slopewise. Delete this part to use the script on other data": writer.comparison(),
    }
    texts = {title: "\n".join(lines) for title, lines in cells.items()}
    body = "".join(f"\n# %% {title}\n{text}\n" for title, text in texts.items() if text)
    imports = [line for line in _IMPORTS.splitlines() if not line or re.search(rf"\b{line.split()[-1]}[.(,]", body)]
    usage = "Keep it in one folder with its table." if table_name else "Give it the data file as its argument."
    about = f'"""Fits a Slopewise regression with pandas, statsmodels and scikit-learn.\n\n{usage}\n"""'
    return "\n".join([about, "", *imports, body]).replace("\n\n\nimport", "\n\nimport")


class _Writer:
    def __init__(self, analysis: Analysis) -> None:
        if not analysis.model.converged:
            raise SpecError(
                "The fit did not converge, so no script can repeat it; try fewer terms or another estimator."
            )
        if analysis.table.frequencies is not None or analysis.spec.out_of:
            raise SpecError("There is no script for rows of trials, or for rows that stand for this many cases.")
        self.analysis, self.spec = analysis, analysis.spec
        self.test = None if self.spec.absorb else analysis.test
        generalised = analysis.design.target.generalised
        self.context = ScriptContext(
            weighted=bool(self.spec.weights),
            intercept=self.spec.intercept,
            family=generalised.script_family if generalised else "",
            exposure=bool(self.spec.exposure),
        )
        self.fit = self.spec.estimator.script(self.context)
        self.terms = Terms(analysis, self.fit)

    def _errors(self) -> str:
        """Returns statsmodels' arguments for the nearest kind of standard error that it has."""
        errors, arguments = self.analysis.errors, []
        if errors.cluster:
            groups = f"pd.factorize(data.loc[rows, {errors.cluster!r}])[0]"
            arguments = ["cov_type='cluster'", f"cov_kwds={{'groups': {groups}}}"]
        elif errors.kind is StandardErrorKind.HAC:
            lag = newey_west_lag(len(self.analysis.in_sample.rows))
            arguments = ["cov_type='HAC'", f"cov_kwds={{'maxlags': {lag}}}"]
        elif errors.kind is StandardErrorKind.HC3 and self.analysis.in_sample.unit_leverage.any():
            arguments = ["cov_type='HC1'"]  # statsmodels' HC3 divides by zero there
        elif errors.kind is not StandardErrorKind.CLASSICAL:
            arguments = [f"cov_type={errors.kind.upper()!r}"]
        if arguments and not self.analysis.design.working:
            arguments.append("use_t=True")
        return ", ".join(arguments)

    def columns(self) -> Iterator[str]:
        spec, target = self.spec, self.analysis.design.target
        if spec.time:
            yield f"data = data.sort_values({spec.time!r}, kind='stable')"
        yield f"rows = {'train' if spec.from_training and len(self.analysis.split.test) else 'data.index'}"
        actual = cell(target.column)
        if target.yes is not None:
            actual = f"({actual} == {level(self.analysis.table[target.column], target.yes)}).astype(float)"
        yield f"actual = {actual}"
        yield f"y = {target.family.script_link('actual')}"
        if spec.weights:
            yield f"w = {cell(spec.weights)}"
        if spec.exposure:
            yield f"exposure = {cell(spec.exposure)}"
        yield from self.terms.lines()
        if spec.absorb:
            means = _WEIGHTED_MEANS if spec.weights else _MEANS
            yield _WITHIN.format(rounds=1_000 if spec.absorb[1:] else 1, groups=names(spec.absorb), means=means)
            yield f"slopes = {'X.columns[1:]' if self.terms.has_intercept else 'X.columns'}"
            yield "X.loc[rows, slopes], y = within(X.loc[rows, slopes]), within(y[rows])"

    def model(self) -> Iterator[str]:
        kind = self.analysis.errors.kind
        if self.spec.estimator.penalised:
            yield f"penalty = {real(self.analysis.model.penalty or 0)}  # as Slopewise has it"
        if self.analysis.model.prior:
            yield from self.terms.penalty()
        errors = self._errors() if self.spec.estimator.least_squares else ""
        yield f"\n\ndef fit(rows{', **errors' if self.spec.estimator.least_squares else ''}):"
        yield indent("\n".join(self.fit.lines), "    ") + "\n\n"
        yield f"model = fit(rows, {errors})" if errors else "model = fit(rows)"
        yield f"coefficients = pd.Series(model.{'coef_' if self.fit.scikit_learn else 'params'}, X.columns)"
        if not self.spec.estimator.least_squares:
            yield "print(coefficients)"
            return
        same_kind = not errors or (f"cov_type='{kind}'" in errors.lower() and kind is not StandardErrorKind.HAC)
        if self.spec.absorb or not same_kind or (errors and self.context.family):
            yield f"# These standard errors only come close to Slopewise's, which are {kind.label}."
        yield "print(model.summary())"

    def score(self) -> Iterator[str]:
        if not self.test:
            return
        yield "trained = fit(train)"
        yield f"predicted = trained.predict(X.loc[test]{', exposure=exposure[test]' if self.spec.exposure else ''})"
        yield from self.analysis.design.target.family.script_mean(self.context)
        weights = ", sample_weight=w[test]" if self.spec.weights else ""
        yield f"rmse = metrics.root_mean_squared_error(actual[test], predicted{weights})"
        yield f"print('Test RMSE', rmse, 'and R2', metrics.r2_score(actual[test], predicted{weights}))"

    def comparison(self) -> Iterator[str]:
        expected = self.terms.expected()
        yield f"slopewise = pd.Series({items((f'{name!r}: {real(b)}' for name, b in expected.items()), '{}')})"
        yield "print(pd.DataFrame({'this script': coefficients[slopewise.index], 'Slopewise': slopewise}))"
        if self.test:
            yield f"print('Test RMSE in Slopewise', {real(self.test.scores.rmse)})"
        if reason := self._why_coefficients_differ():
            yield f"print({f'The script can only come close: {reason}.'!r})"
            return
        allowed = 1e-4 * (1 if self.context.family else self.analysis.in_sample.spread)
        yield "moved = X.loc[rows, slopewise.index] @ (coefficients[slopewise.index] - slopewise)"
        yield f"assert moved.abs().max() < {allowed:.0e}, 'The coefficients differ.'"
        if self.test and self._relearns():
            yield "print('The coefficients match. The test score can only come close: for it, Slopewise learns '"
            yield "      'fills, knots, levels and scales from the training rows alone.')"
            return
        if self.test:
            slack = 1e-4 * self.test.baseline.rmse
            yield f"assert abs(rmse - {real(self.test.scores.rmse)}) < {slack:.0e}, 'The test score differs.'"
        yield "print('Everything matches Slopewise.')"

    def _why_coefficients_differ(self) -> str:
        model = self.analysis.model
        if model.firth:
            return "a feature separates the answers, and statsmodels lacks Firth's correction"
        numbers = (
            each.positions(self.analysis.table, self.analysis.split.rows) for each in model.design.numbers.values()
        )
        if (model.kept != model.solution.kept).any() or (self.fit.standardized and not all(map(np.ptp, numbers))):
            return "some terms repeat others or do not vary, so several answers are about as good"
        return self.fit.caveat

    def _relearns(self) -> bool:
        """Whether the model of the training rows has other columns, or another fit, than the reported one."""
        analysis, test = self.analysis, self.test
        assert test
        varies = analysis.design.varies_by_fold(analysis.table, analysis.split.rows)
        same_terms = np.array_equal(test.model.kept, analysis.model.kept) and not test.unknown_levels
        return varies or not same_terms or test.model.firth or self.fit.standardized
