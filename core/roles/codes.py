"""Numbers that are no amounts: codes for levels, and the columns of a survey's design."""

import re

import numpy as np

from core.data.table import Column, Table
from core.roles.columns import is_whole, some_values, tells_time
from core.roles.vocabulary import named
from core.spec.reading import Kind

_MOST_NAMED, _MOST_UNNAMED = 30, 8  # levels
_SAMPLING_WEIGHT = re.compile(
    r"(?:samp\w*|survey|design|final|post\w*|person|per|pop|hh|case|an|psp|fnl|[dpf])(?:weights?|wg?h?t)|pw|wtmec\w*|wtint\w*"
)
_WEIGHT = re.compile(r"weights?|wg?h?ts?|gewicht|poids|peso")


def find_codes(table: Table) -> frozenset[str]:
    """Returns the columns of whole numbers that stand for levels, as diets 1 to 4 do and 0 to 4 children do not."""
    counted = {column: np.unique(some_values(column), return_counts=True) for column in filter(is_whole, table.columns)}
    spans = [(values[0], values[-1]) for values, _ in counted.values()]
    found = set()
    for column, (values, sizes) in counted.items():
        if not 3 <= len(values) <= min(_MOST_NAMED, sizes.sum() / 3) or column.notation.unit:
            continue
        if named(column, "amount", "set") or tells_time(column):
            continue
        a_scale = spans.count((values[0], values[-1])) >= 3 and len(values) > 3  # the items of a questionnaire
        from_one = values[0] == 1 and values[-1] == len(values) <= _MOST_UNNAMED
        if (named(column, "code") and (values[0] > 0 or len(values) <= _MOST_UNNAMED)) or (
            from_one and not a_scale and not named(column, "time") and _has_dip(sizes)
        ):
            found.add(column.name)
    return frozenset(found)


def _has_dip(sizes: np.ndarray) -> bool:
    """Whether a value is clearly rarer than one below it and one above it. An amount's frequencies have one peak."""
    rims = np.minimum(np.maximum.accumulate(sizes), np.maximum.accumulate(sizes[::-1])[::-1])
    return bool(((rims > 2 * sizes) & (rims - sizes > 3 * np.sqrt(rims + sizes))).any())


def find_survey_weights(table: Table) -> tuple[str, ...]:
    """Returns them by their names or, under the bare name 'weight', by a mean of 1 or by a design's other columns."""
    designed = any(map(is_of_survey_design, table.columns))

    def weighs(column: Column) -> bool:
        if column.kind is not Kind.NUMBER or not len(values := some_values(column)) or values.min() < 0:
            return False
        if _SAMPLING_WEIGHT.fullmatch(re.sub(r"[\W_]", "", column.name.lower())):
            return True
        is_scaled = abs(values.mean() - 1) < 0.02 and not is_whole(column)
        return any(map(_WEIGHT.fullmatch, column.name_words)) and (is_scaled or (designed and values.mean() > 500))

    return tuple(column.name for column in table.columns if weighs(column))


def is_of_survey_design(column: Column) -> bool:
    """Returns whether it names the strata or the sampling units."""
    return named(column, "survey")
