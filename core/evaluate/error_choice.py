"""Which kind of standard error a fit gets, and by which column it is clustered."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.table import Table
from core.design.design import Design
from core.evaluate.model import Model
from core.roles.columns import tells_time
from core.spec.spec import Spec, StandardErrorKind

_FEW_GROUPS = 40  # with fewer, clustered errors are too narrow
_MOST_FEATURES = 5  # that the choice among absorbed columns looks at


@dataclass(frozen=True)
class StandardErrors:
    """The standard errors in use."""

    kind: StandardErrorKind
    cluster: str | None = None


def choose_errors(model: Model, table: Table, spec: Spec, rows: np.ndarray) -> StandardErrors:
    """Returns those that the Spec asks for or, where it leaves that open, those that hold for this fit."""
    kind, absorbed = spec.error_kind, model.design.absorbed
    if not kind.grouped:
        if model.firth and not spec.errors and not kind.for_related_rows:
            return StandardErrors(StandardErrorKind.CLASSICAL)  # separated rows have no residuals for a sandwich
        return StandardErrors(kind)
    cluster = spec.cluster_column or _unit_among_absorbed(model.design, table, spec, rows)
    if absorbed and not spec.errors:
        codes = table[cluster].levels.codes[rows[absorbed.informative(table, rows)]]
        if np.count_nonzero(np.bincount(codes)) < _FEW_GROUPS:
            kind = StandardErrorKind.JACKKNIFE
    return StandardErrors(kind, cluster)


def _unit_among_absorbed(design: Design, table: Table, spec: Spec, rows: np.ndarray) -> str:
    """Returns the absorbed column within which the features persist most. Their order plays no part.

    Errors must be clustered where the treatment is assigned (Abadie, Athey, Imbens and Wooldridge 2023): a state's law
    stays from year to year. So the time is never the unit, and of two nested columns the coarser is.
    """
    names = sorted(spec.absorb)
    units = [name for name in names if name != spec.time and not tells_time(table[name])] or names
    if len(units) == 1:
        return units[0]
    groups = pd.DataFrame({name: table[name].levels.codes[rows] for name in names})
    sizes = groups.nunique()
    units = [a for a in units if not any(sizes[b] < sizes[a] and _lies_within(groups, a, b) for b in units)]
    features = [spec.effect] if spec.effect else sorted(spec.feature_names)[:_MOST_FEATURES]
    encoders = [design.encoder(name) for name in features]
    columns = [pd.Series(each.column_at(each.indices()[0], each.positions(table, rows))) for each in encoders]
    return max(units, key=lambda unit: sum(_persistence(column, groups, unit) for column in columns))


def _lies_within(groups: pd.DataFrame, inner: str, outer: str) -> bool:
    return bool(groups.groupby(inner)[outer].nunique().max() == 1)


def _persistence(values: pd.Series, groups: pd.DataFrame, unit: str) -> float:
    """Returns how like its neighbour a value is within one unit, going along the levels of the other columns."""
    others = [name for name in groups if name != unit and not _lies_within(groups, name, unit)]
    values = values - values.mean()
    for name in others:
        values = values - values.groupby(groups[name]).transform("mean")
    cells = values.groupby([groups[name] for name in (unit, *others)]).mean()
    return float((cells * cells.groupby(level=unit).shift()).sum() / ((cells**2).sum() or np.inf))
