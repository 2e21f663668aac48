"""Are the misses larger for some rows than for others?"""

from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Finding, Plot, Status, View
from core.checks.verdict import (
    EXACT,
    TOO_FEW,
    YES_NO,
    errors_fix,
    has_enough_rows,
    judge,
    log_fix,
    predictions,
    sampled_places,
)
from core.distributions import f_sf
from core.spec.spec import StandardErrorKind
from core.words import number, quoted

CAUTION, PROBLEM = 1.5, 2.2  # the widest quarter's average miss over the narrowest's
FUNNEL = 1.75  # a problem already, between the lowest predictions and the highest
_FEWEST_A_BIN = 4
_MOST_TRIED = 10  # features
_MOST_TESTED_ROWS = 250_000


@dataclass(frozen=True)
class _Spread:
    feature: str | None  # `None`: along the predictions
    ratio: float
    widest: str
    narrowest: str
    status: Status


def variance(analysis: Analysis) -> Finding:
    in_sample = analysis.in_sample
    if in_sample.dof < 3:
        return Finding("variance", Status.NOT_APPLICABLE, TOO_FEW)
    if in_sample.exact:
        return Finding("variance", Status.NOT_APPLICABLE, EXACT)
    statistics = _breusch_pagan(analysis)
    if analysis.design.target.two_valued:
        return Finding("variance", Status.NOT_APPLICABLE, YES_NO, statistics=statistics)
    if not has_enough_rows(analysis) and in_sample.dof < 0.6 * len(in_sample.rows):  # the misses mirror each other
        return Finding("variance", Status.NOT_APPLICABLE, TOO_FEW, statistics=statistics)

    places = sampled_places(analysis)
    places = places[~in_sample.unit_leverage[places]]
    residuals = in_sample.weighted[places] / np.sqrt(1 - in_sample.leverage[places])
    worst = _along(analysis, None, predictions(analysis, places), residuals, 1)
    numbers = analysis.design.numbers
    values = {name: each.unit_positions(analysis.table, in_sample.rows[places]) for name, each in numbers.items()}
    sizes = np.abs(residuals) - np.abs(residuals).mean()
    for name in sorted(values, key=lambda name: -abs(sizes @ values[name]) / (values[name].std() or 1))[:_MOST_TRIED]:
        found = _along(analysis, name, values[name], residuals, len(numbers))
        if found.status.rank < worst.status.rank:
            worst = found
    if not worst.status.raised:
        message = "The misses are of much the same size throughout." if has_enough_rows(analysis) else TOO_FEW
        return Finding("variance", worst.status, message, statistics=statistics)

    spec = analysis.spec
    what = f"values of {quoted(worst.feature)}" if worst.feature else "predictions"
    times = f"{number(worst.ratio, 2)} times as large" if worst.ratio < 100 else "over 100 times as large"
    message = (
        f"The misses are {times} for {worst.widest} {what} as for {worst.narrowest} ones, so one “typical miss” "
        "does not describe every row."
    )
    fixes = list(log_fix(analysis, spec.target)) if worst.feature or worst.widest != "low" else []
    if spec.estimator.has_sandwich and spec.error_kind is StandardErrorKind.CLASSICAL:
        message += " Classical intervals assume one size, and cannot be trusted here."
        fixes += errors_fix(analysis)
    elif spec.estimator.has_sandwich:
        message += " The coefficients' intervals already allow for this."
    plot = Plot(View.SPREAD, (worst.feature,) if worst.feature else ())
    gist = f"the misses are larger for {worst.widest} {what}"
    return Finding("variance", worst.status, message, tuple(fixes), plot, statistics=statistics, gist=gist)


def _along(analysis: Analysis, feature: str | None, values: np.ndarray, residuals: np.ndarray, tries: int) -> _Spread:
    """Brown and Forsythe's test over quarters of `values`, on roots of the distances so that tails weigh less."""
    cuts = np.quantile(values, [0.25, 0.5, 0.75], method="lower")
    # The highest value gets a bin of its own if most rows share it.
    member = np.searchsorted(cuts, values) + (values == values.max()) * (cuts[-1] == values.max())
    bins = [own for k in range(4) if len(own := residuals[member == k]) >= _FEWEST_A_BIN]
    if len(bins) < 2:
        return _Spread(feature, 1, "", "", judge(analysis, 1, 1, CAUTION, PROBLEM))
    distances = [np.abs(own - np.median(own)) for own in bins]
    sizes, roots = np.array([own.mean() for own in distances]), [np.sqrt(own) for own in distances]
    counts, means = np.array([len(own) for own in roots]), np.array([own.mean() for own in roots])
    between = counts @ (means - np.average(means, weights=counts)) ** 2 / (len(bins) - 1)
    dof = counts.sum() - len(bins)
    within = sum(len(own) * own.var() for own in roots) / dof
    p = f_sf(between / within, len(bins) - 1, dof) * tries if within else 1.0
    ratio = float(sizes.max() / max(sizes.min(), 1e-9 * analysis.in_sample.residual_sd))
    names = ["low", *["middling"] * (len(bins) - 2), "high"]
    widest, narrowest = names[sizes.argmax()], names[sizes.argmin()]
    funnel = feature is None and "middling" not in (widest, narrowest)
    status = judge(analysis, ratio, p, CAUTION, FUNNEL if funnel else PROBLEM)
    return _Spread(feature, ratio, widest, "other" if widest == narrowest else narrowest, status)


def _breusch_pagan(analysis: Analysis) -> dict[str, float]:
    """Koenker's form: n times the R² of the squared residuals on the model's own terms. No verdict rests on it, so
    it is not worth another pass over a very large table."""
    design, in_sample = analysis.design, analysis.in_sample
    if (
        in_sample.weights is not None
        or analysis.model.unlisted
        or not design.intercept
        or len(in_sample.rows) > _MOST_TESTED_ROWS
    ):
        return {}
    squares = (in_sample.residuals / in_sample.residual_sd) ** 2
    squares -= squares.mean()
    if (total := squares @ squares) < 1e-20 * len(squares):
        return {}
    along = design.sums(analysis.table, in_sample.rows, squares) @ analysis.model.solution.inverse
    return {"breusch_pagan_koenker": float(len(squares) * (along @ along) / total)}
