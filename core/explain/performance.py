"""How well the model predicts, in sentences."""

import math

import numpy as np

from core.analysis import Analysis
from core.explain.amounts import target_measure
from core.rows.select import losses
from core.search.first_split import FEW_TEST_ROWS
from core.words import count, listing, number, percent, spoken

_SOME_TEST_ROWS = 100
_MOST_WILD, _WORSE_LATER = 3, 1.5
_DISAGREE, _APART = 1.75, 1.25  # the worst fold's error over the best's; the test's over the nearest fold's


def _rounded_apart(analysis: Analysis, ours: float, theirs: float) -> tuple[str, str]:
    """Returns both to two digits, or to three if it takes that to tell them apart."""
    ours = 0.0 if ours < 1e-10 * theirs else ours
    digits = next((d for d in (2, 3) if spoken(ours, d) != spoken(theirs, d)), 2)
    measure = target_measure(analysis)
    return measure.change(spoken(ours, digits)), measure.change(spoken(theirs, digits))


def headline(analysis: Analysis) -> str:
    test, target = analysis.test, target_measure(analysis).name
    if test is None:
        if analysis.cv is None or analysis.cv_baseline is None:
            return f"The model is fitted but has no score: {_why_untested(analysis)}."
        ours, theirs = _rounded_apart(analysis, analysis.cv.scores.rmse, analysis.cv_baseline.rmse)
        if analysis.cv.pooled and not analysis.spec.test_size:
            return (
                f"Predictions of {target} are typically off by {ours}, when each {_left_out(analysis)} is predicted "
                f"from the others. Guessing the average is off by {theirs}."
            )
        return (
            f"In cross-validation, predictions of {target} are typically off by {ours}. Guessing the average is off "
            f"by {theirs}. There is no test score: {_why_untested(analysis)}."
        )
    ours, theirs = _rounded_apart(analysis, test.scores.rmse, test.baseline.rmse)
    rows = count(analysis.table.cases(test.rows), "later row" if analysis.spec.time else "row")
    sentence = (
        f"Predictions of {target} are typically off by {ours}, on {rows} that the model never saw. Guessing the average"
        f"{' rate' if analysis.spec.exposure else ''} is off by {theirs}."
    )
    if len(test.rows) < FEW_TEST_ROWS:
        return f"{sentence} That is too few rows to judge by."
    if test.gain.high < 0:
        return f"{sentence} The model is worse than guessing."
    if test.gain.spans_zero and test.gain.value > 0 and _folds_favour_it(analysis):
        return f"{sentence} Those rows are too few to be sure, but cross-validation also favours the model."
    if test.gain.spans_zero:
        return f"{sentence} The model is not shown to be better."
    if test.last_value and test.last_value.rmse < min(test.scores.rmse, test.baseline.rmse):
        return f"{sentence} Repeating the last known value does better than either."
    if not test.gain.clear and (column := analysis.spec.time or analysis.spec.group) and math.isfinite(test.gain.value):
        return f"{sentence} Those rows share one {column}, so the gap between the two has no interval."
    return sentence


def _folds_favour_it(analysis: Analysis) -> bool:
    cv, baseline = analysis.cv, analysis.cv_baseline
    return bool(cv and baseline and _APART * cv.scores.rmse < baseline.rmse)


def _left_out(analysis: Analysis) -> str:
    return analysis.spec.group or "row"


def doubts(analysis: Analysis) -> list[str]:
    """Returns what could make the headline mislead."""
    return [*_wild_rows(analysis), *_other_splits(analysis)]


def fails_later(analysis: Analysis) -> str:
    """Returns why the test score does not hold for the future, or an empty text."""
    later, test = analysis.later, analysis.test
    if not later or not test or not later.rmse > _WORSE_LATER * test.scores.rmse > 0:
        return ""
    return (
        f"The test score holds only for more rows from the same period. Asked to predict the latest rows by "
        f"{later.time} from the earlier ones, this model is off by {spoken(later.rmse, 2)}: "
        f"{number(later.rmse / test.scores.rmse, 2)} times as much."
    )


