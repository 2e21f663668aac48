"""All the checks, and their one-line summary."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from core.analysis import Analysis
from core.checks.calibration import calibration
from core.checks.collinearity import collinearity
from core.checks.events import events
from core.checks.family import family
from core.checks.finding import Finding, Fix, Status
from core.checks.fixes import can_be_fitted
from core.checks.independence import independence
from core.checks.influence import influence
from core.checks.leakage import leakage
from core.checks.linearity import linearity
from core.checks.missing import missing
from core.checks.normality import normality
from core.checks.overfit import overfit
from core.checks.overlap import overlap
from core.checks.separation import separation
from core.checks.threats import threat
from core.checks.variance import variance
from core.checks.variation import variation
from core.errors import SlopewiseError
from core.pacing import checkpoint
from core.words import count, listing

Check = Callable[[Analysis], Finding | None]


def _always(analysis: Analysis) -> bool:
    return True


def _for_lines(analysis: Analysis) -> bool:
    return not analysis.design.target.generalised


def _for_chances(analysis: Analysis) -> bool:
    return analysis.design.target.family.predicts_chance


# Each check, with the analyses that it suits. One that returns `None` has nothing to say, not even that all is well.
# Among findings of one status, those whose repair tends to clear the later ones come first.
CHECKS: dict[Check, Callable[[Analysis], bool]] = {
    leakage: _always,
    family: _for_lines,
    separation: _always,
    events: _for_chances,
    overlap: _always,
    variation: _always,
    linearity: _always,
    calibration: _for_chances,
    influence: _always,
    independence: _always,
    overfit: _always,
    missing: _always,
    variance: _for_lines,
    collinearity: _always,
    normality: _for_lines,
}
# These judge the model's shape. Their whole point is a fix for accuracy, so their verdict is the training rows' too.
_OF_SHAPE = (linearity, variance, normality)
_MANY_ROWS = 50_000  # with more, what all rows do not show, the training rows will not show either
_TEST_ROWS_ONLY = (
    "This shows only once the test rows are included. No fix is offered, since it would flatter the test score."
)


def findings(analysis: Analysis) -> tuple[Finding, ...]:
    """Returns every check's finding, worst first, with only those fixes that can be fitted."""
    ran = {check: _run(check, analysis) for check, suits in CHECKS.items() if suits(analysis)}
    ran |= _masked(analysis, ran)
    found = (
        replace(
            finding,
            fixes=tuple(
                fix for fix in finding.fixes if _spares_effect(analysis, fix) and can_be_fitted(analysis, fix.spec)
            ),
            threat=threat(analysis, finding) if finding.status.raised else None,
        )
        for finding in filter(None, ran.values())
    )
    return tuple(sorted(found, key=lambda finding: (finding.shown.rank, finding.status.rank)))


def _masked(analysis: Analysis, ran: dict[Check, Finding | None]) -> dict[Check, Finding]:
    """Returns the findings that are worse without the influential rows: one typo can dwarf a bend or a funnel."""
    strays, in_sample = ran[influence], analysis.in_sample
    if not strays or not strays.rows:
        return {}
    if strays.status is not Status.PROBLEM and np.isin(strays.rows, in_sample.rows[in_sample.unit_leverage]).all():
        return {}  # they only have rare levels, and no residual
    try:
        without = analysis.refitted(analysis.spec, np.array(strays.rows))
    except SlopewiseError:
        return {}
    named = f"{'rows' if strays.rows[1:] else 'row'} {listing((f'{row + 1:,}' for row in strays.rows), 5)}"
    worse: dict[Check, Finding] = {}
    for check in (linearity, variance):
        before = ran.get(check)
        after = before and _run(check, without)
        if before and after and after.status.raised and after.status.rank < before.status.rank:
            worse[check] = replace(
                after,
                message=f"{after.message} This is judged without {named}, whose pull hides it.",
                plot=after.plot and replace(after.plot, without=strays.rows),
                statistics=before.statistics,
            )
    return worse


def _spares_effect(analysis: Analysis, fix: Fix) -> bool:
    """When the question is an effect, no fix may drop it, shrink it, or fill the gaps of its controls."""
    old, new = analysis.spec, fix.spec
    return not old.effect or (
        old.effect in new.with_sources([new.effect or ""]) and not new.estimator.penalised and new.fill <= old.fill
    )


def _run(check: Check, analysis: Analysis) -> Finding | None:
    """Runs a check on the reported fit, but offers a fix for accuracy only if the training rows alone lead to it."""
    checkpoint()
    if not (finding := check(analysis)):
        return None
    for_accuracy = any(not fix.reason for fix in finding.fixes)
    if not finding.status.raised and len(analysis.in_sample.rows) > _MANY_ROWS:
        return finding
    # Collinearity looks at the features alone, so it can learn nothing from the test rows' targets.
    if not (check in _OF_SHAPE or for_accuracy) or check is collinearity or analysis.on_training is analysis:
        return finding
    trained = check(analysis.on_training) or replace(finding, status=Status.OK, fixes=())
    if check in _OF_SHAPE and trained.status.raised:
        return replace(trained, statistics=finding.statistics)
    fixes = tuple(fix for fix in finding.fixes if fix.reason or fix in trained.fixes)
    return replace(finding, fixes=fixes, message=finding.message + f" {_TEST_ROWS_ONLY}" * (for_accuracy and not fixes))


def summary(findings: Sequence[Finding]) -> str:
    """The findings are worst first."""
    counts = Counter(finding.shown for finding in findings)
    if raised := [count(counts[status], status.value) for status in Status if status.raised and counts[status]]:
        lead_in = ":" if counts[Status.PROBLEM] + counts[Status.CAUTION] == 1 else ". First,"
        return f"The checks found {listing(raised)}{lead_in} {findings[0].gist}."
    passed, unjudged = counts[Status.OK], counts[Status.NOT_APPLICABLE]
    if not unjudged:
        return f"All {passed} checks passed."
    return f"The checks found nothing wrong: {passed} passed, and {unjudged} could not be judged."
