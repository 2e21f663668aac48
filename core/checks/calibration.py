"""Do things happen about as often as the model's chances say?"""

import numpy as np
from scipy import special

from core.analysis import Analysis
from core.checks.finding import Finding, Plot, Status, View
from core.checks.verdict import TOO_FEW, judge
from core.words import percent

CAUTION, PROBLEM = 0.15, 0.3  # the mean gap between chance and share, over the share of the rarer answer
_SLICES, _FEWEST_EXPECTED = 10, 5


def calibration(analysis: Analysis) -> Finding:
    """Hosmer and Lemeshow's test, on slices that each expect the same number of the rarer answer."""
    target, in_sample = analysis.design.target, analysis.in_sample
    actual, chances = target.actual(analysis.table, in_sample.rows), target.back_transform(in_sample.fitted)
    if actual.mean() > 0.5:
        actual, chances = 1 - actual, 1 - chances
    values, codes = np.unique(chances, return_inverse=True)
    expected = np.cumsum(np.bincount(codes) * values)
    slices = int(min(_SLICES, expected[-1] // _FEWEST_EXPECTED))
    members = np.unique((expected / expected[-1] * slices - 1e-9).astype(int), return_inverse=True)[1][codes]
    weighted = analysis.spec.weights or analysis.table.frequencies is not None
    if members.max() < 2 or weighted or not analysis.cv:
        return Finding("calibration", Status.NOT_APPLICABLE, "With weights it is not judged." if weighted else TOO_FEW)
    gaps, variances = np.bincount(members, actual - chances), np.bincount(members, chances * (1 - chances))
    p, size = (
        float(special.chdtrc(len(gaps) - 1, (gaps**2 / variances).sum())),
        float(np.abs(gaps).sum() / expected[-1]),
    )
    if not (status := judge(analysis, size, p, CAUTION, PROBLEM)).raised:
        return Finding(
            "calibration",
            status,
            "Things happen about as often as the chances say.",
            statistics={"calibration_gap": size},
        )
    worst = members == np.argmax(gaps**2 / variances)
    message = (
        f"Where the model gives the rarer answer a chance of about {percent(chances[worst].mean(), 1)}, it happens "
        f"{percent(actual[worst].mean(), 1)} of the time. A bend or an interaction is probably missing; Improve "
        "looks for one."
    )
    plot, gist = Plot(View.CALIBRATION), "the chances are too high or too low in places"
    return Finding("calibration", status, message, plot=plot, statistics={"calibration_gap": size}, gist=gist)
