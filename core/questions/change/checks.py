"""Whether the estimate of a change can be trusted."""

import math

import numpy as np

from core.checks.finding import Finding, Fix, Status, Threat
from core.fit.covariance import Estimate
from core.questions.change import sentences
from core.questions.change.answer import Change
from core.questions.change.panel import Method
from core.spec.spec import LevelFilter
from core.words import count, listing, quoted

CAUTION, PROBLEM = 0.25, 0.5  # as shares of the effect
_FEWEST_BEFORE, _FEWEST_IN_A_SERIES = 3, 12
_MOST_LISTED = 200  # groups, in a filter


def change_findings(change: Change) -> tuple[Finding, ...]:
    found = filter(None, (check(change) for check in (drift, earlier_date, one_group, history, switching)))
    return tuple(sorted(found, key=lambda finding: finding.status.rank))


def _raised(name: str, status: Status, message: str, gist: str, **more: object) -> Finding:
    threat = Threat("the size of the effect", True) if status.raised else None
    return Finding(name, status, message, gist=gist, threat=threat, **more)  # type: ignore[arg-type]


def _against_the_effect(change: Change, bias: Estimate) -> Status:
    """Its size is judged against the effect or, if that is larger, against the effect's own error.

    A large bias is a caution if it is more likely real than not, and else the check cannot tell. A tiny one passes.
    """
    effect = change.found.effect
    share = abs(bias.value) / (np.fmax(abs(effect.value), effect.error) or math.inf)
    if share > PROBLEM and bias.clear:
        return Status.PROBLEM
    likely = not abs(bias.value) < 1.5 * bias.error
    if (share > CAUTION and bias.clear) or (share > PROBLEM and likely):
        return Status.CAUTION
    return Status.NOT_APPLICABLE if share > CAUTION else Status.OK


def _own(change: Change, value: float) -> str:
    return sentences.signed(change, change.found.in_own_units(Estimate(value)).value)


def drift(change: Change) -> Finding | None:
    if change.panel.method is Method.SERIES:
        return None
    if not (found := change.found.drift):
        return Finding("drift", Status.NOT_APPLICABLE, "It takes two periods before the change to see that.")
    bias, effect = found.slope.times(found.reach), change.found.effect
    status = _against_the_effect(change, bias)
    openings = {Status.OK: "moved much like", Status.NOT_APPLICABLE: "may have been drifting away from"}
    opening = openings.get(status, "were already drifting away from")
    message = (
        f"Before the change, the groups that got it {opening} the others. Carried on, the difference in their trends "
        f"would alone give {_own(change, bias.value)}, against an effect of {_own(change, effect.value)}."
    )
    if status is Status.NOT_APPLICABLE:
        message += " Groups differ that much by chance, so it is not sure."
    if not status.raised and effect.clear and bias.low <= effect.value <= bias.high:
        message += " The time before is too short or noisy to rule out a drift as large as the effect."
    statistics = {"drift": change.found.in_own_units(bias).value, "p_value": bias.p}
    return _raised("drift", status, message, "the groups were already drifting apart", statistics=statistics)


def earlier_date(change: Change) -> Finding:
    if not change.found.earlier:
        return Finding("earlier_date", Status.NOT_APPLICABLE, "The time before is too short to make up a date in it.")
    back, found = change.found.earlier
    status = _against_the_effect(change, found)
    verdicts = {
        Status.OK: "which is no sign of trouble",
        Status.NOT_APPLICABLE: "which is sizeable, but could be chance",
    }
    verdict = verdicts.get(status, "so something else moves them by that much")
    message = (
        f"A made-up change {count(back, change.panel.noun)} before the real one gives {_own(change, found.value)}, "
        f"against {_own(change, change.found.effect.value)} for the real one, {verdict}."
    )
    statistics = {"estimate": change.found.in_own_units(found).value, "p_value": found.p}
    return _raised("earlier_date", status, message, "a made-up earlier date shows a shift", statistics=statistics)


def one_group(change: Change) -> Finding | None:
    panel, effect, others = change.panel, change.found.effect, change.found.without_each
    if others is None or not np.isfinite(others).any():
        return None
    furthest = int(np.nanargmax(np.abs(moves := others - effect.value)))
    name, move = f"{panel.by} {quoted(panel.names[furthest])}", abs(moves[furthest])
    # It must also stand out from the others, as it would not in a result that is only noise.
    carries = move > PROBLEM * abs(effect.value) and move**2 > 0.5 * np.nansum(moves**2) and len(panel.names) > 4
    without = f"without {name} it would be {_own(change, others[furthest])}, in place of {_own(change, effect.value)}"
    if not carries:
        return Finding("one_group", Status.OK, f"No single {panel.by} carries the result: at most, {without}.")
    rest = LevelFilter(panel.by, tuple(panel.names.delete(furthest)))
    fix = Fix(f"Leave out {name}", change.spec.with_filter(rest), "Do so only if something else happened there.")
    message = f"The result hangs on one {panel.by}: {without}."
    fixes = (fix,) if len(panel.names) <= _MOST_LISTED else ()
    return _raised("one_group", Status.CAUTION, message, f"the result hangs on {name}", fixes=fixes)


def history(change: Change) -> Finding:
    panel = change.panel
    before = int(np.median(np.searchsorted(panel.index, panel.starts[panel.is_changed])))
    said = f"There {'is' if before == 1 else 'are'} {count(before, panel.noun)} before the change"
    if before >= (_FEWEST_IN_A_SERIES if panel.method is Method.SERIES else _FEWEST_BEFORE):
        return Finding("history", Status.OK, f"{said}.")
    need = "learn the trend and seasons" if panel.method is Method.SERIES else "see whether the groups move together"
    return _raised("history", Status.CAUTION, f"{said}: too few to {need}.", "there is little time before the change")


def switching(change: Change) -> Finding | None:
    panel, said = change.panel, []
    if panel.always:
        said.append(f"{listing(map(quoted, panel.always), 4)} had the change from the start, and so cannot be used.")
    if panel.undone:
        who = listing(map(quoted, panel.undone), 4) if panel.by else "The series"
        said.append(f"{who} changed back. The rows from then on are not used, since the change may linger.")
    if not said:
        return (
            Finding("switching", Status.OK, "Every group starts without the change, and none changes back.")
            if panel.by
            else None
        )
    threat = Threat("which groups and times the answer speaks for", False)
    gist = "some groups always had the change" if panel.always else "the change was undone"
    return Finding("switching", Status.CAUTION, " ".join(said), gist=gist, threat=threat)
