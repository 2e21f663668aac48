"""Improve: an additive model with the target's best scale, its curves and a few pairs. See docs/improve.md."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core import limits, memory
from core.analysis import Analysis
from core.data.table import Table, is_category
from core.design.learn import learn
from core.design.target import Target
from core.design.terms import SEASONS
from core.design.terms.smooth import COARSE
from core.design.terms.spline import Spline
from core.errors import SpecError
from core.estimators import OLS
from core.estimators.additive import Additive
from core.evaluate.cross_validation import cross_validate
from core.evaluate.folds import Folds, Tick, enough, unwatched
from core.evaluate.scores import dense_codes
from core.evaluate.trainer import Trainer
from core.search.first_model import with_first_terms
from core.search.pairs import with_pairs
from core.search.trial import Columns, Trial
from core.spec.conflicts import conflict, reconcile
from core.spec.reading import Kind
from core.spec.spec import Feature, Spec

_MOST_ROWS, _CELLS_TO_CONFIRM = 10_000, 400_000
_ROWS_A_KNOT, _SKEWED = 8, 1.0
_CURVE_EVIDENCE = 1.0  # the log of a Bayes factor
_OTHER_SCALE = 0.005  # how much better it must be
_NEVER_NEGATIVE = 0.02  # how much better a scale must be that predicts below zero for a target that never is
_LESS_DOUBT = 0.8  # for the curves and pairs, once the model as a whole has shown its gain
_SURE_GAIN = 0.5  # even if it is all from one row that the line misses wildly
_LEAST_GAIN, _FEW_ROWS, _MOST_STANDARD_ERRORS = 0.002, 150, 2.2


@dataclass(frozen=True)
class Improvement:
    spec: Spec  # the one that it started from, unless the gain is clear
    gain: float  # the share of the cross-validated error that the additive model saves
    rows: int  # that it looked at


def improve(analysis: Analysis, tick: Tick = unwatched) -> Improvement:
    """Looks at the training rows alone. `tick` may raise, to stop it."""
    table, start = analysis.table, analysis.spec
    if conflict(start, "searched"):
        return Improvement(start, 0.0, 0)
    if start.searched:  # its choices are made afresh
        analysis = analysis.refitted(plain_line(table, start))
    split = analysis.split.only(analysis.split.train).sample(_MOST_ROWS)
    if not analysis.folds.folds:
        raise SpecError("There are too few rows to cross-validate this model; use fewer features, then try again.")
    if analysis.in_sample.exact:
        return Improvement(start, 0.0, len(split.rows))
    widest = _widest(analysis, split.rows)
    widest, trial = _best_scale(analysis, widest, split.rows, lambda share: tick(0.3 * share))
    room = limits.MAX_TERMS - 1 - memory.terms_at_most(table, _supported(analysis.spec, widest, trial)) - 2 * COARSE
    trial = with_pairs(trial, room, lambda share: tick(0.3 + 0.3 * share))
    found = _within_limit(analysis, _supported(analysis.spec, widest, trial))
    gain, doubt = _gain(analysis, analysis.spec, found, lambda share: tick(0.6 + 0.4 * share))
    # Shrinking useless features is a gain too, on which a chance curve or pair must not ride in.
    line = _with_shapes_of(analysis.spec, found)
    if gain < _SURE_GAIN and _is_clear(gain, doubt) and line != found:
        own_gain, own_doubt = _gain(analysis, line, found, unwatched)
        if not _is_clear(own_gain, own_doubt * _LESS_DOUBT):
            found, (gain, doubt) = line, _gain(analysis, analysis.spec, line, unwatched)
    return Improvement(found if _is_clear(gain, doubt) else start, gain, len(split.rows))


def _is_clear(gain: float, doubt: float) -> bool:
    return gain - doubt > _LEAST_GAIN or gain > _SURE_GAIN


def _with_shapes_of(start: Spec, found: Spec) -> Spec:
    """Returns the additive model with no curve, season, pair or scale that the first model lacked."""
    features = tuple(replace(start.feature(each.column), pool=each.pool) for each in found.features)
    scale = {"log_target": start.log_target, "root_target": start.root_target}
    return found.but(features=features, interactions=start.interactions, **scale)


def plain_line(table: Table, spec: Spec) -> Spec:
    """Returns the Spec without any choice that Improve makes: the first model of the same features."""
    line = spec.with_estimator(OLS).but(log_target=False, root_target=False, searched=False, interactions=())
    others = [name for name in spec.feature_names if name not in spec.question.features]
    return with_first_terms(table, line.with_features(spec.question.features), others)


def _widest(analysis: Analysis, rows: np.ndarray) -> Spec:
    """Returns the additive model with every level, season and curve that there is room for."""
    table, spec = analysis.table, analysis.spec.with_estimator(Additive()).but(intercept=True, searched=True)
    own = [feature for feature in spec.features if feature.column not in spec.question.features]
    distinct = {}
    for feature in own:
        column = table[name := feature.column]
        if is_category(column, feature):
            few = len(column.levels.labels) < limits.MAX_LEVELS
            unpooled = spec.with_feature(name, pool=0)
            if few and spec.question.judged_by_score and memory.terms_at_most(table, unpooled) < 0.7 * limits.MAX_TERMS:
                spec = unpooled
            continue
        values = np.unique(analysis.design.numbers[name].actual(table, rows))
        if column.kind is Kind.DATE:
            seasons = {period: True for period, season in SEASONS.items() if np.ptp(values) >= season.fewest_days}
            spec = spec.with_feature(name, **seasons)
        if len(values) > 2 and feature.degree == 1 and not any(name in pair for pair in spec.interactions):
            distinct[name] = len(values)
    for most in range(min(limits.MAX_SPLINE_TERMS, max(3, len(rows) // _ROWS_A_KNOT)), 1, -1):
        sizes = {name: min(most, count - 1) for name, count in distinct.items()}
        if memory.terms_at_most(table, spec) + sum(sizes.values()) - len(sizes) < limits.MAX_TERMS:
            features = (
                replace(f, degree=sizes[f.column], basis=Spline.basis) if f.column in sizes else f
                for f in spec.features
            )
            return reconcile(spec.but(features=tuple(features)))[0]
    return reconcile(spec)[0]


def _best_scale(analysis: Analysis, spec: Spec, rows: np.ndarray, tick: Tick) -> tuple[Spec, Trial]:
    """Chooses the plain, root or log target by its leave-one-out error, in the target's own units."""
    table, target, usable = analysis.table, analysis.design.target, analysis.split.rows
    lowest, rivals = target.actual(table, usable).min(), [spec]
    if spec.question.judged_by_score and not (target.generalised or target.two_valued) and lowest >= 0:
        plain = spec.but(root_target=False, log_target=False)
        rivals = [plain, plain.but(root_target=True), *([_logged(analysis, plain, rows)] if lowest > 0 else [])]
    built: dict[tuple[Feature, ...], Columns] = {}
    trials: dict[Spec, Trial] = {}
    for each in rivals:
        tick(len(trials) / len(rivals))
        if each.features not in built:
            built[each.features] = Columns.of(learn(table, each, usable).refit(table, rows), table, rows)
        trials[each] = Trial.fit(built[each.features], Target.learn(table, each, usable).family)

    def cost(each: Spec) -> float:
        trial = trials[each]
        negative = lowest >= 0 and trial.left_out.min() < 0
        other = (each.log_target, each.root_target) != (spec.log_target, spec.root_target)
        return trial.error * (1 + _OTHER_SCALE * other + _NEVER_NEGATIVE * negative)

    best = min(rivals, key=cost) if rivals[1:] else spec
    return best, trials[best]


