"""Training and cross-validated error as one feature's degree rises."""

from dataclasses import dataclass

from core import limits
from core.analysis import Analysis
from core.compare.paired_test import PairedTest
from core.compare.shared_folds import Result, SharedFolds, Tick, linear_result, unwatched
from core.compare.verdict import saving
from core.design.learn import is_category
from core.design.validate import validate_rows
from core.errors import SlopewiseError
from core.words import count, listing


@dataclass(frozen=True)
class DegreeCurve:
    results: dict[int, Result]  # by degree, from 1
    best: int  # the lowest cross-validated error
    enough: int  # the lowest degree that no other leads
    sentence: str
    stopped: str  # why it ends before the highest degree, if it does


def bendable(analysis: Analysis) -> list[str]:
    """The features that can have powers."""
    columns = {feature: analysis.table[feature.column] for feature in analysis.spec.features}
    return [feature.column for feature, column in columns.items() if not is_category(column, feature)]


def degree_curve(shared: SharedFolds, feature: str, tick: Tick = unwatched) -> DegreeCurve:
    """The rest of the model stays as it is. The contest must have folds."""
    distinct = shared.table[feature].values.iloc[shared.split.rows].nunique()
    highest = min(limits.MAX_DEGREE, max(1, distinct - 1))
    results: dict[int, Result] = {}
    stopped = (
        f"With {count(distinct, 'distinct value')}, higher powers add nothing." if highest < limits.MAX_DEGREE else ""
    )
    for degree in range(1, highest + 1):
        spec = shared.spec.with_feature(feature, degree=degree)
        try:
            validate_rows(shared.table, spec, shared.split.rows)
            results[degree] = linear_result(shared, spec, lambda share: tick((len(results) + share) / highest))
        except SlopewiseError as error:
            if not results:
                raise
            stopped = f"The curve stops before degree {degree}. {error}"
            break

    paired, field = PairedTest(shared), list(results.values())
    lowest = min(result.scores.rmse for result in field)
    best = next(degree for degree, result in results.items() if result.scores.rmse <= lowest + paired.floor)
    enough = next(degree for degree, result in results.items() if not any(paired.leads(r, result) for r in field))
    if enough == 1:
        sentence = f"A straight line is enough for {feature}."
    else:
        sentence = f"Degree {enough} is enough for {feature}"
        if results[enough].scores.rmse < results[1].scores.rmse:
            sentence += f": it errs {saving(results[enough], results[1])} less than a straight line"
        sentence += "."
    if best != enough:
        sentence += f" Degree {best} has the lowest error, but its lead is small or within the noise."
    if unsettled := [str(degree) for degree, result in results.items() if result.note]:
        sentence += f" The fit did not converge at degree {listing(unsettled, limits.MAX_DEGREE)}."
    return DegreeCurve(results, best, enough, sentence, stopped)
