"""All the checks, and their one-line summary."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analysis import Analysis, Result
from core.checks.calibration import calibration
from core.checks.collinearity import collinearity
from core.checks.counted import counted
from core.checks.events import events
from core.checks.family import family
from core.checks.finding import Finding, Fix, Status, Threat, View
from core.checks.fixes import possible
from core.checks.independence import independence
from core.checks.influence import influence
from core.checks.leakage import leakage
from core.checks.linearity import linearity
from core.checks.missing import missing
from core.checks.normality import normality
from core.checks.overfit import overfit
from core.checks.replicates import replicates
from core.checks.separation import separation
from core.checks.variance import variance
from core.errors import SlopewiseError
from core.pacing import checkpoint
from core.spec.spec import Spec, StandardErrorKind
from core.words import count, listing

Check = Callable[[Analysis], Finding | None]


# A check that returns `None` has nothing to say, not even that all is well.
# Among findings of one status, those whose repair tends to clear the later ones come first.
CHECKS: tuple[Check, ...] = (
    counted,
    leakage,
    family,
    separation,
    events,
    linearity,
    replicates,
    calibration,
    influence,
    independence,
    overfit,
    missing,
    variance,
    collinearity,
    normality,
)
_FOR_LINES, _FOR_CHANCES = (family, variance, normality), (events, calibration)
# These judge the model's shape. Their whole point is a fix for accuracy, so their verdict is the training rows' too.
_OF_SHAPE = (linearity, variance, normality)
_OF_HONESTY = ("counts", "controls", "leakage", "independence")
_MANY_ROWS = 50_000  # with more, what all rows do not show, the training rows will not show either
_TEST_ROWS_ONLY = (
    "This shows only once the test rows are included. No fix is offered, since it would flatter the test score."
)


def findings(result: Result) -> tuple[Finding, ...]:
    """Returns what the checks of the result's question find, worst first."""
    return result.spec.question.answerer.findings(result)


@dataclass(frozen=True, eq=False)
class Checklist:
    """A question's checks of a regression."""

    checks: tuple[Check, ...]
    at_stake: Mapping[str, Threat]  # by the name of a finding

    def run(self, analysis: Analysis) -> tuple[Finding, ...]:
        """Returns every check's finding, worst first, with only those fixes that can be taken."""
        ran = {check: _run(check, analysis) for check in self.checks if _suits(check, analysis)}
        ran |= _masked(analysis, ran)
        found = (
            replace(
                finding,
                fixes=tuple(possible(analysis, finding.fixes)),
                threat=self._threat(analysis.spec, finding) if finding.status.raised else None,
            )
            for finding in filter(None, ran.values())
        )
        return tuple(sorted(found, key=lambda finding: (finding.shown.rank, finding.status.rank)))

    def _threat(self, spec: Spec, finding: Finding) -> Threat:
        by_score = spec.question.judged_by_score
        if finding.name in ("variance", "normality"):
            if spec.estimator.has_sandwich and spec.error_kind is StandardErrorKind.CLASSICAL:
                return Threat("the intervals", finding.name == "variance" or by_score)
            return Threat("the precision of some predictions, but not the answer", False)
        if finding.plot and finding.plot.view is View.HISTOGRAM:
            return Threat("the predictions near that value, and the size of the effects", not by_score)
        return self.at_stake[finding.name]


def _suits(check: Check, analysis: Analysis) -> bool:
    target = analysis.design.target
    if check in _FOR_LINES:
        return not target.generalised
    return check not in _FOR_CHANCES or target.family.predicts_chance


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
    numbers = analysis.table.row_numbers(strays.rows)
    named = f"{'rows' if numbers[1:] else 'row'} {listing((f'{number:,}' for number in numbers), 5)}"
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
    if for_accuracy and not fixes:
        return replace(finding, fixes=(), message=f"{finding.message} {_TEST_ROWS_ONLY}")
    return replace(finding, fixes=fixes)


def overruling(found: Sequence[Finding]) -> tuple[Finding, Fix] | None:
    """Returns the first problem that makes the answer itself wrong, with its fix."""
    for finding in found:
        fix = next((fix for fix in finding.fixes if fix.reason), None)
        if fix and finding.name in _OF_HONESTY and finding.shown is Status.PROBLEM:
            return finding, fix
    return None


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
