"""Do a few rows move the answer?"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from core.analysis import Analysis
from core.checks.finding import Finding, Fix, Plot, Status, View
from core.checks.verdict import FAIR, OVERWHELMING, TOO_FEW, has_enough_rows, huber_fix
from core.distributions import t_isf
from core.words import listing, number, percent, quoted

CAUTION, PROBLEM = 0.5, 1.0  # Cook's distance
_NOTICEABLE, _LARGE = 0.01, 0.05  # the change in predictions or in the typical miss, as a share of that miss
_MOST_ROWS = 20
_HUBER = 1.345
_WHY = "Leave a row out only if it is a mistake or does not belong here; the score cannot decide that."


@dataclass(frozen=True, eq=False)
class _Verdict:
    status: Status
    message: str
    places: np.ndarray  # among the fitted rows


def influence(analysis: Analysis) -> Finding:
    in_sample = analysis.in_sample
    if in_sample.dof < 1:
        return Finding("influence", Status.NOT_APPLICABLE, TOO_FEW)
    standardized = np.nan_to_num(np.abs(in_sample.standardized), copy=False)
    cooks = in_sample.cooks_given(standardized)
    statistics = {"max_leverage": float(in_sample.leverage.max()), "max_cooks_distance": float(cooks.max())}
    if in_sample.dof > 1:
        statistics["max_abs_studentized_residual"] = _studentized(float(standardized.max()), in_sample.dof)

    if verdicts := _verdicts(analysis, standardized, cooks):
        places = np.concatenate([verdict.places for verdict in verdicts])[:_MOST_ROWS]
        rows = tuple(in_sample.rows[places].tolist())
        numbers = analysis.table.row_numbers(rows)
        fixes = [Fix(f"Refit without {_named(numbers)}", analysis.spec.leaving_out(analysis.table.in_file(rows)), _WHY)]
        # Huber's estimator is no defence against a row that is far out in its features.
        fixes += huber_fix(analysis) if in_sample.leverage[places].max() < 0.5 else ()
        status = min((verdict.status for verdict in verdicts), key=lambda status: status.rank)
        message = " ".join(verdict.message for verdict in verdicts) + " Check the values for a mistake."
        gist = (
            f"{_named(numbers)} has an outsized pull on the fit"
            if len(rows) == 1
            else f"{len(rows)} rows have an outsized pull on the fit"
        )
        plot = Plot(View.LEVERAGE)
        return Finding("influence", status, message, tuple(fixes), plot, rows, statistics=statistics, gist=gist)
    if analysis.spec.estimator.resists_outliers:
        message = "This estimator keeps rows with large misses from moving the answer."
    elif has_enough_rows(analysis) or (in_sample.dof > 2 and cooks.max() < CAUTION):
        message = "No row moves the answer much."
    else:
        message = "With so few rows, any one of them can move the answer, and none can be told to be a stray."
        return Finding("influence", Status.NOT_APPLICABLE, message, statistics=statistics)
    return Finding("influence", Status.OK, message, statistics=statistics)


def _verdicts(analysis: Analysis, standardized: np.ndarray, cooks: np.ndarray) -> list[_Verdict]:
    """No row is named twice. Rows that only have a rare level are mentioned if there is nothing else."""
    found = []
    if analysis.spec.estimator.resists_outliers and not analysis.in_sample.exact:
        found = [_far_out(analysis, _bounded_cooks(analysis))]
    elif not analysis.in_sample.exact:
        # The rarer of two answers, or a high count among low ones, always looks far from the rest.
        lopsided = analysis.design.target.two_valued or analysis.design.target.generalised
        outliers, rest = None if lopsided else _outliers(analysis, standardized), cooks.copy()
        if outliers:
            rest[outliers.places] = 0
        found = [outliers, _far_out(analysis, rest)]
    if len(places := analysis.in_sample.decisive):
        decisive = _unit_leverage(analysis, places)
        found += [decisive] if decisive.status is Status.PROBLEM or not any(found) else []
    return [verdict for verdict in found if verdict]


def _studentized(standardized: float, dof: int) -> float:
    room = dof - standardized**2
    return standardized * ((dof - 1) / room) ** 0.5 if room > 0 else np.inf


def _named(numbers: list[int]) -> str:
    return f"row {numbers[0]:,}" if len(numbers) == 1 else f"these {len(numbers)} rows"


def _subject(analysis: Analysis, places: np.ndarray, one: str, many: str) -> str:
    rows = analysis.in_sample.rows[places]
    if len(numbers := analysis.table.row_numbers(rows)) == 1:
        label, source = analysis.table.row_labels(rows)[0], analysis.table.sources(rows)[0]
        known_as = "; ".join(filter(None, [label and quoted(label), source]))
        return f"Row {numbers[0]}{f' ({known_as})' if known_as else ''} {one}"
    where = dict(zip(analysis.table.in_file(rows) + 1, analysis.table.sources(rows), strict=True))
    return f"Rows {listing((f'{row} ({source})' if source else str(row) for row, source in where.items()), 5)} {many}"


def _unit_leverage(analysis: Analysis, places: np.ndarray) -> _Verdict:
    """Rows of leverage 1. One that has a level nearly to itself decides only that level's effect."""
    table, rows = analysis.table, analysis.in_sample.rows
    rare = np.zeros(len(places), bool)
    columns: list[str] = []
    for category in analysis.design.categoricals:
        codes = category.positions(table, rows)
        if (own := np.bincount(codes)[codes[places]] <= 2).any():
            rare, columns = rare | own, [*columns, quoted(category.column)]
    if rare.all():
        has = _subject(analysis, places, "has a level", "have levels")
        message = (
            f"{has} of {listing(dict.fromkeys(columns), 3, 'or')} that hardly any other row has. The effect of such "
            "a level is little more than a guess; the rest of the model is not harmed."
        )
        return _Verdict(Status.CAUTION, message, places)
    places = places[~rare]
    message = (
        f"{_subject(analysis, places, 'decides', 'each decide')} part of the model alone. No other row has features "
        "like that, so the line would pass through such a row whatever its value, and nothing can check it."
    )
    return _Verdict(Status.PROBLEM, message, places)


