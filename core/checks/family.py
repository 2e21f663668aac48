"""Does a line predict what cannot happen: a chance outside 0 to 1, or a negative amount?"""

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Finding, Fix, Plot, Status, View
from core.checks.verdict import log_fix
from core.spec.spec import FamilyName, Spec
from core.words import count, percent, quoted

CAUTION, PROBLEM = 0.01, 0.05  # shares of the predictions
_FEWEST = 3


def family(analysis: Analysis) -> Finding | None:
    spec, target, in_sample = analysis.spec, analysis.design.target, analysis.in_sample
    if not target.family.identity_link or in_sample.exact or (analysis.model.unlisted and target.two_valued):
        return None
    actual, name = target.actual(analysis.table, in_sample.rows), quoted(spec.target)
    if target.two_valued:
        outside = np.mean((in_sample.fitted < actual.min()) | (in_sample.fitted > actual.max()))
        impossible = f" Here {percent(outside)} of its predictions are impossible." if outside >= 0.005 else ""
        message = f"{name} has only two values, and a straight line cannot level off as a chance does.{impossible}"
        fix = Fix(
            "Model its chance (logistic)", _as(spec, FamilyName.LOGISTIC), "Every prediction is then between 0 and 1."
        )
        status = Status.PROBLEM if outside >= PROBLEM else Status.CAUTION
        return Finding(
            "family", status, message, (fix,), Plot(View.RESIDUALS), gist="a yes/no target is fitted as a line"
        )
    negative = int(np.count_nonzero(in_sample.fitted < -0.01 * in_sample.spread))
    if actual.min() < 0 or negative < max(_FEWEST, CAUTION * len(actual)):
        return None
    message = (
        f"{name} is never negative, but the line predicts less than zero for {count(negative, 'row')} "
        f"({percent(negative / len(actual))})."
    )
    why = "No prediction is then negative, and effects read in percent."
    fixes = (
        Fix("Model it as a count or an amount (Poisson)", _as(spec, FamilyName.POISSON), why),
        *log_fix(analysis, spec.target),
    )
    status = Status.PROBLEM if negative >= PROBLEM * len(actual) else Status.CAUTION
    return Finding("family", status, message, fixes, Plot(View.RESIDUALS), gist="some predictions are negative")


def _as(spec: Spec, name: FamilyName) -> Spec:
    return (spec if spec.estimator.reweights else spec.with_estimator(Spec.estimator)).with_family(name)
