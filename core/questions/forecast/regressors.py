"""The features' terms as columns for the state-space model, and the way back to their coefficients."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.data.table import Table
from core.design.basis import to_raw, to_standardized
from core.design.design import Design
from core.design.learn import learn
from core.design.validate import validate_rows
from core.distributions import t_isf, t_sf
from core.errors import LimitError, SpecError
from core.evaluate.coefficients import Coefficient
from core.evaluate.regression import Regression
from core.expression import Sum
from core.fit.covariance import Estimate
from core.questions.forecast.process import Normal
from core.spec.spec import Spec

MOST_TERMS = 30


@dataclass(frozen=True, eq=False)
class Regressors:
    design: Design
    table: Table
    rows: np.ndarray  # the periods with a target and every feature
    kept: np.ndarray  # the places of the terms that are neither the intercept nor redundant
    centres: np.ndarray
    spreads: np.ndarray

    @classmethod
    def learn(cls, table: Table, spec: Spec, rows: np.ndarray) -> Self:
        validate_rows(table, spec, rows)
        design = learn(table, spec, rows)
        if len(design.terms) > MOST_TERMS + 1:
            raise LimitError(
                f"A forecast's features can have at most {MOST_TERMS} terms; use fewer features or levels."
            )
        kept = np.flatnonzero(Regression.of(design, table, rows).solution.kept)[1:]
        matrix = design.matrix(table, rows)[:, kept]
        return cls(design, table, rows, kept, matrix.mean(axis=0), matrix.std(axis=0))

    def columns(self, table: Table) -> np.ndarray:
        """Returns the standardized terms of every period. One that lacks a feature gets zeros."""
        with np.errstate(all="ignore"):
            matrix = (self.design.matrix(table, np.arange(len(table)))[:, self.kept] - self.centres) / self.spreads
        return np.where(np.isfinite(matrix), matrix, 0)

    def require_usable(self, table: Table, rows: np.ndarray) -> None:
        for encoder in self.design.encoders:
            for faulty, reason in reversed(encoder.faults(table, rows)):
                if faulty.any():
                    raise SpecError(f"In a period ahead, {reason}; change that value, or take the feature out.")

    def expression(self, standardized: np.ndarray) -> Sum:
        """Returns the formula of `columns` times these coefficients."""
        coefficients = np.full(len(self.design.terms), np.nan)
        coefficients[self.kept] = standardized / self.spreads
        coefficients[0] = -coefficients[self.kept] @ self.centres
        return self.design.expression(coefficients)

    def coefficients(self, standardized: Normal, step: float, confidence: float) -> Iterator[Coefficient]:
        """Yields those of every term but the intercept, from those of `columns` on a target in units of `step`."""
        terms = self.design.terms
        fitted = np.zeros((len(terms), len(self.kept)))
        fitted[self.kept, np.arange(len(self.kept))] = step / self.spreads
        dof = len(self.rows) - len(self.kept) - 1

        def estimates(change: np.ndarray) -> Iterator[Estimate]:
            found = standardized.times(change @ fitted)
            for place, (value, error) in enumerate(zip(found.mean, found.errors, strict=True)):
                if place in self.kept and error:
                    margin = error * t_isf((1 - confidence) / 2, dof)
                    yield Estimate(
                        *map(float, (value, error, value - margin, value + margin, 2 * t_sf(abs(value / error), dof)))
                    )
                else:
                    yield Estimate(np.nan)

        changes = to_raw(self.design), to_standardized(self.design, self.table, self.rows)
        for place, (raw, scaled) in enumerate(zip(*(estimates(c.matrix) for c in changes), strict=True)):
            if place:
                yield Coefficient(terms[place], raw, scaled, np.nan, None if place in self.kept else ())