def _outliers(analysis: Analysis, standardized: np.ndarray) -> _Verdict | None:
    """Rows that miss by too much for chance, left out together, since several can hide each other's pull."""
    in_sample = analysis.in_sample
    if in_sample.dof < 3:
        return None
    t = t_isf((FAIR if has_enough_rows(analysis) else OVERWHELMING) / 2 / len(in_sample.rows), in_sample.dof - 1)
    places = np.flatnonzero(standardized > t * np.sqrt(in_sample.dof / (in_sample.dof - 1 + t**2)))
    pull = standardized[places] ** 2 * in_sample.leverage[places] / (1 - in_sample.leverage[places])
    # Rows with a tiny share of the strongest pull are not what moves the answer.
    places = places[
        np.argsort(-pull)[: min(_MOST_ROWS, in_sample.dof - 2, np.count_nonzero(pull > pull.max(initial=0) / 50))]
    ]
    if not len(places):
        return None
    q = analysis.design.system(analysis.table, in_sample.rows[places]).x.times(analysis.model.solution.inverse)
    residuals = in_sample.weighted[places] / in_sample.residual_sd
    apart = np.linalg.lstsq(np.eye(len(places)) - q @ q.T, residuals, rcond=1e-10)[0]
    # Squares, in units of the present residual variance.
    left = max((in_sample.dof - residuals @ apart) / (in_sample.dof - len(places)), 1e-12)
    shift = float(np.sum((q.T @ apart) ** 2))
    cooks, moved, saved = (shift / (in_sample.rank * left), (shift / len(in_sample.rows) / left) ** 0.5, 1 - left**0.5)
    if cooks < CAUTION or max(moved, saved) < _NOTICEABLE:
        return None
    them = "it" if len(places) == 1 else "them"
    does = _subject(analysis, places, "lies far from the rest and pulls", "lie far from the rest and pull")
    message = f"{does} the model towards {them}."
    if saved >= _NOTICEABLE:
        change = "all but vanish" if saved > 0.99 else f"be {percent(saved)} smaller"
        message += f" Without {them} the typical miss would {change}."
    status = Status.PROBLEM if cooks >= PROBLEM and max(moved, saved) >= _LARGE else Status.CAUTION
    return _Verdict(status, message, places)


def _far_out(analysis: Analysis, cooks: np.ndarray) -> _Verdict | None:
    """Rows that move the fit through their unusual features, without an outsize miss."""
    in_sample = analysis.in_sample
    places = np.flatnonzero(cooks >= max(PROBLEM, _NOTICEABLE**2 * len(cooks) / max(1, in_sample.rank)))
    if not len(places) or not has_enough_rows(analysis):
        return None
    places = places[np.argsort(-cooks[places])]
    does = _subject(analysis, places, "has unusual features and moves", "have unusual features and move")
    size = f"Cook's distance {'' if len(places) == 1 else 'up to '}{number(cooks.max(), 2)}, where 1 is large"
    return _Verdict(Status.CAUTION, f"{does} the answer more than one row should ({size}).", places)


def _bounded_cooks(analysis: Analysis) -> np.ndarray:
    """For a robust fit, in which a miss pulls no harder once it passes Huber's threshold."""
    in_sample = analysis.in_sample
    sizes = np.abs(in_sample.weighted)
    scale = max(float(np.median(sizes)) / special.ndtri(0.75), 1e-12 * in_sample.residual_sd)
    pull = np.minimum(sizes / scale, _HUBER) ** 2 * in_sample.leverage / max(1, in_sample.rank)
    return np.where(in_sample.unit_leverage, 0, pull / np.maximum(1 - in_sample.leverage, 1e-12) ** 2)
