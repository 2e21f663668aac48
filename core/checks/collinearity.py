"""Do some features repeat the others?"""

from dataclasses import replace

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Finding, Fix, Plot, Status, View
from core.checks.verdict import TOO_FEW, ridge_fix
from core.evaluate.inflation import Inflation, inflation
from core.words import listing, number, quoted

CAUTION, PROBLEM = 5, 10


def overlaps(analysis: Analysis) -> list[Inflation]:
    """The worst first. A feature that is the same in every row overlaps nothing, and is not among them."""
    found = (each if np.isfinite(each.gvif) else _repeated(analysis, each) for each in inflation(analysis.model))
    return sorted((each for each in found if each.partners or np.isfinite(each.gvif)), key=lambda each: -each.vif)


def _repeated(analysis: Analysis, dropped: Inflation) -> Inflation:
    """With the features that a dropped one is a combination of."""
    solution, terms = analysis.model.solution, analysis.design.terms
    own = analysis.design.terms_of(dropped.feature)[~solution.kept]
    sizes = np.abs(solution.null[solution.kept][:, own]).max(axis=1) * np.linalg.norm(solution.r, axis=0)
    kept = np.flatnonzero(solution.kept)[sizes > 1e-6 * sizes.max(initial=0)]
    partners = dict.fromkeys(name for place in kept for name in terms[place].features if name != dropped.feature)
    return replace(dropped, partners=tuple(partners))


def collinearity(analysis: Analysis) -> Finding:
    spec, found = analysis.spec, overlaps(analysis)
    if len(found) < 2:
        return Finding("collinearity", Status.NOT_APPLICABLE, "With one feature there is nothing to overlap.")
    statistics = {f"gvif:{each.feature}": each.gvif for each in found}
    worst = found[0]
    name, vif = quoted(worst.feature), number(worst.vif, 2)
    if worst.vif < CAUTION:
        message = f"No feature is largely a repeat of the others (the highest VIF is {vif}, for {name})."
        return Finding("collinearity", Status.OK, message, statistics=statistics)
    if spec.estimator.shrinks:
        message = f"{name} overlaps other features, and the penalty already steadies their coefficients."
        return Finding("collinearity", Status.OK, message, statistics=statistics)
    if analysis.in_sample.dof < 3 and np.isfinite(worst.vif):
        return Finding("collinearity", Status.NOT_APPLICABLE, TOO_FEW, statistics=statistics)

    partners = listing(map(quoted, worst.partners), 4) or "the other features"
    if np.isfinite(worst.vif):
        message = (
            f"{name} largely repeats {partners} (VIF {vif}). Predictions do not suffer, but the model cannot well "
            f"tell their effects apart: its interval is about {number(worst.vif**0.5, 2)} times as wide as it "
            "would be otherwise."
        )
    else:
        message = f"{name} only repeats {partners}, so the model cannot tell their effects apart and gives it none."
    if others := [quoted(e.feature) for e in found[1:] if e.vif >= CAUTION and e.feature not in worst.partners]:
        message += f" The VIF is also high for {listing(others, 4)}."
    drops = [Fix(f"Drop {quoted(n)}", spec.without_feature(n)) for n in (worst.feature, *worst.partners[:1])]
    status, fixes = Status.PROBLEM if worst.vif >= PROBLEM else Status.CAUTION, (*drops, *ridge_fix(analysis))
    gist = f"{name} repeats {partners}"
    return Finding("collinearity", status, message, fixes, Plot(View.INFLATION), statistics=statistics, gist=gist)
