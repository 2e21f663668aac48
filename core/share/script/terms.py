"""The script's lines that build the model's columns from each term's expression, as `core.design` does."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import solve_triangular

from core import expression as ex
from core.analysis import Analysis
from core.design.basis import to_raw
from core.design.design import Term
from core.estimators.base import ScriptFit
from core.share.script.literals import cell, items, level, names, number, real

_WORST_CONDITION = 1e9  # of the raw columns; past it, statsmodels loses too many digits


class Terms:
    """The script's frame `X` has the raw columns or, where the fit needs them, the standardized ones."""

    def __init__(self, analysis: Analysis, fit: ScriptFit) -> None:
        self.analysis, design = analysis, analysis.design
        self.has_intercept = design.intercept and not fit.scikit_learn  # scikit-learn adds its own
        self.standardized = fit.standardized or self._raw_condition() > _WORST_CONDITION
        # Two terms can read the same, as when a column is called "Intercept".
        self.names: dict[Term, str] = {}
        for term in design.terms:
            name = term.name
            while name in self.names.values():
                name += "'"
            self.names[term] = name

    def _raw_condition(self) -> float:
        model = self.analysis.model
        change = to_raw(model.design).matrix[np.ix_(model.solution.kept, model.solution.kept)]
        return float(np.linalg.cond(solve_triangular(change, model.solution.r.T, trans="T"))) if change.size else 1.0

    def expected(self) -> dict[str, float]:
        """Returns Slopewise's coefficient for each column of `X` that can be compared."""
        with_intercept = self.has_intercept and not self.analysis.model.unlisted
        return {
            self.names[each.term]: (each.standardized if self.standardized else each.raw).value
            for each in self.analysis.coefficients
            if each.repeats is None and (each.term.parts or with_intercept)
        }

    def lines(self) -> Iterator[str]:
        design, spec = self.analysis.design, self.analysis.spec
        numbers = {name: each.position_expression for name, each in design.numbers.items() if each.is_power_basis}
        variables: dict[ex.Expression, str] = {}
        if self.standardized and numbers:
            variables = {node: f"x[{name!r}]" for name, node in numbers.items()}
            cells = (f"{name!r}: {self._python(node, {})}" for name, node in numbers.items())
            yield "# The numbers are standardized first, so the coefficients are Slopewise's standardized ones."
            yield f"x = pd.DataFrame({items(cells, '{}')}, index=data.index)"
            scaler = "StandardScaler()" if spec.intercept else "StandardScaler(with_mean=False)"
            yield f"x[:] = {scaler}.fit(x.loc[rows]{', sample_weight=w[rows]' if spec.weights else ''}).transform(x)"
        columns = {self.names[design.terms[0]]: "1"} if self.has_intercept else {}
        for (place, k), term in design.main_terms.items():
            formula = design.encoders[place].expression(k, raw=True)
            columns[self.names[design.terms[term]]] = self._sum(formula, variables)
        cells = (f"{name!r}: {code}" for name, code in columns.items())
        yield f"X = pd.DataFrame({items(cells, '{}')}, index=data.index, dtype=float)"
        for product, a, b in ([self.names[design.terms[place]] for place in places] for places in design.products()):
            yield f"X[{product!r}] = X[{a!r}] * X[{b!r}]"
        if dropped := [
            name for name, kept in zip(self.names.values(), self.analysis.model.kept, strict=True) if not kept
        ]:
            yield f"X = X.drop(columns={names(dropped)})  # they only repeat other terms"

    def penalty(self) -> Iterator[str]:
        """Yields the root of the model's prior, with a row for each thing that it holds back. `X` is standardized."""
        analysis, model = self.analysis, self.analysis.model
        assert model.prior
        root = model.prior.root @ np.linalg.inv(model.standardizing(analysis.table, analysis.in_sample.rows).matrix)
        rows = (
            {place: value for place, value in enumerate(row.tolist()) if abs(value) > 1e-13 * np.abs(row).max()}
            for row in root[:, model.kept]
        )
        yield "# The penalties, as Slopewise chose them by REML. The fit adds |penalty @ coefficients|² to its loss."
        yield f"penalty = pd.DataFrame({items(map(repr, rows), '[]')}, columns=range(X.shape[1]), dtype=float)"
        yield "penalty = penalty.fillna(0).set_axis(X.columns, axis=1)"

    def _sum(self, total: ex.Sum, variables: dict[ex.Expression, str]) -> str:
        products = (
            [*([] if weight == 1 and factors else [real(weight)]), *(self._python(each, variables) for each in factors)]
            for factors, weight in total.items()
        )
        return " + ".join(map(" * ".join, products)) or "0"

    def _python(self, node: ex.Expression, variables: dict[ex.Expression, str]) -> str:
        if node in variables:
            return variables[node]
        table = self.analysis.table
        match node:
            case ex.Value(name):
                return number(table[name])
            case ex.IfMissing(name, fill, otherwise) if table[name].count < len(table):
                return f"np.where({cell(name)}.isna(), {real(fill)}, {self._python(otherwise, variables)})"
            case ex.IfMissing(otherwise=otherwise):
                return self._python(otherwise, variables)
            case ex.Log(of):
                return f"np.log({self._python(of, variables)})"
            case ex.Clipped(of, low, high):
                return f"np.clip({self._python(of, variables)}, {real(low)}, {real(high)})"
            case ex.Cubic(of, breaks, pieces):
                inside = self._python(ex.Clipped(of, breaks[0], breaks[-1]), variables)
                return f"PPoly({list(map(list, pieces))}, {list(breaks)})({inside})"
            case ex.Minus(of, constant):
                return f"({self._python(of, variables)} {'+' if constant < 0 else '-'} {real(abs(constant))})"
            case ex.Power(of, exponent):
                return f"{self._python(of, variables)} ** {exponent}"
            case ex.PositivePart(of):
                return f"np.maximum({self._python(of, variables)}, 0)"
            case ex.IsLevel(name, level=label):
                return f"({cell(name)} == {level(table[name], label)})"
            case ex.NotAmong(name, levels=labels, or_missing=or_missing):
                among = f"{cell(name)}.isin([{', '.join(level(table[name], label) for label in labels)}])"
                return f"(~{among})" if or_missing else f"(~{among} & {cell(name)}.notna())"
            case ex.InMonth(name, month=month):
                return f"({cell(name)}.dt.month == {month})"
            case ex.OnWeekday(name, weekday=weekday):
                return f"({cell(name)}.dt.weekday == {weekday})"
            case ex.ByLevel():
                raise AssertionError("the script takes such intercepts out of the columns")
            case ex.Indicator(name):
                return f"{cell(name)}.isna()"