def _logged(analysis: Analysis, spec: Spec, rows: np.ndarray) -> Spec:
    """A log target takes the logs of its skewed features with it: a power law then carries on past the rows seen."""
    for name, number in analysis.design.numbers.items():
        column, values = analysis.table[name], number.actual(analysis.table, rows)
        positive = column.kind is Kind.NUMBER and number.actual(analysis.table, analysis.split.rows).min() > 0
        if positive and spec.feature(name).basis == Spline.basis and _skew(values) > _SKEWED > _skew(np.log(values)):
            spec = spec.with_log(name)
    return spec.with_log(spec.target)


def _skew(values: np.ndarray) -> float:
    return abs(float(np.mean(((values - values.mean()) / (values.std() or 1)) ** 3)))


def _supported(start: Spec, widest: Spec, trial: Trial) -> Spec:
    """Returns the Spec with the trial's pairs, and with only those of the new curves and seasons that it supports."""
    blocks = list(enumerate(trial.columns.blocks))
    for _, block in blocks:
        if block.features[1:]:
            widest = widest.with_interaction(*block.features)
    paired = {name for pair in widest.interactions for name in pair}
    bends = {
        block.features[0]: trial.shrunk.effective[place]
        for place, block in blocks
        if block.curved and trial.evidence(place) > _CURVE_EVIDENCE
    }

    def trimmed(feature: Feature) -> Feature:
        name, before = feature.column, start.feature(feature.column)
        if feature.degree == before.degree:
            return feature
        if name not in bends and name not in paired:
            return replace(feature, degree=1, basis=Feature.basis)
        return replace(feature, degree=min(feature.degree, math.ceil(COARSE + 3 * bends.get(name, 0))))

    return widest.but(features=tuple(map(trimmed, widest.features)))


def _within_limit(analysis: Analysis, spec: Spec) -> Spec:
    while (
        memory.terms_at_most(analysis.table, spec) >= limits.MAX_TERMS
        and spec.interactions != analysis.spec.interactions
    ):
        spec = spec.but(interactions=spec.interactions[:-1])
    return spec


def _gain(analysis: Analysis, rival: Spec, spec: Spec, tick: Tick) -> tuple[float, float]:
    """Returns the share of a rival's error that a Spec saves on the analysis's folds, and an allowance for luck."""
    table, usable, terms = analysis.table, analysis.split.rows, memory.terms_at_most(analysis.table, spec)
    split = analysis.split.only(analysis.split.train).sample(
        int(np.clip(_CELLS_TO_CONFIRM // terms, 2_000, _MOST_ROWS))
    )
    folds = Folds(table, analysis.design, split, enough(split, [f for f in analysis.folds.folds if f in split.folds]))
    if not folds.folds:
        return 0.0, 0.0
    before, after = (cross_validate(folds, Trainer(table, each, split, usable).on, tick) for each in (rival, spec))
    if not after.converged:
        return 0.0, 0.0
    weights = 1 if (given := analysis.design.weights(table, before.rows)) is None else given
    # Rows of one group or one time are not separate pieces of evidence.
    column = spec.group or spec.time
    units = dense_codes(table[column].levels.codes[before.rows] if column else before.rows)
    with np.errstate(all="ignore"):  # under a log target, one far row can have a loss too large to square
        old, new = (np.bincount(units, weights * each.residuals**2) for each in (before, after))
        saved = np.nan_to_num((old - new) / old.sum(), nan=-1.0)
        left = max(1 - saved.sum(), 0) ** 0.5
        # On few rows the folds flatter a choice that was made on those same rows, so it takes more standard errors.
        doubt = min(1 + _FEW_ROWS / len(saved), _MOST_STANDARD_ERRORS) * math.sqrt(len(saved)) * saved.std()
        return 1 - left, (left**2 + doubt) ** 0.5 - left
