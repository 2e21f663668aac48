"""Stata and SPSS files."""

import io
import re

import numpy as np
import pyarrow as pa

from core import limits
from core.data.cells import check_shape, check_unpacked
from core.data.formats.typed import Columns, TypedColumn
from core.data.remarks import Log
from core.data.values import durations
from core.errors import FileError
from core.spec.reading import Kind

_SPSS_DATE = r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS"
_STATA_MONTHS = {"%tm": 1, "%tq": 3, "%th": 6}  # in each of its steps


def statistics_columns(data: bytes, spss: bool, log: Log) -> Columns:
    import pyreadstat

    load = pyreadstat.read_sav if spss else pyreadstat.read_dta
    try:
        _, about = load(io.BytesIO(data), metadataonly=True)
        width = len(about.column_names)
        check_shape(about.number_rows or 0, width)
        check_unpacked((about.number_rows or 0) * sum(about.variable_storage_width.values()))
        # Some files do not state their length.
        most = 0 if about.number_rows else limits.sizes().cells // max(width, 1) + 1
        cells, _ = load(io.BytesIO(data), output_format="dict", row_limit=most, disable_datetime_conversion=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise FileError(
            f"This {'SPSS' if spss else 'Stata'} file is damaged or cut short; save it again, or as CSV."
        ) from error
    check_shape(max(map(len, cells.values()), default=0), width)
    names, kinds = list(cells), dict(log.asked.kinds)

    def typed(name: str) -> TypedColumn:
        values, form = pa.array(cells.pop(name), from_pandas=True), about.original_variable_types.get(name) or ""
        if kinds.get(name) is not Kind.NUMBER and not pa.types.is_string(values.type):
            numbers = values.cast(pa.float64()).to_numpy(zero_copy_only=False)
            if re.match(r"[DM]?TIME|%t[cC](?!.*(?:DD|dd|NN|nn|[Mm]on|YY|yy))[Hh]", form):
                return TypedColumn(pa.chunked_array([numbers / (1 if spss else 1_000)]), unit=durations.UNIT)
            if (dates := _dates(numbers, form)) is not None:
                return TypedColumn(pa.chunked_array([pa.array(dates.astype("datetime64[us]"), mask=np.isnan(numbers))]))
        return TypedColumn(pa.chunked_array([values]), labels=about.variable_value_labels.get(name, {}))

    return names, map(typed, names)


def _dates(numbers: np.ndarray, form: str) -> np.ndarray | None:
    """Returns the dates that a display format makes of the numbers, or `None` if it is no date format."""
    numbers = np.nan_to_num(numbers).clip(-2e14, 2e14)
    steps, start = numbers.astype(np.int64), np.datetime64("1960-01-01")
    if re.match(_SPSS_DATE, form):
        return np.datetime64("1582-10-14") + np.round(1_000 * numbers).astype("timedelta64[ms]")
    form = form.replace("%-", "%")
    if months := _STATA_MONTHS.get(form[:3]):
        return start.astype("datetime64[M]") + months * steps
    if form.startswith("%tw"):  # Stata has 52 weeks in every year
        return (start.astype("datetime64[Y]") + steps // 52).astype("datetime64[D]") + 7 * (steps % 52)
    if form.startswith(("%tc", "%tC")):
        return start + steps.astype("timedelta64[ms]")
    return start + steps if form.startswith(("%td", "%d")) else None
