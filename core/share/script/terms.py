"""The script's lines that build the model's columns from each term's expression, as `core.design` does."""

from collections.abc import Iterator

import numpy as np

from core import expression as ex
from core.analysis import Analysis
from core.design.design import Design, Term
from core.evaluate.model import Model
from core.share.script.literals import cell, items, level, number, real


class Terms:
    """The script holds numbers that may be standardized in the frame `x`, and makes the columns with `terms(x)`."""

    def __init__(self, analysis: Analysis, standardize: bool) -> None:
        self.analysis, design = analysis, analysis.design
        self.numbers = {name: each for name, each in design.numbers.items() if each.is_power_basis}
        self.standardize = standardize and bool(self.numbers)
        # Two terms can read the same, as when a column is called "Intercept".
        self.names: dict[Term, str] = {}
        for term in design.terms:
            name = term.name
            while name in self.names.values():
                name += "'"
            self.names[term] = name

    def dropped(self, model: Model) -> list[str]:
        return [name for name, kept in zip(self.names.values(), model.kept, strict=True) if not kept]

    def defining(self, design: Design) -> Iterator[str]:
        """Yields the lines that define `x` and `terms`, with the fills and knots that this design has learnt."""
        numbers = {name: design.numbers[name].position_expression for name in self.numbers}
        variables = {node: f"x[{name!r}]" for name, node in numbers.items()}
        cells = (f"{name!r}: {self._python(node, {})}" for name, node in numbers.items())
        yield f"x = pd.DataFrame({items(cells, '{}')}, index=data.index)"
        main = {
            self.names[term]: self._sum(design.encoders[place].expression(k, raw=True), variables)
            for (place, k), term in zip(design.main_terms, design.terms[design.intercept :], strict=False)
        }
        columns = ({self.names[design.terms[0]]: "1"} if design.intercept else {}) | main
        frame = f"pd.DataFrame({items((f'{name!r}: {code}' for name, code in columns.items()), '{}')}"
        yield "\n\ndef terms(x):"
        yield f"    X = {frame}, index=data.index, dtype=float)".replace("\n", "\n    ")
        for term in design.terms[len(columns) :]:
            a, b = (self.names[design.terms[design.main_terms[part]]] for part in term.parts)
            yield f"    X[{self.names[term]!r}] = X[{a!r}] * X[{b!r}]"
        yield "    return X\n\n"

    def building(self, weights: str) -> Iterator[str]:
        """Yields the lines that make `X` for every row, standardized over the rows `seen`."""
        if not self.standardize:
            yield "X = terms(x)"
            return
        yield f"scaler = StandardScaler().fit(x.loc[seen]{weights})"
        if self.analysis.spec.intercept:
            yield "centre, scale = pd.Series(scaler.mean_, x.columns), pd.Series(scaler.scale_, x.columns)"
            yield "X = terms((x - centre) / scale)"
            return
        yield "scale = pd.Series(scaler.scale_, x.columns)"
        for name, each in self.numbers.items():
            if not np.ptp(each.positions(self.analysis.table, self.analysis.split.rows)):
                yield f"scale[{name!r}] = {real(1 / each.slope_at(1, np.zeros(1))[0])}  # a constant has no spread"
        yield "X = terms(x / scale)  # without an intercept, centring would change the model"

    def unscaling(self) -> Iterator[str]:
        """Yields the lines that turn `b` from standardized numbers to raw ones, a number at a time."""
        if not self.standardize:
            return
        design = self.analysis.design
        places = {design.place(each): name for name, each in self.numbers.items()}
        if not design.intercept:
            for term, name in self.names.items():
                if scales := [f"scale[{places[place]!r}] ** {k}" for place, k in term.parts if place in places]:
                    yield f"b[{name!r}] /= {' * '.join(scales)}"
            return
        by_parts, series = {term.parts: name for term, name in self.names.items()}, []
        for place, column in places.items():
            # Each series is one term without this number, then that term times each of the number's powers.
            powers: dict[str, list[str]] = {}
            for parts, name in by_parts.items():
                if (rest := tuple(part for part in parts if part[0] != place)) != parts:
                    powers.setdefault(by_parts[rest], [by_parts[rest]]).append(name)
            series += [f"({column!r}, {names!r})" for names in powers.values()]
        yield "# Back to raw units: expand each power of (x - centre) / scale by the binomial theorem."
        yield f"for name, powers in {items(series)}:"
        yield "    c, s, n = centre[name], scale[name], len(powers)"
        yield "    expand = [[comb(k, j) * (-c) ** max(k - j, 0) / s**k for k in range(n)] for j in range(n)]"
        yield "    b[powers] = np.dot(expand, b[powers])"

    def _sum(self, total: ex.Sum, variables: dict[ex.Expression, str]) -> str:
        products = (
            [real(weight)] * (weight != 1 or not factors) + [self._python(factor, variables) for factor in factors]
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
            case ex.Indicator(name):
                return f"{cell(name)}.isna()"
