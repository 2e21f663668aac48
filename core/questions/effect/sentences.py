"""The effect, and what could break it, in plain words."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from core.explain.amounts import Amounts
from core.explain.effects import Contrast
from core.explain.notes import constancy, no_interval_reason
from core.explain.sentences import cannot_tell_apart
from core.fit.covariance import Estimate
from core.questions.effect.decomposition import REMAINDER
from core.questions.effect.estimate import Answer
from core.questions.effect.fragility import Fragility
from core.questions.effect.means import Means
from core.questions.effect.sensitivity import Sensitivity
from core.words import count, listing, percent, quoted, sentence_case

UNDECIDED = "The data do not settle which way the effect goes. That does not show that there is none."


def amounts(answer: Answer) -> Amounts:
    return Amounts.of(answer.analysis, 3)


def what_it_shows(answer: Answer) -> str:
    feature = answer.estimand.feature
    if answer.randomised:
        return (
            f"Since {feature} was assigned at random, this is what it causes. The controls only sharpen the estimate."
        )
    return (
        f"This says what goes with {feature}. To show that it is the cause takes an experiment, or something like one."
    )


def allowed_for(answer: Answer) -> str:
    allowed = [*answer.controls, *(f"each {name}" for name in answer.analysis.design.intercepts.names)]
    return f"Allowed for: {listing(allowed, 20)}." if allowed else "Nothing else is allowed for."


def _claim(answer: Answer, estimate: Estimate, condition: str = "") -> str:
    estimand = answer.estimand
    amount = amounts(answer).phrase(answer.stepped(estimate), condition)
    if estimand.levels:
        other, reference = map(quoted, estimand.levels)
        if answer.randomised and estimate.clear:
            return f"giving {estimand.feature} {other} rather than {reference} causes {amount}"
        return f"where {estimand.feature} is {other} rather than {reference}, expect {amount}"
    return f"{estimand.step.phrase} {'causes' if answer.randomised and estimate.clear else 'goes with'} {amount}"


def brief(answer: Answer) -> str:
    if answer.twins or not math.isfinite(answer.estimate.value):
        return "there is no estimate"
    return _claim(answer, answer.estimate)


def headline(answer: Answer, means: Means | None) -> str:
    analysis, feature, controls = answer.analysis, answer.estimand.feature, answer.controls
    if not math.isfinite(answer.estimate.value) or (answer.estimand.levels and not means):
        own = (c for c in analysis.coefficients if feature in c.term.features and c.repeats == ())
        why = f"it {constancy(analysis)}" if any(own) else "the rows cannot tell it apart from the controls"
        return f"The effect of {feature} cannot be estimated: {why}."
    if answer.twins:
        return cannot_tell_apart(feature, answer.twins)
    if analysis.nonstationary:
        return f"No effect is claimed: {feature} and {analysis.spec.target} may only share a trend over time."
    conditions = list(filter(None, [analysis.design.intercepts.scope]))
    if controls:
        conditions.append(
            f"among rows alike in {listing(controls) if len(controls) < 4 else f'the {len(controls)} other features'}"
        )
    estimate, opening = answer.estimate, ""
    if means and answer.many_levels and answer.estimand.levels:
        estimate, opening = means.between(*answer.estimand.levels), "the widest gap is this: "
    elif answer.effects.partners(feature) or analysis.spec.feature(feature).degree > 1:
        opening = "on average, "
    if estimate.spans_zero and conditions:  # one sentence would be too long to say
        sentence = f"{sentence_case(opening + _claim(answer, estimate))}. That is {', '.join(conditions)}."
    else:
        sentence = sentence_case(opening + _claim(answer, estimate, "".join(f", {each}" for each in conditions))) + "."
    if analysis.covariance and math.isnan(estimate.low):
        sentence += f" This has no interval: {no_interval_reason(analysis)}."
    return sentence


def grouped(answer: Answer) -> list[str]:
    """Returns why the interval may be wider than the number of rows suggests."""
    column = answer.analysis.errors.cluster
    if not column:
        return []
    return [f"Rows of one {column} tend to be alike. The range allows for that, which usually widens it."]


def unadjusted(answer: Answer, parts: Mapping[str, float]) -> str:
    sentence = f"With nothing allowed for, it would be {amounts(answer).phrase(answer.stepped(answer.unadjusted))}."
    gap = answer.unadjusted.value - answer.estimate.value
    if abs(gap) <= max(0.05 * abs(answer.estimate.value), 1e-9 * np.nan_to_num(answer.estimate.error)):
        return f"{sentence} So allowing for the rest changes little."
    if answer.unadjusted.value * answer.estimate.value < 0:
        sentence += " So the sign reverses."
    leading = max((name for name in parts if name != REMAINDER), key=lambda name: parts[name] / gap)
    share = "Most of the" if len(parts.keys() - {REMAINDER}) > 1 else "The"
    return f"{sentence} {share} change comes from allowing for {leading}."


def hidden_factor(answer: Answer, found: Sensitivity) -> str:
    value, feature = found.robustness_value, answer.estimand.feature
    sentence = (
        "A factor that is not in the table would bring the estimate to zero if it explained "
        f"{percent(value, int(value < 0.1))} of "
        f"what the controls leave unexplained, in both {feature} and {answer.analysis.spec.target}."
    )
    if not found.bounds:
        return sentence
    name, left = next(iter(found.bounds.items()))
    if math.isnan(left):
        return (
            f"{sentence} The strongest control, {name}, goes so closely with {feature} that a hidden factor as strong "
            "could account for all of it."
        )
    moved = amounts(answer).signed(left * answer.estimand.step.size)
    outcome = "so the sign would survive" if left * answer.estimate.value > 0 else "so it could erase the effect"
    return (
        f"{sentence} One as strong as the strongest control, {name}, could move the estimate from "
        f"{amounts(answer).signed(answer.stepped(answer.estimate).value)} to {moved}, {outcome}."
    )


def few_rows(answer: Answer, found: Fragility) -> str:
    total = len(answer.analysis.in_sample.rows)

    def some(rows: Sequence[int]) -> str:
        which = "the row" if len(rows) == 1 else f"the {count(len(rows), 'row')}"
        return f"{which} ({percent(len(rows) / total, 1)}) that {'supports' if len(rows) == 1 else 'support'} it most"

    findings = [f"without {some(found.to_unclear)}, the estimate cannot be told from zero"] if found.to_unclear else []
    if found.to_flip:
        findings.append(f"without {some(found.to_flip)}, the estimate changes sign")
    else:
        unclear = " or makes it unclear" if answer.estimate.clear and not found.to_unclear else ""
        findings.append(f"no set of up to {count(found.most, 'row')} was found that flips its sign{unclear}")
    return " ".join(f"{sentence_case(finding)}." for finding in findings)


def reversal_by(answer: Answer, partner: str, contrasts: Sequence[Contrast]) -> str:
    """Returns that the effect goes the other way for some rows, or an empty text."""
    against = [c.label for c in contrasts if c.change.clear and c.change.value * answer.estimate.value < 0]
    return f"The sign reverses where {partner} is {listing(against, last='or')}." if against else ""


def is_upset_by(answer: Answer, tried: Sequence[Contrast]) -> bool:
    flipped = any(each.change.value * answer.estimate.value < 0 for each in tried)
    return answer.estimate.clear and (flipped or any(each.change.spans_zero for each in tried))


def other_choices(answer: Answer, tried: Sequence[Contrast]) -> str:
    values, signed = [answer.stepped(each.change).value for each in tried], amounts(answer).signed
    span = " to ".join(dict.fromkeys(map(signed, (min(values), max(values)))))
    sentence = f"Under {count(len(tried), 'other reasonable choice')}, the estimate is {span}."
    flipped = [each.label for each in tried if each.change.value * answer.estimate.value < 0]
    unclear = [each.label for each in tried if each.change.spans_zero and answer.estimate.clear]
    if exceptions := flipped or unclear:
        cases = listing((label[0].lower() + label[1:] for label in exceptions), 3)
        return f"{sentence} It {'changes sign' if flipped else 'cannot be told from zero'} {cases}."
    return f"{sentence} Its sign never changes."
