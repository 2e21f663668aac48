"""A prediction in words."""

import math

import numpy as np

from core.analysis import Analysis
from core.explain.amounts import target_measure
from core.predict.predictor import Predictions
from core.roles.amounts import can_be_negative
from core.spec.reading import Kind
from core.words import count, percent, short, to_interval


def _chance(share: float) -> str:
    """Never 0% or 100%, which no model can know."""
    if min(share, 1 - share) < 0.0005:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return percent(share, int(min(share, 1 - share) < 0.1))


def one_prediction(analysis: Analysis, found: Predictions, where: str = "For these values") -> list[str]:
    """The answer first; then the interval for the average, if there is one."""
    measure = target_measure(analysis)
    target, level = measure.name, f"{100 * analysis.spec.confidence:g}%"
    value, low, high = found.estimate[0], found.low[0], found.high[0]
    if math.isnan(value):
        return [f"There is no prediction for these values: {found.notes[0] or 'they are too extreme'}."]
    if analysis.design.target.family.predicts_chance:
        chance, near, far = (_chance(each) for each in (value, low, high))
        interval = f" The data leave {near} to {far} plausible ({level} interval)." if not math.isnan(low) else ""
        verdict = "is flagged" if value >= analysis.spec.threshold else "is not flagged"
        return [
            f"{where}, the chance of {target} is {chance}.{interval}",
            f"At the threshold of {100 * analysis.spec.threshold:g}%, such a row {verdict}.",
        ]
    if math.isnan(high - low) or analysis.in_sample.exact:
        return [f"{where}, {target} is predicted to be {measure.amount(short(value))}."]
    if low < 0 < value and _is_never_negative(analysis):
        low = 0.0
    width = 0.15 * (high - low)  # a digit more than the interval supports, so that a small change of an input shows
    rounded = to_interval(width, value, low, high, found.average_low[0], found.average_high[0])
    value, low, high, near, far = map(measure.amount, rounded)
    sentences = [
        f"{where}, {target} is predicted to be {value}. The real value is likely to lie between {low} "
        f"and {high} ({level} prediction interval)."
    ]
    if not math.isnan(found.average_low[0]) and not analysis.nonstationary:
        sentences.append(f"The average of many such rows is between {near} and {far}.")
    return sentences


def cautions(analysis: Analysis, found: Predictions) -> list[str]:
    """Returns the reasons, if any, to distrust the prediction for one row."""
    reasons = _extrapolation(analysis, found)
    if _below_zero(analysis, found):
        target = analysis.design.target.name
        reasons.append(f"This is below zero, which {target} never is in the data: the model does not suit such rows.")
    return reasons


def _below_zero(analysis: Analysis, found: Predictions) -> int:
    """Counts the predictions that are negative, by more than rounding, of a target that never is."""
    negative = int(np.count_nonzero(found.estimate < -1e-9 * analysis.in_sample.spread))
    return negative if negative and _is_never_negative(analysis) else 0


def _is_never_negative(analysis: Analysis) -> bool:
    signed = can_be_negative(analysis.table[analysis.spec.target])
    return not signed and analysis.design.target.actual(analysis.table, analysis.in_sample.rows).min() >= 0


def _extrapolation(analysis: Analysis, found: Predictions) -> list[str]:
    if not found.extrapolated[0]:
        return []
    warning = [f"This is an extrapolation, so trust it less than the interval says: {found.notes[0]}."]
    if (name := found.out_of_range[0]) and analysis.table[name].kind is Kind.DATE:
        warning.append(f"It assumes that the trend over time goes on; to do without, take {name} out of the features.")
    return warning


def many_predictions(analysis: Analysis, found: Predictions) -> str:
    missing, beyond = int(np.isnan(found.estimate).sum()), int(found.extrapolated.sum())
    sentence = f"Predicted {len(found.estimate) - missing:,} of {count(len(found.estimate), 'row')}."
    if beyond:
        sentence += f" {beyond:,} {'is' if beyond == 1 else 'are'} unlike any that the model learnt from."
    if filled := int(found.filled.sum()):
        sentence += f" In {count(filled, 'row')} a typical value fills a gap, which widens the interval."
    if missing or beyond or filled:
        sentence += " See the note column."
    if negative := _below_zero(analysis, found):
        target = analysis.design.target.name
        sentence += f" In {count(negative, 'row')} the prediction is below zero, which {target} never is in the data."
    return sentence
