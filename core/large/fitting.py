"""A Spec fitted to every row of a large table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.analysis import Analysis
from core.design.basis import standardizing
from core.design.target import Target
from core.errors import SpecError
from core.estimators import OLS
from core.evaluate.baselines import MeanModel
from core.evaluate.blocks import Block, Parts
from core.evaluate.coefficients import Coefficient, coefficient_table
from core.evaluate.error_choice import StandardErrors
from core.evaluate.inference import polished, refine, residual_pass
from core.evaluate.model import FittedModel, fit_lines
from core.evaluate.regression import SplitRegressions
from core.evaluate.reweighting import Reweighter
from core.evaluate.scores import ErrorSums, Scores, gain_from, mean_scores
from core.evaluate.standard_errors import of_independent_rows
from core.evaluate.summary import Summary, Sums, generalised_summary, log_likelihoods, summary_from
from core.evaluate.totals import Moments, Totals
from core.extended import Extended
from core.fit.covariance import Covariance, Estimate
from core.large.chances import Chances
from core.large.cluster import Cluster
from core.large.errors import clustered, tally_by_group
from core.large.learning import LargeBlocks
from core.large.rows import Passes
from core.large.table import LargeTable
from core.large.tally import Tally, by_group
from core.rows.split import TEST
from core.spec.spec import Spec, StandardErrorKind
from core.words import count

Judged = Mapping[int, tuple[FittedModel, MeanModel]]  # by part: the model and the baseline that have not seen it


@dataclass(frozen=True)
class Scored:
    model: Scores
    baseline: Scores


@dataclass(frozen=True, eq=False)
class LargeFit:
    spec: Spec
    model: FittedModel
    covariance: Covariance | None
    coefficients: tuple[Coefficient, ...]
    error_kind: StandardErrorKind
    summary: Summary
    test: Scored | None
    gain: Estimate | None
    cv: Scored | None
    folds: int
    read: int  # these count rows
    filtered: int
    used: int
    tested: int

    def over(self, sample: Analysis) -> Analysis:
        """Returns the sample's analysis with this model in place of its own. What is averaged over rows uses those."""
        return replace(sample, model=self.model, inference=replace(sample.inference, covariance=self.covariance))


def refusal(spec: Spec) -> str:
    """Returns what keeps a Spec from being fitted to a table in parts, or an empty text."""
    faults = {
        f"a {spec.question.name}": not spec.question.by_regression,
        "a split by time, or Newey-West errors": spec.time or spec.error_kind is StandardErrorKind.HAC,
        f"by {spec.estimator.phrase}": spec.estimator.name != OLS.name,
        "absorbed columns": spec.absorb,
        "rows that stand for many": spec.counts or spec.out_of,
        "columns that look back in time": spec.over_time,
    }
    what = next((what for what, holds in faults.items() if holds), None)
    return f"With Dask, Slopewise cannot fit {what}; change that setting." if what else ""


def fit_large(table: LargeTable, spec: Spec, cluster: Cluster) -> LargeFit:
    if reason := refusal(spec):
        raise SpecError(reason)
    blocks, training = LargeBlocks(Passes(table, spec, cluster)), tuple(range(spec.folds))
    reported = training if spec.from_training else (TEST, *training)
    # By the part that it is scored on, the parts that each other model learns from.
    learns = {TEST: training} | {held: tuple(part for part in training if part != held) for held in training}
    if blocks.design.target.generalised:
        blocks.total(partial(_checked, blocks.design.target, spec), "Counting rows")
        held, reweighter = _held(blocks, reported, learns), Reweighter(blocks.design, blocks, OLS)
        models = {
            parts: reweighter.on(parts, None) for parts in dict.fromkeys([reported, *map(learns.__getitem__, held)])
        }
    else:
        regressions = SplitRegressions(blocks.design, blocks).on_each([reported, *learns.values()])
        held = _held(blocks, reported, learns)
        wanted = {parts: regressions[parts] for parts in (reported, *map(learns.__getitem__, held))}
        models = fit_lines(blocks, wanted, OLS, None)
    model, rows = models[reported], _rows(blocks, reported)

    precise = refine(model, blocks, reported, rows)
    errors = StandardErrors(spec.error_kind, spec.cluster_column)
    judged: Judged = {part: (models[learns[part]], _baseline(blocks, learns[part])) for part in held}
    own = partial(_of_reported, model, _baseline(blocks, reported), precise, errors, reported)
    found = blocks.total(partial(_measure, own, judged, spec.group), "Scoring")

    sums, covariance, dof = found["sums"], None, rows - model.rank
    if dof and model.rank and errors.cluster:
        covariance, errors = clustered(model, blocks, reported, errors, bool(spec.errors), found["groups"], rows)
    elif dof and model.rank:
        noise = 1.0 if model.design.working else (sums.squares / dof) ** 0.5
        covariance = of_independent_rows(model, errors.kind, found["sandwich"], noise, rows, dof)
    if model.design.working:
        summary = generalised_summary(found["likelihoods"], rows, model, covariance, True)
    else:
        summary = summary_from(sums, model, covariance, True)
    change = standardizing(
        model.design, lambda e: (found["moments", e.column].mean, found["moments", e.column].deviation)
    )
    precise = precise or Extended.of(polished(model, blocks, reported))
    scored = {part: Scored(_scores(found, "model", part), _scores(found, "baseline", part)) for part in held}
    folds = [scored[part] for part in held if part != TEST]
    return LargeFit(
        spec=spec,
        model=model,
        covariance=covariance,
        coefficients=coefficient_table(model, precise, covariance, change, sums.target.deviation, spec.confidence),
        error_kind=errors.kind,
        summary=summary,
        test=scored.get(TEST),
        gain=_gain(found, _rows(blocks, (TEST,))) if TEST in held else None,
        cv=Scored(mean_scores([f.model for f in folds]), mean_scores([f.baseline for f in folds])) if folds else None,
        folds=len(folds),
        read=len(table),
        filtered=blocks.counted["filtered"],
        used=_rows(blocks, (TEST, *training)),
        tested=_rows(blocks, (TEST,)) if TEST in held else 0,
    )


