"""Which kind of standard error a fit gets, and by which column it is clustered."""

from dataclasses import dataclass

import numpy as np

from core.data.table import Table
from core.errors import SpecError
from core.evaluate.model import FittedModel
from core.spec.spec import Spec, StandardErrorKind

_FEW_GROUPS = 40  # with fewer, clustered errors are too narrow
_MOST_FEATURES = 5  # that the choice of a unit looks at


@dataclass(frozen=True)
class StandardErrors:
    """The standard errors in use."""

    kind: StandardErrorKind
    cluster: str | None = None


def choose_errors(model: FittedModel, table: Table, spec: Spec, rows: np.ndarray) -> StandardErrors:
    """Returns those that the Spec asks for or, where it leaves that open, those that hold for this fit."""
    kind, design = spec.error_kind, model.design
    if not kind.grouped:
        if model.firth and not spec.errors and not kind.for_related_rows:
            return StandardErrors(StandardErrorKind.CLASSICAL)  # separated rows have no residuals for a sandwich
        return StandardErrors(kind)
    cluster = spec.cluster_column
    if not cluster:
        names = spec.question.features or sorted(spec.feature_names)[:_MOST_FEATURES]
        values = [each.column_at(each.indices()[0], each.positions(table, rows)) for each in map(design.encoder, names)]
        cluster = design.intercepts.unit(table, rows, spec.time, values)
    if not cluster:
        raise SpecError("Clustered standard errors need a column of groups; choose one.")
    if kind is StandardErrorKind.CLUSTER and not spec.errors:
        codes = table[cluster].levels.codes[rows[design.intercepts.informative(table, rows)]]
        if np.count_nonzero(np.bincount(codes)) < _FEW_GROUPS:
            kind = StandardErrorKind.JACKKNIFE
    return StandardErrors(kind, cluster)
