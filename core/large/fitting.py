"""A Spec fitted to every row of a large table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.design.basis import standardizing
from core.errors import SpecError
from core.estimators import OLS
from core.evaluate.baselines import MeanModel
from core.evaluate.blocks import Block, Parts
from core.evaluate.coefficients import Coefficient, coefficient_table
from core.evaluate.error_choice import StandardErrors
from core.evaluate.inference import refine, residual_pass
from core.evaluate.model import FittedModel, fit_lines
from core.evaluate.regression import SplitRegressions
from core.evaluate.scores import ErrorSums, Scores, gain_from, mean_scores
from core.evaluate.standard_errors import of_independent_rows
from core.evaluate.summary import Summary, Sums, summary_from
from core.evaluate.totals import Moments, Totals
from core.extended import Extended
from core.fit.covariance import Estimate
from core.large.cluster import Cluster
from core.large.errors import clustered, tally_by_group
from core.large.learning import LargeBlocks
from core.large.rows import Passes
from core.large.table import LargeTable
from core.large.tally import Tally, by_group
from core.rows.split import TEST
from core.spec.spec import FamilyName, Spec, StandardErrorKind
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


def refusal(spec: Spec) -> str:
    """Returns what keeps a Spec from being fitted to a table in parts, or an empty text."""
    faults = {
        f"a {spec.question.name}": not spec.question.by_regression,
        "a split by time, or Newey-West errors": spec.time or spec.error_kind is StandardErrorKind.HAC,
        f"the {spec.family} family": spec.family is not FamilyName.LINEAR,
        spec.estimator.phrase: spec.estimator.name != OLS.name,
        "absorbed columns": spec.offsets,
        "rows that stand for many": spec.counts or spec.out_of,
        "columns that look back in time": spec.over_time,
    }
    what = next((what for what, holds in faults.items() if holds), None)
    return f"With Dask, Slopewise fits only plain least squares, and not {what}; change that setting." if what else ""


def fit_large(table: LargeTable, spec: Spec, cluster: Cluster) -> LargeFit:
    if reason := refusal(spec):
        raise SpecError(reason)
    blocks, training = LargeBlocks(Passes(table, spec, cluster)), tuple(range(spec.folds))
    reported = training if spec.from_training else (TEST, *training)
    # By the part that it is scored on, the parts that each other model learns from.
    learns = {TEST: training} | {held: tuple(part for part in training if part != held) for held in training}
    regressions = SplitRegressions(blocks.design, blocks).on_each([reported, *learns.values()])
    held = _held(blocks, reported, learns)
    models = fit_lines(
        blocks, {parts: regressions[parts] for parts in (reported, *(learns[part] for part in held))}, OLS, None
    )
    model, rows = models[reported], _rows(blocks, reported)

    precise = refine(model, blocks, reported, rows)
    errors = StandardErrors(spec.error_kind, spec.cluster_column)
    judged: Judged = {
        part: (models[learns[part]], MeanModel(model.design.target, _target(blocks, learns[part]).mean, 0.0))
        for part in held
    }
    measure = partial(_measure, model, precise, errors, reported, judged, spec.group)
    found = blocks.total(measure, "Scoring")

    sums, covariance, dof = found["sums"], None, rows - model.rank
    if dof and model.rank and errors.cluster:
        covariance, errors = clustered(model, blocks, reported, errors, bool(spec.errors), found["groups"], rows)
    elif dof and model.rank:
        covariance = of_independent_rows(model, errors.kind, found["sandwich"], (sums.squares / dof) ** 0.5, rows, dof)
    change = standardizing(
        model.design, lambda e: (found["moments", e.column].mean, found["moments", e.column].deviation)
    )
    precise = precise or Extended.of(model.coefficients)
    scored = {part: Scored(found["model", part].scores, found["baseline", part].scores) for part in held}
    folds = [scored[part] for part in held if part != TEST]
    return LargeFit(
        spec=spec,
        model=model,
        coefficients=coefficient_table(model, precise, covariance, change, sums.target.deviation, spec.confidence),
        error_kind=errors.kind,
        summary=summary_from(sums, model, covariance, True),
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


def _target(blocks: LargeBlocks, parts: Parts) -> Moments:
    return sum((blocks.counted.get(("target", part), Moments()) for part in parts), Moments())


def _held(blocks: LargeBlocks, reported: Parts, learns: Mapping[int, Parts]) -> list[int]:
    """Returns the parts that a model can be scored on. Raises if even the reported one cannot be fitted."""
    terms, rows = len(blocks.design.terms), _rows(blocks, reported)
    if rows < max(2, terms):
        raise SpecError(f"{count(rows, 'row')} cannot determine {count(terms, 'term')}; use fewer features.")
    if not _target(blocks, reported).squares:
        raise SpecError("The target is the same in every row used, so there is nothing to predict; choose another.")
    present = [part for part in learns if _rows(blocks, (part,))]
    usable = [part for part in present if _rows(blocks, learns[part]) >= max(2, terms)]
    return usable if set(usable) | {TEST} == set(present) | {TEST} else [part for part in usable if part == TEST]


def _measure(
    model: FittedModel,
    precise: Extended | None,
    errors: StandardErrors,
    reported: Parts,
    judged: Judged,
    group: str | None,
    block: Block,
) -> Totals:
    """Returns the sums for the reported model's summary and errors, and for the others' scores."""
    table, design, found = block.table, model.design, Totals()
    if len(rows := block.split.of(reported)):
        in_sample, found["sandwich"] = residual_pass(model, precise, errors.kind, table, rows)
        found["sums"] = Sums.of(in_sample)
        if errors.cluster:
            found["groups"] = tally_by_group(model, errors.cluster, block, in_sample)
        for name, number in design.numbers.items():
            found["moments", name] = Moments.of(number.column_at(1, number.positions(table, rows)), in_sample.weights)
    for part, rivals in judged.items():
        if not len(rows := block.split.of([part])):
            continue
        actual, weights = design.target.actual(table, rows), design.weights(table, rows)
        residuals = np.array([each.residuals(table, rows)[0] for each in rivals])
        found["model", part], found["baseline", part] = (ErrorSums.of(actual, each, weights) for each in residuals)
        if part == TEST:
            squares = residuals**2 if weights is None else residuals**2 * weights
            found["paired"] = by_group(table[group], rows, squares.T) if group else squares @ squares.T
    return found


def _gain(found: Totals, units: int) -> Estimate:
    """Returns what `core.evaluate.scores.gain` would, from the products of the two models' squared errors."""
    ours, theirs, paired = found["model", TEST].squares, found["baseline", TEST].squares, found["paired"]
    if isinstance(paired, Tally):
        sums = paired.sums.to_numpy()
        paired, units = sums.T @ sums, len(sums)
    contrast = np.array([1 / (ours or 1), -1 / (theirs or 1)]) / 2
    return gain_from(ours, theirs, max(0.0, contrast @ paired @ contrast) * units / max(1, units - 1), units)
