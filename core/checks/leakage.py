"""Is the score too good to be true, because the answer reaches the model some other way?"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from core.analysis import Analysis
from core.checks.duplicates import duplicates
from core.checks.finding import Finding, Fix, Plot, Status, View
from core.checks.verdict import TOO_FEW, has_enough_rows, judge
from core.computed.sentences import leak, leaking
from core.roles.forms import is_set
from core.rows.sampling import sample
from core.spec.reading import Kind
from core.words import count, listing, percent, quoted

# Shares of the target's variance left unexplained.
TOGETHER, ALONE, ALONE_SUSPECT, IN_RANK = 1e-4, 1e-3, 1e-2, 1e-3
DUPLICATES = (0.02, 0.10)  # (caution, problem): shares of the held-out rows, beyond chance
_MOST_ROWS = 2_500
_WHY_DROP = (
    "The score will get worse, and that is right if this value is not known when you predict: the present score "
    "could then never be had in real use."
)
_WHY_TOGETHER = "The score may get worse, and that is right: the model is no longer tested on rows that it has learnt."


def leakage(analysis: Analysis) -> Finding:
    raised = sorted(
        filter(None, [_computed(analysis) or _giveaway(analysis), repeated_rows(analysis)]),
        key=lambda found: found.status.rank,
    )
    if raised:
        return replace(raised[0], message=" ".join(f.message for f in raised), fixes=sum((f.fixes for f in raised), ()))
    if not has_enough_rows(analysis):
        return Finding("leakage", Status.NOT_APPLICABLE, TOO_FEW)
    return Finding(
        "leakage", Status.OK, "No feature gives the answer away, and repeated rows do not flatter the score."
    )


def _computed(analysis: Analysis) -> Finding | None:
    """A leak that the Spec itself spells out, however weak the numbers make it look."""
    if not (names := leaking(analysis.spec)):
        return None
    return replace(_leak(analysis, Status.PROBLEM, names), message=leak(analysis.spec))


def _giveaway(analysis: Analysis) -> Finding | None:
    in_sample, design, spec = analysis.in_sample, analysis.design, analysis.spec
    enough = has_enough_rows(analysis)
    if in_sample.dof < 3 or not (enough or in_sample.exact) or design.target.family.predicts_chance:
        return None
    rows = in_sample.rows[sample(len(in_sample.rows), _MOST_ROWS)]
    system = design.unweighted_system(analysis.table, rows).array()
    matrix, target = system[:, :-1] - system[:, :-1].mean(axis=0), system[:, -1] - system[:, -1].mean()
    if np.ptp(target) == 0:
        return None
    main = np.array([term.features[0] if len(term.features) == 1 else "" for term in design.terms], dtype=object)
    alone = {name: _unexplained(matrix[:, main == name], target) for name in spec.feature_names}
    # Least squares' own coefficients, since a penalty would hide a leak.
    residuals = (
        analysis.model.residuals(analysis.table, rows)[0]
        if design.working
        else target - matrix @ analysis.model.solution.coefficients
    )
    whole = _share_left(residuals, target, analysis.model.solution.rank)
    best = min(alone, key=alone.__getitem__)
    others = len(alone) > 1
    if alone[best] <= ALONE_SUSPECT and is_set(analysis.table[best]) and not in_sample.exact:
        return None

    if alone[best] <= (ALONE if others else TOGETHER):
        return _leak(analysis, Status.PROBLEM, [best])
    if whole <= TOGETHER:
        return _leak(analysis, Status.PROBLEM, _needed(analysis))
    # A copy of the target leaves the other features with little to add.
    if others and alone[best] <= ALONE_SUSPECT and whole > 0.75 * alone[best]:
        return _leak(analysis, Status.CAUTION, [best])
    if others and (copy := _in_step(analysis, rows, target, sorted(alone, key=alone.__getitem__)[:3])):
        return _leak(analysis, Status.CAUTION, [copy])
    return None


def _unexplained(columns: np.ndarray, target: np.ndarray) -> float:
    coefficients, _, rank, _ = np.linalg.lstsq(columns, target)
    return _share_left(target - columns @ coefficients, target, int(rank) + 1)


def _share_left(residuals: np.ndarray, target: np.ndarray, terms: int) -> float:
    """By variance and by the middle half's range, whichever is more: a few huge rows can make any fit look perfect."""
    share = residuals @ residuals / (target @ target)
    if share <= ALONE_SUSPECT:
        middle = [np.ptp(np.percentile(values, [25, 75])) for values in (residuals, target)]
        share = max(share, (middle[0] / middle[1]) ** 2 if middle[1] else 0)
    return float(share * (len(target) - 1) / max(1, len(target) - terms))


