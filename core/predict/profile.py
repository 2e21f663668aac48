"""How one prediction would change with each input alone, the others staying as they are set."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.data.table import Column, Table, as_date
from core.predict.predictor import Predictor
from core.predict.what_if import Field, one_row
from core.spec.reading import Kind

_STEPS, _MOST_LEVELS = 25, 12


def profile(predictor: Predictor, inputs: tuple[Field, ...], values: Mapping[str, str], name: str) -> pd.DataFrame:
    """Returns `x`, the prediction `y`, and a mark `now` for the present value. Dates are in milliseconds."""
    field, row = next(field for field in inputs if field.column == name), one_row(inputs, values)
    if field.kind is Kind.CATEGORY:
        now = values[name]
        cells = x = pd.Series(list(dict.fromkeys([*field.levels[:_MOST_LEVELS], now])))
    else:
        now = row[name].numbers[0]
        x = pd.Series(np.union1d(np.linspace(field.low, field.high, _STEPS), [now]))
        cells = x.map(as_date) if field.kind is Kind.DATE else x
    others = (Column(c.name, c.values.repeat(len(x)).reset_index(drop=True)) for c in row.columns if c.name != name)
    y = predictor.predict(Table((*others, Column(name, cells)))).estimate
    return pd.DataFrame({"x": x * 86_400_000 if field.kind is Kind.DATE else x, "y": y, "now": x == now})
