"""The effect of a change where there are unchanged groups to compare with."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core import limits
from core.design.basis import to_raw
from core.errors import SpecError
from core.evaluate.coefficients import Coefficient
from core.fit.covariance import Estimate
from core.questions.change.errors import Gaps
from core.questions.change.estimates import Drift, Estimates
from core.questions.change.imputation import Imputation, Rows
from core.questions.change.panel import Method, Panel
from core.questions.change.uncertain import Uncertain

_MOST_LEADS, _MOST_ROUNDS = 12, 50
_NO_TERMS = np.empty(0, int)


def compared(panel: Panel) -> Estimates:
    target, known = panel.design.target, ~panel.changed
    actual, rows = target.actual(panel.table, panel.rows), _rows(panel)
    fit = _fitted(panel, rows, known)
    counted = panel.changed & fit.determined
    if not counted.any():
        raise SpecError(
            "No changed row has both earlier rows of its group and unchanged rows at its time, apart from what the "
            "features say; take out features that follow the change."
        )
    terms = np.arange(1, len(panel.design.terms))
    whole = Gaps(panel, fit, np.where(counted, 0, 1), 1, terms)
    found, since = whole.uncertain(), panel.since
    after = int(since[counted].max()) + 1
    each = Gaps(panel, fit, np.where(counted, since, after), after, _NO_TERMS).uncertain()
    leads, drift = _before(panel, fit.rows, since[counted].mean())
    by_period = leads | {k: each[k] for k in range(after) if np.isfinite(each.values[k])}

    without = _counterfactual(panel, fit, actual, counted, found[0].value)
    shown = np.flatnonzero(panel.is_changed[panel.groups] & np.isfinite(without))
    together = np.ptp(panel.starts[panel.is_changed]) == 0
    paths = _means(panel, shown, panel.index[panel.times] if together else since, actual=actual, without=without)
    if not together:  # far from the change, the few groups that are left would pass for a rise or a fall
        sizes = pd.Series(since[shown]).value_counts()
        paths = paths[sizes[paths.index] >= sizes.max() / 2]
    return Estimates(
        effect=found[0],
        on_log=not target.family.identity_link,
        confidence=found.confidence,
        by_period=by_period,
        levels=_means(panel, shown, since, actual=actual)["actual"].to_dict(),
        level=float(np.average(actual[counted], weights=panel.weights[counted])),
        cases=panel.table.cases(panel.rows[counted]),
        paths=paths,
        without=without,
        coefficients=_coefficients(panel, fit, found),
        earlier=_earlier(panel, fit.rows),
        drift=drift,
        without_each=None if panel.method is Method.ROWS else whole.without_each()[:, 0],
        uncompared=int(np.count_nonzero(panel.changed & ~counted)),
    )


def _rows(panel: Panel) -> Rows:
    design, count = panel.design, len(panel.names)
    limits.require_matrix(len(panel.rows), design.cells_a_row, "the question of a change")
    y, z = design.target.transformed(panel.table, panel.rows), design.coded(panel.table, panel.rows)
    rows = Rows(y, panel.weights, z, panel.groups, count, panel.times).with_dummies(panel.times, len(panel.index))
    if panel.method is Method.ROWS:
        return replace(rows.with_dummies(panel.groups, count), groups=np.zeros(len(y), int), count=1)
    return rows


def _fitted(panel: Panel, rows: Rows, known: np.ndarray) -> Imputation:
    """For counts this is the last round of a Poisson fit. The changed rows' mean gap is then the log of a ratio."""
    if not (family := panel.design.target.generalised):
        return Imputation(rows, known)
    offset = panel.design.offset(panel.table, panel.rows)
    # A group or a period with nothing but zeros beforehand says nothing of ratios.
    seen = [np.bincount(codes, rows.y * known)[codes] > 0 for codes in (panel.groups, panel.times)]
    weights, linear = rows.weights * seen[0] * seen[1], family.link(family.start(rows.y))
    for _ in range(_MOST_ROUNDS):
        mean = family.inverse_link(linear)
        fit = Imputation(replace(rows, y=linear - offset + rows.y / mean - 1, weights=weights * mean), known)
        fitted, counted = fit.rows.y - fit.gaps + offset, weights * (~known & fit.determined)
        ratio = (counted @ rows.y + 1e-9) / (counted @ family.inverse_link(fitted) + 1e-9)
        before, linear = linear, np.where(fit.determined, fitted + np.log(ratio) * ~known, linear)
        if np.abs(linear - before).max() < 1e-9:
            break
    return fit


