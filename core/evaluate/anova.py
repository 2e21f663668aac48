"""The analysis of variance of a least-squares line, and its lack of fit against pure error."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.table import Table
from core.design.design import Design
from core.distributions import f_sf
from core.evaluate.in_sample import InSample
from core.evaluate.model import FittedModel


@dataclass(frozen=True)
class Source:
    """One line of the table."""

    name: str
    df: int
    sum_of_squares: float
    f: float = np.nan
    p_value: float = np.nan

    @property
    def mean_square(self) -> float:
        return self.sum_of_squares / self.df if self.df else np.nan

    def against(self, error: "Source") -> "Source":
        if not (self.df and error.mean_square > 0):
            return self
        f = self.mean_square / error.mean_square
        return Source(self.name, self.df, self.sum_of_squares, f, f_sf(f, self.df, error.df))


def source_terms(design: Design) -> dict[str, list[int]]:
    """Returns the places of each source's terms: first the features, then their squares, and then the pairs."""
    found: dict[tuple[int, str], list[int]] = {}
    for place, term in enumerate(design.terms):
        if term.parts[1:]:
            found.setdefault((2, " × ".join(term.features)), []).append(place)
        elif term.parts:
            name = term.features[0]
            bends = name in design.numbers and term.parts[0][1] > 1
            found.setdefault((1, f"{name}²") if bends else (0, name), []).append(place)
    return {name: found[order, name] for order, name in sorted(found, key=lambda key: key[0])}


def anova(model: FittedModel, in_sample: InSample) -> list[Source]:
    """Returns sequential sums of squares, as R's `anova` does, and last the residuals'."""
    residuals = Source("Residuals", in_sample.dof, float(in_sample.weighted @ in_sample.weighted) * bool(in_sample.dof))
    x, y, sources = model.r[:, :-1], model.r[:, -1], []
    used = [0] * model.design.intercept
    before = x[:, used] @ np.linalg.lstsq(x[:, used], y)[0]
    for name, places in source_terms(model.design).items():
        if kept := [place for place in places if model.kept[place]]:
            used += kept
            after = x[:, used] @ np.linalg.lstsq(x[:, used], y)[0]
            sources.append(Source(name, len(kept), float(np.sum((after - before) ** 2))).against(residuals))
            before = after
    return [*sources, residuals]


def lack_of_fit(table: Table, features: list[str], in_sample: InSample) -> tuple[Source, Source] | None:
    """Returns the lack of fit and the pure error, if rows repeat the same features and the model leaves room."""
    cells = table.frame(features).iloc[in_sample.rows]
    settings, distinct = pd.factorize(pd.util.hash_pandas_object(cells, index=False))
    if not in_sample.rank < len(distinct) < len(settings):
        return None
    weights = np.ones(len(settings)) if in_sample.weights is None else in_sample.weights
    means = (np.bincount(settings, weights * in_sample.residuals) / np.bincount(settings, weights))[settings]
    pure = Source("Pure error", len(settings) - len(distinct), float(weights @ (in_sample.residuals - means) ** 2))
    return Source("Lack of fit", len(distinct) - in_sample.rank, float(weights @ means**2)).against(pure), pure
