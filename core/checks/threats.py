"""What a fault puts at stake, which depends on the question that was asked."""

from core.analysis import Analysis
from core.checks.finding import Finding, Threat, View
from core.spec.spec import StandardErrorKind

_SCORE, _PREDICTIONS, _ESTIMATE = (
    Threat("the score", True),
    Threat("the predictions", True),
    Threat("the estimate", True),
)
# By check: when the question is a prediction, and when it is an effect.
_AT_STAKE = {
    "leakage": (_SCORE, _ESTIMATE),
    "linearity": (_PREDICTIONS, _ESTIMATE),
    "influence": (_PREDICTIONS, _ESTIMATE),
    "independence": (Threat("the score and the intervals", True), Threat("the estimate's interval", True)),
    "overfit": (_PREDICTIONS, Threat("the predictions, and how wide the estimate's interval is", False)),
    "missing": (Threat("the predictions for rows like those", True), _ESTIMATE),
    "collinearity": (
        Threat("single coefficients, but not the predictions", False),
        Threat("how wide the estimate's interval is, which it already shows", False),
    ),
    "family": (_PREDICTIONS, Threat("the predictions, more than the estimate", False)),
    "separation": (Threat("the size of those coefficients", False), _ESTIMATE),
    "events": (Threat("the score and the coefficients", True), _ESTIMATE),
    "calibration": (Threat("the chances, but not their order", True), Threat("the chances", False)),
    "overlap": (_ESTIMATE, _ESTIMATE),
    "variation": (Threat("the coefficients' intervals", False), Threat("the estimate and its interval", True)),
}


def threat(analysis: Analysis, finding: Finding) -> Threat:
    spec = analysis.spec
    if finding.name in ("variance", "normality"):
        if spec.estimator.least_squares and spec.error_kind is StandardErrorKind.CLASSICAL:
            return Threat("the intervals", finding.name == "variance" or not spec.effect)
        return Threat("the precision of some predictions, but not the answer", False)
    if finding.plot and finding.plot.view is View.HISTOGRAM:
        return Threat("the predictions near that value, and the size of the effects", bool(spec.effect))
    return _AT_STAKE[finding.name][bool(spec.effect)]
