"""The settings that give the highest, the lowest or a wanted target, searched for only where there are data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.analysis import Analysis
from core.data.table import label
from core.errors import SpecError
from core.predict.predictor import Predictions, Predictor
from core.predict.region import Region, Space
from core.spec.goal import HIGHEST, Goal
from core.spec.setting import Pair

LITTLE_COST = 0.05  # of the span of the model's predictions for its own rows
_SEARCHED, _TRIED = 3, 40  # combinations of levels
_ANCHORS, _STARTS = 60, 4
_STEP, _BEYOND, _WORTH = 1e-6, 0.1, 0.005  # two shares of a number's range; one of the span

Loss = Callable[[np.ndarray], np.ndarray]  # of predictions: lower is better


@dataclass(frozen=True, eq=False)
class Best:
    space: Space
    goal: Goal
    region: Region
    point: np.ndarray
    prediction: Predictions
    allowance: float  # the little cost, in the target's own units
    leeway: Mapping[str, tuple[float, float]]  # how far each free number can move alone for that
    onward: Mapping[str, bool]  # the numbers that are better still beyond the data, and whether that is higher

    @property
    def settings(self) -> dict[str, str]:
        """Every input's value, as a link has it."""
        numbers = {
            field.column: label(float(value)) for field, value in zip(self.space.numbers, self.point, strict=True)
        }
        return self.space.values | dict(self.region.levels) | numbers

    @property
    def reached(self) -> bool:
        """Whether a wanted value was found."""
        return self.goal.value is not None and abs(self.prediction.estimate[0] - self.goal.value) < self.allowance / 10


def best_settings(analysis: Analysis, goal: Goal, given: tuple[Pair, ...] = ()) -> Best:
    space, predictor = Space(analysis, goal, dict(given)), Predictor(analysis)
    fitted = analysis.model.predict(analysis.table, analysis.in_sample.rows[:100_000])
    span = float(np.ptp(fitted)) or 1.0

    def loss(predictions: np.ndarray) -> np.ndarray:
        if goal.value is not None:
            return np.nan_to_num(np.abs(predictions - goal.value) / span, nan=1e9)
        return np.nan_to_num((fitted.mean() - predictions) / span * (1 if goal.aim == HIGHEST else -1), nan=1e9)

    tried = ((region, _search(space, region, loss, goal, predictor)) for region in islice(space.regions(loss), _TRIED))
    found = list(islice(((region, point) for region, point in tried if point is not None), _SEARCHED))
    if not found:
        raise SpecError("No rows lie around the values that are held; hold fewer, or widen their ranges.")
    region, point = min(found, key=lambda pair: round(loss(space.predict(pair[1][None], pair[0].levels))[0], 6))
    prediction = predictor.predict(space.table(point[None], region.levels))

    def along(place: int, values: np.ndarray) -> np.ndarray:
        """Returns how much worse it gets with one number at these values."""
        points = np.tile(point, (len(values), 1))
        points[:, place] = values
        return loss(space.predict(points, region.levels)) - loss(prediction.estimate)

    leeway, onward = {}, {}
    for place, field in enumerate(space.numbers):
        low, high = space.limits[:, place]
        if low == high:
            continue
        grid = np.union1d(np.linspace(low, high, 401), point[place])
        costly = grid[along(place, grid) > LITTLE_COST]
        below, above = (
            costly[costly < point[place]].max(initial=-np.inf),
            costly[costly > point[place]].min(initial=np.inf),
        )
        leeway[field.column] = (float(grid[grid > below].min()), float(grid[grid < above].max()))
        gains = -along(place, point[place] + _BEYOND * space.widths[place] * np.array([-1, 1]))
        higher = int(gains.argmax())
        at_own_bound = space.limits[higher, place] != space.seen[higher, place]
        at_zero = not higher and space.seen[0, place] == 0  # an amount that is never negative goes no lower
        if gains.max() > _WORTH and not at_own_bound and not at_zero:
            onward[field.column] = bool(higher)
    return Best(space, goal, region, point, prediction, LITTLE_COST * span, leeway, onward)