def _wild_rows(analysis: Analysis) -> list[str]:
    """A root mean square can be set by a handful of rows."""
    test = analysis.test
    if not test or len(test.rows) < _SOME_TEST_ROWS or analysis.spec.weights or analysis.in_sample.exact:
        return []
    sizes = np.abs(test.residuals)
    worst = np.sort(np.partition(sizes, -_MOST_WILD)[-_MOST_WILD:])[::-1] / (test.scores.rmse or 1)
    enough = np.cumsum(worst**2) > len(sizes) / 2
    if not enough.any() or analysis.design.target.family.predicts_chance:
        return []
    few = int(enough.argmax()) + 1
    return [
        f"Just {count(few, 'wild prediction')} {'makes' if few == 1 else 'make'} up much of that miss: half of the "
        f"rows are off by less than {spoken(float(np.median(sizes)), 2)}."
    ]


def _other_splits(analysis: Analysis) -> list[str]:
    """With few test rows, one lucky or unlucky split could set the headline, so the other splits are given too."""
    test, cv = analysis.test, analysis.cv
    if not (test and cv) or cv.pooled or analysis.in_sample.exact or analysis.design.target.family.predicts_chance:
        return []
    low, high = (pick(fold.rmse for fold in cv.folds) for pick in (min, max))
    disagree = high > _DISAGREE * low or not low / _APART < test.scores.rmse < high * _APART
    if len(test.rows) >= _SOME_TEST_ROWS and not disagree:
        return []
    sentence = (
        f"On {count(len(cv.folds), 'other split')} of the rows, the miss runs from {spoken(low, 2)} to "
        f"{spoken(high, 2)}."
    )
    return [sentence + (" They disagree, so take the headline as rough." if disagree else "")]


def _why_untested(analysis: Analysis) -> str:
    if analysis.spec.leave_one_out and not analysis.cv:
        return "no row can be spared, since the model has a term for each"
    if not analysis.spec.test_size:
        return "the test share is 0" + ("" if analysis.cv else ", and there are too few rows for folds")
    if len(analysis.split.test):
        return "too few rows would be left to learn from if some were set aside"
    return "none of the rows in use could be set aside"


def score_details(analysis: Analysis) -> list[str]:
    """The gain, the second baseline and the cross-validated score."""
    test, cv, sentences = analysis.test, analysis.cv, []
    if test and math.isfinite(test.gain.value):
        gain = test.gain if test.gain.value >= 0 else test.gain.times(-1)
        places = int(gain.high - gain.low < 0.03)
        interval = (
            f" (95% interval {percent(gain.low, places)} to {percent(gain.high, places)})" if gain.error > 0 else ""
        )
        way = "smaller" if test.gain.value >= 0 else "larger"
        sentences.append(
            f"The model's {analysis.design.target.family.error_name} is {percent(gain.value, places)} {way} than the "
            f"baseline's{interval}."
        )
    if test and test.last_value:
        sentences.append(
            f"Repeating the value of the time before is typically off by {spoken(test.last_value.rmse)}, though that "
            "looks only one step ahead. To look further, ask for a forecast."
        )
    if cv and cv.pooled and not test:
        sentences.append(
            f"No rows are set aside for a test. Each {_left_out(analysis)} is left out in turn, and predicted by a "
            "model of the others."
        )
    elif cv and analysis.cv_baseline:
        r2 = (
            f", with R² {cv.scores.r2:.3f}".replace("-", "−")
            if math.isfinite(cv.scores.r2) and not cv.scores.more
            else ""
        )
        sentences.append(
            f"Cross-validated on the training rows ({count(cv.count, 'fold')}), the error is "
            f"{number(cv.scores.rmse)}{r2}, and the baseline's is {number(analysis.cv_baseline.rmse)}."
        )
    elif test:
        sentences.append("There are too few training rows to cross-validate.")
    return sentences


def rows_used(analysis: Analysis) -> str:
    table, rows = analysis.table, analysis.split.rows
    if table.origin is not None:
        used, total = len(table.row_numbers(rows)), len(table.base or table)
        used += total - len(np.unique(table.origin))  # those that stand for no case
        some = f"The {total:,} rows" if used == total else f"{used:,} of the {total:,} rows are used, and"
        return f"{some} stand for {count(table.cases(rows), 'trial' if analysis.spec.out_of else 'case')}."
    used, total = len(rows), len(table)
    if used == total:
        return f"All {total:,} rows are used."
    sentence = f"{used:,} of {total:,} rows are used; not used are {listing(losses(analysis.selection))}."
    if analysis.test and (scores := analysis.test.with_left_out) and math.isfinite(scores.rmse):
        sentence += f" With the test rows that were left out by hand, the typical miss is {number(scores.rmse)}."
    return sentence
