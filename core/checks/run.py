"""All the checks, and their one-line summary."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from core.analysis import Analysis
from core.checks.collinearity import collinearity
from core.checks.finding import Finding, Status
from core.checks.fixes import can_be_fitted
from core.checks.independence import independence
from core.checks.influence import influence
from core.checks.leakage import leakage
from core.checks.linearity import linearity
from core.checks.missing import missing
from core.checks.normality import normality
from core.checks.overfit import overfit
from core.checks.variance import variance
from core.words import count, listing

# Among findings of one status, those whose repair tends to clear the later ones come first.
CHECKS = (leakage, linearity, influence, independence, overfit, missing, variance, collinearity, normality)
# These judge the model's shape. Their whole point is a fix for accuracy, so their verdict is the training rows' too.
_OF_SHAPE = (linearity, variance, normality)
_TEST_ROWS_ONLY = (
    "The training rows alone do not call for a fix, and one chosen by the test rows would flatter the score."
)


def findings(analysis: Analysis) -> tuple[Finding, ...]:
    """Returns every check's finding, worst first, with only those fixes that can be fitted."""
    found = sorted((_run(check, analysis) for check in CHECKS), key=lambda finding: finding.status.rank)
    return tuple(replace(f, fixes=tuple(fix for fix in f.fixes if can_be_fitted(analysis, fix.spec))) for f in found)


def _run(check: Callable[[Analysis], Finding], analysis: Analysis) -> Finding:
    """Runs a check on the reported fit, but offers a fix for accuracy only if the training rows alone lead to it."""
    finding = check(analysis)
    for_accuracy = any(not fix.reason for fix in finding.fixes)
    # Collinearity looks at the features alone, so it can learn nothing from the test rows' targets.
    if not (check in _OF_SHAPE or for_accuracy) or check is collinearity or analysis.on_training is analysis:
        return finding
    trained = check(analysis.on_training)
    if check in _OF_SHAPE and trained.status.raised:
        return replace(trained, statistics=finding.statistics)
    fixes = tuple(fix for fix in finding.fixes if fix.reason or fix in trained.fixes)
    return replace(finding, fixes=fixes, message=finding.message + f" {_TEST_ROWS_ONLY}" * (for_accuracy and not fixes))


def summary(findings: Sequence[Finding]) -> str:
    """The findings are worst first."""
    counts = Counter(finding.status for finding in findings)
    if raised := [count(counts[status], status.value) for status in Status if status.raised and counts[status]]:
        lead_in = ":" if counts[Status.PROBLEM] + counts[Status.CAUTION] == 1 else ". First,"
        return f"The checks found {listing(raised)}{lead_in} {findings[0].gist}."
    passed, unjudged = counts[Status.OK], counts[Status.NOT_APPLICABLE]
    if not unjudged:
        return f"All {passed} checks passed."
    return f"The checks found nothing wrong: {passed} passed, and {unjudged} could not be judged."