def _search(space: Space, region: Region, loss: Loss, goal: Goal, predictor: Predictor) -> np.ndarray | None:
    """Returns the best mixture of the region's rows that keeps to the limits, or `None` if none does."""
    from scipy import optimize  # slow to import

    if not space.numbers:
        return np.empty(0)
    points = _anchors(space, region.points)
    scaled, (low, high) = (points - space.seen[0]) / space.widths, (space.limits - space.seen[0]) / space.widths
    limited = (space.limits != space.seen).any(axis=0)
    sides = np.vstack([np.ones(len(points)), scaled.T[limited]]), np.r_[1, low[limited]], np.r_[1, high[limited]]
    fixed = sides[1] == sides[2]
    constraints = [optimize.LinearConstraint(*(side[some] for side in sides)) for some in (fixed, ~fixed) if some.any()]
    if not (possible := optimize.milp(np.arange(len(points)), constraints=constraints)).success:
        return None
    nudges = np.vstack([np.zeros(len(low)), _STEP * np.diag(space.widths)])

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        losses = loss(space.predict(weights @ points + nudges, region.levels)) ** (1 if goal.value is None else 2)
        return losses[0], scaled @ (losses[1:] - losses[0]) / _STEP

    # The first start is the middle, so that of many ways to a wanted value it finds a central one.
    random = np.random.default_rng(0).dirichlet(np.full(len(points), 0.05), _STARTS - 2)
    found = [possible.x @ points]
    for start in (np.full(len(points), 1 / len(points)), possible.x, *random):
        options = {"maxiter": 60, "ftol": 1e-12}
        bounds = optimize.Bounds(0, 1)
        weights = optimize.minimize(
            objective, start, jac=True, method="SLSQP", bounds=bounds, constraints=constraints, options=options
        ).x
        if all(min(map(np.min, each.residual(weights))) > -1e-6 for each in constraints):
            found.insert(-1, weights @ points)
    # A hull can have holes, so each answer is drawn back toward a safe one until it is no extrapolation.
    shares = np.linspace(0, 1, 41)[None, :, None]
    ways = (np.array(found)[:, None] * (1 - shares) + found[-1] * shares).reshape(-1, len(low))
    ways = np.vstack([_rounded(space, ways), found[-1]]).clip(*space.limits) + 0.0
    predictions = predictor.predict(space.table(ways, region.levels))
    return ways[np.lexsort([loss(predictions.estimate).round(5), predictions.extrapolated])[0]]


def _anchors(space: Space, points: np.ndarray) -> np.ndarray:
    """Returns the rows to mix, the best first. Of many it takes the best, the outermost and those near the limits."""
    points = points[np.sort(np.unique(points, axis=0, return_index=True)[1])]
    if len(points) <= 2 * _ANCHORS:
        return points
    scaled = (points - space.seen[0]) / space.widths
    outside = np.linalg.norm((points - points.clip(*space.limits)) / space.widths, axis=1)
    reaches = scaled @ np.random.default_rng(0).normal(size=(points.shape[1], _ANCHORS))
    chosen = [np.arange(_ANCHORS // 2), np.argsort(outside, kind="stable")[: _ANCHORS // 2], reaches.argmax(axis=0)]
    return points[np.unique(np.concatenate([*chosen, scaled.argmin(axis=0), scaled.argmax(axis=0)]))]


def _rounded(space: Space, points: np.ndarray) -> np.ndarray:
    """Rounds each number to about a thousandth of its range, and a count to a whole one."""
    columns = []
    for field, own, width in zip(space.numbers, points.T, space.widths, strict=True):
        values = np.unique(space.rows[field.column])
        is_count = values[0] >= 0 and not (values % 1).any() and np.diff(values).min(initial=2) == 1
        columns.append(own.round(0 if is_count else 3 - int(np.floor(np.log10(width)))))
    return np.column_stack(columns)
