"""Where the Predict page starts, if the typical values of its inputs never occur together."""

import numpy as np

from core.data.table import Table
from core.predict.predictor import Predictor
from core.predict.what_if import Field, complete_inputs, one_row, values_of_row
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.spec.setting import Pair

_ROWS_SEARCHED, _MOST_INPUTS = 2_000, 60


def starting_values(predictor: Predictor, inputs: tuple[Field, ...]) -> tuple[Pair, ...]:
    """Returns the values that must come from a real row for the prediction to be no extrapolation; mostly none."""

    def is_usual(given: dict[str, str]) -> bool:
        found = predictor.predict(one_row(inputs, complete_inputs(inputs, given)[0]))
        return not found.extrapolated[0]

    if len(inputs) > _MOST_INPUTS or is_usual({}):
        return ()
    analysis = predictor.analysis
    rows = analysis.in_sample.rows[sample(len(analysis.in_sample.rows), _ROWS_SEARCHED)]
    nearest = rows[np.argmin(sum(_distances(analysis.table, rows, field) for field in inputs))]
    given = values_of_row(analysis, int(analysis.table.in_file(np.array([nearest]))[0]))
    if not is_usual(given):
        return ()
    for name in list(given):
        if is_usual(fewer := {other: value for other, value in given.items() if other != name}):
            given = fewer
    return tuple(given.items())


def _distances(table: Table, rows: np.ndarray, field: Field) -> np.ndarray:
    """Returns how far each row is from the field's typical value, from 0 to 1. A gap counts for more."""
    column = table[field.column]
    if field.kind is Kind.CATEGORY:
        found = column.levels.labels[column.levels.codes[rows]] != field.typical
    else:
        found = 2 * np.abs(column.values.iloc[rows].rank(pct=True).to_numpy() - 0.5)
    return np.where(column.missing[rows], 10, found)