def _rows(blocks: LargeBlocks, parts: Parts) -> int:
    return sum(blocks.counted.get(("rows", part), 0) for part in parts)


def _moments(blocks: LargeBlocks, what: str, parts: Parts) -> Moments:
    return sum((blocks.counted.get((what, part), Moments()) for part in parts), Moments())


def _baseline(blocks: LargeBlocks, parts: Parts) -> MeanModel:
    design, mean = blocks.design, _moments(blocks, "target", parts).mean
    if design.exposure:
        return MeanModel(design.target, 0.0, mean / _moments(blocks, "exposure", parts).mean, design.exposure)
    return MeanModel(design.target, mean, 0.0)


def _checked(target: Target, spec: Spec, block: Block) -> Totals:
    """The family was chosen on a sample, so every row must be seen to suit it."""
    if reason := target.family.refusal(spec, target.actual(block.table, block.split.rows)):
        raise SpecError(reason)
    return {}


def _held(blocks: LargeBlocks, reported: Parts, learns: Mapping[int, Parts]) -> list[int]:
    """Returns the parts that a model can be scored on. Raises if even the reported one cannot be fitted."""
    terms, rows = len(blocks.design.terms), _rows(blocks, reported)
    if rows < max(2, terms):
        raise SpecError(f"{count(rows, 'row')} cannot determine {count(terms, 'term')}; use fewer features.")
    if not _moments(blocks, "target", reported).squares:
        raise SpecError("The target is the same in every row used, so there is nothing to predict; choose another.")
    present = [part for part in learns if _rows(blocks, (part,))]
    usable = [part for part in present if _rows(blocks, learns[part]) >= max(2, terms)]
    return usable if set(usable) | {TEST} == set(present) | {TEST} else [part for part in usable if part == TEST]


def _of_reported(
    model: FittedModel,
    baseline: MeanModel,
    precise: Extended | None,
    errors: StandardErrors,
    reported: Parts,
    block: Block,
) -> Totals:
    """Returns the sums for the reported model's summary and errors."""
    table, design, found = block.table, model.design, Totals()
    if not len(rows := block.split.of(reported)):
        return found
    in_sample, found["sandwich"] = residual_pass(model, precise, errors.kind, table, rows)
    found["sums"] = Sums.of(in_sample)
    if design.working:
        found["likelihoods"] = log_likelihoods(model, baseline, table, in_sample)
    if errors.cluster:
        found["groups"] = tally_by_group(model, errors.cluster, block, in_sample)
    for name, number in design.numbers.items():
        values = number.column_at(1, number.positions(table, rows))
        found["moments", name] = Moments.of(values, design.weights(table, rows))
    return found


def _measure(of_reported: Callable[[Block], Totals], judged: Judged, group: str | None, block: Block) -> Totals:
    """Adds the sums for the other models' scores to those of the reported one."""
    table, found = block.table, of_reported(block)
    for part, rivals in judged.items():
        design = rivals[0].design
        if not len(rows := block.split.of([part])):
            continue
        actual, weights = design.target.actual(table, rows), design.weights(table, rows)
        residuals = np.array([each.residuals(table, rows)[0] for each in rivals])
        for name, own in zip(("model", "baseline"), residuals, strict=True):
            found[name, part] = ErrorSums.of(actual, own, weights)
            if design.target.family.predicts_chance:
                found[name, part, "chances"] = Chances.of(design.target.family, actual, actual - own, weights)
        if part == TEST:
            squares = residuals**2 if weights is None else residuals**2 * weights
            found["paired"] = by_group(table[group], rows, squares.T) if group else squares @ squares.T
            found["crossed"] = np.sum(residuals.prod(axis=0) * (1 if weights is None else weights))
    return found


def _scores(found: Totals, name: str, part: int) -> Scores:
    chances = found.get((name, part, "chances"))
    return replace(found[name, part].scores, more=chances.scores if chances else {})


def _gain(found: Totals, rows: int) -> Estimate:
    """Returns what `core.evaluate.scores.gain` would, from the products of the two models' squared errors."""
    ours, theirs, paired = found["model", TEST].squares, found["baseline", TEST].squares, found["paired"]
    units = rows
    if isinstance(paired, Tally):
        sums = paired.sums.to_numpy()
        paired, units = sums.T @ sums, len(sums)
    contrast = np.array([1 / (ours or 1), -1 / (theirs or 1)]) / 2
    variance = contrast @ paired @ contrast * units / max(1, units - 1)
    return gain_from(ours, theirs, found["crossed"], variance, rows, units)
