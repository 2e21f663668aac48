"""Training one Spec on any parts of a split."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from core.data.table import Table
from core.design.learn import learn, with_references
from core.evaluate.model import Model, estimate, factor_of
from core.evaluate.penalty import penalty_curve
from core.fit.factor import extend, factor
from core.rows.split import TEST, Split
from core.spec.spec import Spec


class Trainer:
    """Unless gaps are filled, only the reference levels of a design can change a prediction. So all fits share
    one design, and one pass over the table gives a factor per part; a fit merges those of its own parts."""

    def __init__(self, table: Table, spec: Spec, split: Split) -> None:
        self.table, self.split, self.design = table, split, learn(table, spec, split.rows)
        self.spec = with_references(spec, self.design)
        self._penalties: dict[tuple[int, ...], float] = {}
        self._fills = spec.fill and any(table[name].missing[split.rows].any() for name in spec.feature_names)

    def can_learn_from(self, rows: int) -> bool:
        """A penalty gives an answer even with more terms than rows."""
        return rows >= (2 if self.spec.estimator.penalised else max(2, len(self.design.terms)))

    def on(self, parts: tuple[int, ...]) -> Model:
        table, spec, rows = self.table, self.spec, self.split.of(parts)
        if self._fills:
            design = learn(table, spec, rows)
            r = factor_of(design, table, rows)
        else:
            design = self.design.restricted_to_levels_in(table, rows)
            r = factor((self._factors[part] for part in parts if part in self._factors), len(design.terms) + 1)
        penalty = None
        if spec.estimator.penalised:
            penalty = spec.penalty or self._penalty(tuple(part for part in parts if part != TEST) or parts)
        return estimate(design, table, rows, r, spec.estimator, penalty)

    def _penalty(self, parts: tuple[int, ...]) -> float:
        if parts not in self._penalties:
            self._penalties[parts] = penalty_curve(self.table, self.spec, self.split.of(parts)).best
        return self._penalties[parts]

    @cached_property
    def _factors(self) -> dict[int, np.ndarray]:
        empty = factor([], len(self.design.terms) + 1)
        factors: dict[int, np.ndarray] = {}
        for part, rows in self.pieces():
            factors[part] = extend(factors.get(part, empty), self.design.system(self.table, rows))
        return factors

    def pieces(self) -> Iterator[tuple[int, np.ndarray]]:
        """(part, some of its rows). Parts take turns within a stretch of the table, while it is in the cache."""
        stretch = 5 * self.design.block_rows
        for start in range(0, len(self.split.rows), stretch):
            rows, parts = self.split.rows[start : start + stretch], self.split.parts[start : start + stretch]
            for part in np.flatnonzero(np.bincount(parts + 1)) - 1:
                yield int(part), rows.compress(parts == part)
