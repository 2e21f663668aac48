"""The passes that give a large table's models: the reported one, the tested one, and one for each fold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.design.design import Design
from core.errors import SpecError
from core.estimators import OLS
from core.evaluate.folds import enough
from core.evaluate.inference import ill_conditioned
from core.evaluate.model import Model
from core.evaluate.regression import Regression, part_factors
from core.extended import Extended
from core.fit.refine import gradient, refined
from core.large.learning import Learner
from core.large.rows import Block, Rows
from core.large.totals import Factor, Moments, Totals
from core.rows.split import TEST, Split
from core.words import count

Parts = tuple[int, ...]  # of the split


@dataclass(frozen=True, eq=False)
class Trained:
    reported: Parts
    model: Model
    precise: Extended | None  # its coefficients, if they needed refining
    # By the part that each is scored on, TEST or a fold: the model that has not seen it, and the mean that it learnt.
    judged: Mapping[int, tuple[Model, float]]
    sizes: Mapping[int, int]  # the rows of each part
    targets: Mapping[int, Moments]  # in the target's own units
    filtered: int

    def rows(self, parts: Parts) -> int:
        return sum(self.sizes.get(part, 0) for part in parts)


def train(rows: Rows) -> Trained:
    spec, learner = rows.spec, Learner(rows)
    training = tuple(range(spec.folds))
    reported = training if spec.from_training else (TEST, *training)
    learnt_from = {TEST: training} | {held: tuple(p for p in training if p != held) for held in training}
    designs = {parts: learner.on(parts) for parts in dict.fromkeys([reported, *learnt_from.values()])}
    # As in memory: where every fold has the same columns, one factor for each part of the split serves them all.
    shared = None if learner.varies_by_fold else learner.on((TEST, *training))
    found = rows.total(partial(_factors, shared or designs), "Fitting")
    sizes = {part: found["rows", part] for part in (TEST, *training) if ("rows", part) in found}
    targets, terms = {part: found["target", part] for part in sizes}, len(learner.design.terms)

    def size(parts: Parts) -> int:
        return sum(sizes.get(part, 0) for part in parts)

    def target(parts: Parts) -> Moments:
        return sum((targets[part] for part in parts if part in sizes), Moments())

    def model(parts: Parts) -> Model:
        first, *others = [found["factor", p] for p in parts if p in sizes] if shared else [found["factor", parts]]
        table, some, _ = learner.sample.of(parts)
        return Model.fit(Regression(designs[parts], table, some, sum(others, first).r), OLS, None)

    if size(reported) < max(2, terms):
        raise SpecError(f"{count(size(reported), 'row')} cannot determine {count(terms, 'term')}; use fewer features.")
    if not target(reported).squares:
        raise SpecError("The target is the same in every row used, so there is nothing to predict; choose another.")
    split = Split(np.arange(len(sizes)), np.array(list(sizes), np.int8), False)
    folds = enough(split, [fold for fold in split.folds if size(fold.learn) >= max(2, terms)])
    held = [TEST] * (TEST in sizes and size(training) >= max(2, terms)) + [fold.held for fold in folds]
    models = {learnt_from[part]: model(learnt_from[part]) for part in held}
    if not learner.design.target.family.identity_link:
        sums = rows.total(partial(_mean_factors, models), "Undoing the log")
        models = {
            parts: replace(each, mean_factor=sums[parts] / target(parts).weight) for parts, each in models.items()
        }
    judged = {part: (models[learnt_from[part]], target(learnt_from[part]).mean) for part in held}
    main, precise = model(reported), None
    if ill_conditioned(main, size(reported)):
        precise = refined(
            main.solution, lambda at: rows.total(partial(_gradient, main.design, reported, at), "Refining")[0]
        )
    return Trained(reported, main, precise, judged, sizes, targets, found["filtered"])


def _factors(designs: Design | Mapping[Parts, Design], block: Block) -> Totals:
    table, split, found = block.table, block.split, Totals()
    if isinstance(designs, Design):
        design = designs
        found |= {("factor", part): Factor(r) for part, r in part_factors(design, table, split).items()}
    else:
        for parts, design in designs.items():
            found["factor", parts] = Factor(Regression.of(design, table, split.of(parts)).r)
    for part in (np.flatnonzero(np.bincount(split.parts + 1)) - 1).tolist():
        found["rows", part] = len(own := split.of([part]))
        found["target", part] = Moments.of(design.target.actual(table, own), design.weights(table, own))
    return found


def _mean_factors(models: Mapping[Parts, Model], block: Block) -> Totals:
    """Returns each model's `mean_factor` on these rows, times their weight."""
    found = Totals()
    for parts, model in models.items():
        if len(rows := block.split.of(parts)):
            weights, residuals = model.design.weights(block.table, rows), model.residuals(block.table, rows)[1]
            total = len(rows) if weights is None else weights.sum()
            found[parts] = total * model.design.target.family.mean_factor(residuals, weights)
    return found


def _gradient(design: Design, parts: Parts, coefficients: Extended, block: Block) -> Totals:
    return {0: gradient(design.exact_blocks(block.table, block.split.of(parts)), coefficients)}
