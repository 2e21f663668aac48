"""Training and cross-validated error as one feature's degree rises."""

from dataclasses import dataclass

from core import limits
from core.compare.paired_test import PairedTest
from core.compare.shared_folds import ModelScores, SharedFolds, linear_result
from core.compare.verdict import saving
from core.design.validate import validate_rows
from core.errors import SlopewiseError
from core.evaluate.folds import Tick, unwatched
from core.words import count, listing


@dataclass(frozen=True)
class DegreeCurve:
    results: dict[int, ModelScores]  # by degree, from 1
    best: int  # the lowest cross-validated error
    enough: int  # the lowest degree that no other leads
    sentence: str
    stopped: str  # why it ends before the highest degree, if it does


def degree_curve(shared: SharedFolds, feature: str, tick: Tick = unwatched) -> DegreeCurve:
    """Scores each degree of one feature, with the rest of the model as it is. There must be some folds."""
    distinct = shared.table[feature].values.iloc[shared.split.rows].nunique()
    highest = min(limits.MAX_DEGREE, max(1, distinct - 1))
    results: dict[int, ModelScores] = {}
    stopped = (
        f"With {count(distinct, 'distinct value')}, higher powers add nothing." if highest < limits.MAX_DEGREE else ""
    )
    for degree in range(1, highest + 1):
        spec = shared.spec.with_curve(feature, degree)
        try:
            validate_rows(shared.table, spec, shared.split.rows)
            results[degree] = linear_result(shared, spec, lambda share: tick((len(results) + share) / highest))
        except SlopewiseError as error:
            if not results:
                raise
            stopped = f"The curve stops before degree {degree}. {error}"
            break

    paired, scored = PairedTest(shared), list(results.values())
    lowest = min(result.scores.rmse for result in scored)
    best = next(degree for degree, result in results.items() if result.scores.rmse <= lowest + paired.floor)
    enough = next(degree for degree, result in results.items() if not any(paired.leads(r, result) for r in scored))
    if enough == 1:
        sentence = f"A straight line is enough for {feature}."
    else:
        sentence = f"Degree {enough} is enough for {feature}"
        if results[enough].scores.rmse < results[1].scores.rmse:
            sentence += f": it errs {saving(results[enough], results[1])} less than a straight line"
        sentence += "."
    if best != enough:
        sentence += f" Degree {best} has the lowest error, but its lead is small or within the noise."
    if unconverged := [str(degree) for degree, result in results.items() if result.note]:
        sentence += f" The fit did not converge at degree {listing(unconverged, limits.MAX_DEGREE)}."
    return DegreeCurve(results, best, enough, sentence, stopped)