def _counterfactual(
    panel: Panel, fit: Imputation, actual: np.ndarray, counted: np.ndarray, effect: float
) -> np.ndarray:
    """Returns it in the target's own units. From a log it is scaled, so that the means differ by the effect."""
    fitted = fit.rows.y - fit.gaps + panel.design.offset(panel.table, panel.rows)
    without = np.where(fit.determined, panel.design.target.family.inverse_link(fitted), np.nan)
    if panel.spec.log_target:
        for some, gap in ((counted, effect), (~panel.changed & panel.is_changed[panel.groups], 0)):
            without[some] *= np.exp(-gap) * (panel.weights * actual)[some].sum() / (panel.weights * without)[some].sum()
    return without


def _means(panel: Panel, shown: np.ndarray, keys: np.ndarray, **values: np.ndarray) -> pd.DataFrame:
    weights, first = panel.weights[shown], keys[shown].min()
    totals = np.bincount(keys[shown] - first, weights)
    sums = {name: np.bincount(keys[shown] - first, weights * own[shown]) for name, own in values.items()}
    return pd.DataFrame(sums, first + np.arange(len(totals))).div(totals, axis=0)[totals > 0]


def _before(panel: Panel, rows: Rows, after: float) -> tuple[dict[int, Estimate], Drift | None]:
    """Returns the gaps in the last periods before the change, against the earlier ones, and their trend.

    They come from a regression of their own on the unchanged rows. The main fit would pull them toward zero.
    """
    known, since = ~panel.changed, panel.since
    before = known & panel.is_changed[panel.groups] & (since < 0)
    if not before.any():  # each change came partway through its group's first period
        return {}, None
    sizes = pd.Series(since[before]).value_counts().sort_index()
    # The earlier ones must hold most groups, or one group's noise would shift every gap.
    leads = sizes.index[sizes.index > (sizes >= sizes.max() / 2).idxmax()].to_numpy()[-_MOST_LEADS:]
    if not len(leads):
        return {}, None
    codes = np.where(before & (since >= leads[0]), np.searchsorted(leads, since), len(leads))
    fit, terms = Imputation(rows.with_dummies(codes, len(leads)), known), rows.z.width + np.arange(len(leads))
    if panel.method is Method.PLACEBO:
        held_out = Gaps(panel, Imputation(rows, known & (codes == len(leads))), codes, len(leads), _NO_TERMS)
        found = replace(held_out.uncertain(), values=fit.coefficients[terms])
    else:
        found = Gaps(panel, fit, np.zeros(len(codes), int), 0, terms).uncertain()
    settled = np.abs(fit.open_direction[terms]) < 1e-4
    by_period = {int(lead): found[place] for place, lead in enumerate(leads) if settled[place]}
    if not settled.all():
        return by_period, None
    # The least-squares slope through the leads, and through the earlier periods at zero.
    middle = np.average(since[before], weights=rows.weights[before])
    pulls = np.bincount(codes[before], (rows.weights * (since - middle))[before], len(leads) + 1)
    slope = found.of(pulls[:-1] / (rows.weights * (since - middle) ** 2)[before].sum())
    return by_period, Drift(slope, float(after - middle))


def _earlier(panel: Panel, rows: Rows) -> tuple[int, Estimate] | None:
    """Moves the change back by half of the time before it, and leaves out the rows after the real one."""
    unchanged = ~panel.changed & (panel.since < 0)
    first = pd.Series(panel.since).where(panel.is_changed[panel.groups]).groupby(panel.groups).min().dropna()
    if (back := int(-first.median() // 2)) < 1:
        return None
    fit = Imputation(rows, unchanged & (panel.since < -back))
    counted = unchanged & (panel.since >= -back) & fit.determined & (rows.weights > 0)
    return (back, Gaps(panel, fit, np.where(counted, 0, 1), 1, _NO_TERMS).uncertain()[0]) if counted.any() else None


def _coefficients(panel: Panel, fit: Imputation, found: Uncertain) -> tuple[Coefficient, ...]:
    """`found` has the effect in the intercept's place, and then the terms' coefficients."""
    change, nothing = to_raw(panel.design).matrix, Estimate(np.nan)
    settled = np.abs(fit.open_direction[: len(change)]) < 1e-4
    return tuple(
        Coefficient(
            term,
            found.of(change[place]) if settled[place] else nothing,
            nothing,
            np.nan,
            None if settled[place] else (),
        )
        for place, term in enumerate(panel.design.terms)
        if place
    )