def _needed(analysis: Analysis) -> list[str]:
    """The features without which the fit is far from perfect, the most needed first."""
    solution, costs = analysis.model.solution, {}
    fitted = solution.r @ solution.coefficients[solution.kept]
    for name in analysis.spec.feature_names:
        own = solution.inverse[analysis.design.terms_of(name) & solution.kept]
        costs[name] = float(np.sum((np.linalg.qr(own.T)[0].T @ fitted) ** 2))
    ranked = sorted(costs, key=lambda name: -costs[name])
    floor = max(10 * solution.residual_norm**2, 1e-12 * costs[ranked[0]])
    return [name for name in ranked if costs[name] > floor] or ranked[:1]


def _in_step(analysis: Analysis, rows: np.ndarray, target: np.ndarray, names: list[str]) -> str | None:
    """A feature that puts the rows in the target's own order, as its log or its rank would."""
    ranks = pd.Series(target).rank().to_numpy()
    ranks = (ranks - ranks.mean()) / ranks.std()
    for name in names:
        if name in analysis.design.numbers and analysis.table[name].kind is Kind.NUMBER:
            own = pd.Series(analysis.design.numbers[name].positions(analysis.table, rows)).rank().to_numpy()
            if name != analysis.spec.time and (own @ ranks / len(rows)) ** 2 > (1 - IN_RANK) * own.var() > 0:
                return name
    return None


def _leak(analysis: Analysis, status: Status, names: list[str]) -> Finding:
    spec = analysis.spec
    gives, it = ("alone all but gives", "it") if len(names) == 1 else ("together all but give", "one of them")
    message = (
        f"{listing(map(quoted, names), 4)} {gives} away {quoted(spec.target)}. If {it} is worked out from the target, "
        "or known only afterwards, the score is too good to be true. If this is a known formula or law, all is well."
    )
    fixes = [Fix(f"Drop {quoted(name)}", spec.without_feature(name), _WHY_DROP) for name in names[:3]]
    plot = Plot(View.TARGET, tuple(names) if len(names) == 1 else ())
    gist = f"{listing(map(quoted, names), 4)} may give the answer away"
    return Finding("leakage", status, message, tuple(fixes) if spec.features[1:] else (), plot, gist=gist)


def _repeats_by_nature(analysis: Analysis) -> bool:
    """Whether all its columns have so few values that many rows must be identical, as in a table of categories."""
    table, spec = analysis.table, analysis.spec
    rows = analysis.in_sample.rows[sample(len(analysis.in_sample.rows), 500)]
    columns = (table[name] for name in (spec.target, *spec.feature_names))
    return table.origin is not None or all(
        c.kind is Kind.CATEGORY or c.values.take(rows).nunique() <= 10 for c in columns
    )


def repeated_rows(analysis: Analysis) -> Finding | None:
    spec = analysis.spec
    # Rows of another time or group are other observations, however alike.
    if (
        spec.together
        or spec.group
        or spec.time
        or _repeats_by_nature(analysis)
        or not (counted := duplicates(analysis))
    ):
        return None
    if counted.found < max(2, 3 * counted.by_chance):
        return None
    p = float(special.pdtrc(counted.found - 1, counted.by_chance))
    if not (status := judge(analysis, (counted.found - counted.by_chance) / counted.scored, p, *DUPLICATES)).raised:
        return None
    message = (
        f"{count(counted.found, 'row')} of {counted.scored:,} used to score the model "
        f"({percent(counted.found / counted.scored)}) are exact copies of rows that it learnt from, which can "
        "flatter the score. If they were entered twice by mistake, remove them from the file."
    )
    fix = Fix("Keep identical rows together", spec.but(together=True), _WHY_TOGETHER)
    return Finding("leakage", status, message, (fix,), Plot(View.DUPLICATES), gist="some rows are repeated")
