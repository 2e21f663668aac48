"""The model that a design was made for."""

import numpy as np

from core import limits
from core.data.table import Column, Table
from core.questions.experiment.aliases import Runs, designed_for
from core.questions.experiment.question import ExperimentQuestion
from core.roles.experiment import Experiment
from core.roles.roles import roles_of
from core.roles.vocabulary import level_named
from core.search.first_model import FirstModel
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Feature, Spec, StandardErrorKind


def design_of(table: Table, spec: Spec) -> Experiment | None:
    """Returns the table's design, if the target is one of its responses."""
    found = roles_of(table).design
    return found if found and spec.target and spec.target not in found.columns else None


def as_experiment(table: Table, spec: Spec) -> Spec:
    """Returns a Spec that asks for a prediction as the question of an experiment, if the table is one."""
    is_open = spec.question == Spec.question and not (spec.group or spec.cluster or spec.filters)
    design = design_of(table, spec)
    return spec.but(question=ExperimentQuestion()) if is_open and design and design.sure else spec


def designed_model(table: Table, spec: Spec, design: Experiment) -> FirstModel:
    """Returns the blocks and factors, with the squares and pairs that the runs can estimate."""
    codes = {*design.blocks, *roles_of(table).codes}
    features = (
        Feature(name, category=name in codes and table[name].kind is Kind.NUMBER, reference=_low_level(table[name]))
        for name in design.columns
    )
    spec, rows = spec.but(features=tuple(features), interactions=()), np.flatnonzero(~table[spec.target].missing)
    numbers = (name for name in design.factors if table[name].kind is Kind.NUMBER and name not in codes)
    squares, pairs = designed_for(Runs(table, spec, rows), [n for n in numbers if len(table[n].levels.labels) > 2])
    for name in squares:
        spec = spec.with_curve(name, 2)
    for pair in pairs:
        spec = spec.with_interaction(*pair)
    unused = (name for name in table.names if name not in spec.columns)
    return FirstModel(spec, tuple((name, "it is no factor of the design") for name in unused))


def _low_level(column: Column) -> str | None:
    """With it as the reference, a coefficient has the sign of the effect."""
    return level_named(column, "low") if column.kind is Kind.CATEGORY else None


def with_all_runs(spec: Spec, runs: int) -> Spec:
    """A design needs every run. Its errors are the classical ones: robust ones are far too wide on so few."""
    if spec.test_size == Spec.test_size:
        spec = spec.but(test_size=0.0, leave_one_out=runs <= limits.MAX_LEFT_OUT_IN_TURN)
    is_open = spec.family is FamilyName.LINEAR and not (spec.errors or spec.group)
    return spec.but(errors=StandardErrorKind.CLASSICAL) if is_open else spec
