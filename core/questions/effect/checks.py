"""The checks of an effect: those of any regression, judged by what they do to the estimate, and its own."""

import numpy as np

from core.analysis import Analysis
from core.checks.collinearity import CAUTION, PROBLEM, collinearity, overlaps
from core.checks.finding import Finding, Fix, Plot, Status, Threat, View
from core.checks.linearity import linearity
from core.checks.overlap import overlap
from core.checks.run import CHECKS, Check, Checklist
from core.questions.effect.controls import forms_of_feature, later
from core.questions.effect.question import EffectQuestion
from core.questions.effect.variation import variation
from core.search.first_model import forms_of_target
from core.words import listing, number, quoted

_ESTIMATE = Threat("the estimate", True)
_AT_STAKE = {
    **dict.fromkeys(
        (
            "counts",
            "controls",
            "leakage",
            "linearity",
            "lack_of_fit",
            "influence",
            "missing",
            "separation",
            "events",
            "overlap",
        ),
        _ESTIMATE,
    ),
    "independence": Threat("the estimate's interval", True),
    "overfit": Threat("the predictions, and how wide the estimate's interval is", False),
    "collinearity": Threat("how wide the estimate's interval is, which it already shows", False),
    "family": Threat("the predictions, more than the estimate", False),
    "calibration": Threat("the chances", False),
    "variation": Threat("the estimate and its interval", True),
}


def repeated_by_controls(analysis: Analysis) -> Finding:
    """Overlap among the controls alone does no harm. None is offered for dropping, which would bias the estimate."""
    found, feature = overlaps(analysis), EffectQuestion.of(analysis.spec).feature
    if len(found) < 2:
        return collinearity(analysis)
    statistics = {f"gvif:{each.feature}": each.gvif for each in found}
    own = next((each for each in found if each.feature == feature), None)
    if own is None or own.vif < CAUTION:
        message = f"The controls do not largely repeat {quoted(feature)}. Overlap among themselves does no harm."
        return Finding("collinearity", Status.OK, message, statistics=statistics)
    partners = listing(map(quoted, own.partners), 4) or "the controls"
    width = "has no bounds"
    if np.isfinite(own.vif):
        width = f"is about {number(own.vif**0.5, 2)} times as wide as it would be otherwise"
    message = (
        f"{quoted(feature)} largely repeats {partners}, so their effects are hard to tell apart and its "
        f"interval {width}."
    )
    status, gist = Status.PROBLEM if own.vif >= PROBLEM else Status.CAUTION, f"{quoted(feature)} repeats {partners}"
    return Finding("collinearity", status, message, plot=Plot(View.INFLATION), statistics=statistics, gist=gist)


def doubtful_controls(analysis: Analysis) -> Finding | None:
    """Another form of the feature or the target spoils the estimate. That a column came later is only a guess."""
    table, spec, rows = analysis.table, analysis.spec, analysis.in_sample.rows
    columns = [table[name] for name in spec.feature_names if name not in spec.question.features]
    forms = forms_of_target(table, spec, columns, rows) | forms_of_feature(table, spec, columns, rows)
    if not (reasons := later(table, spec, columns, rows) | forms):
        return None
    feature, names = quoted(EffectQuestion.of(spec).feature), listing(map(quoted, reasons), 3)
    said = (f"{quoted(name)}: {why}." for name, why in list(reasons.items())[:4])
    message = f"A control must be settled before {feature}, or it hides part of the effect. {' '.join(said)}"
    kept = spec.with_features(name for name in spec.feature_names if name not in reasons)
    fix = Fix(f"Leave out {names}", kept, "The score may get worse, but it is no verdict on the estimate.")
    gist = f"{names} may not be settled before {feature}"
    return Finding("controls", Status.PROBLEM if forms else Status.CAUTION, message, (fix,), gist=gist)


def _checks() -> tuple[Check, ...]:
    checks = [repeated_by_controls if check is collinearity else check for check in CHECKS]
    place = checks.index(linearity)
    return (doubtful_controls, *checks[:place], overlap, variation, *checks[place:])


CHECKLIST = Checklist(_checks(), _AT_STAKE)
