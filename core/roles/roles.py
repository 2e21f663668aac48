"""The roles of a table's columns, whatever the question."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from core.data.table import Table
from core.roles.codes import find_codes, find_survey_weights
from core.roles.counts import find_counts, is_count_of_rows
from core.roles.experiment import Experiment, find_experiment, has_settings, set_columns
from core.roles.units import Unit, find_units
from core.roles.vocabulary import named
from core.spec.spec import Spec

_KNOWN: "WeakKeyDictionary[Table, Roles]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Roles:
    units: tuple[Unit, ...]  # the likeliest first
    counts: str | None  # the column that says how many cases each row stands for
    codes: frozenset[str]  # whole numbers that stand for levels
    survey_weights: tuple[str, ...]
    design: Experiment | None  # a balanced pattern of the rows
    set_columns: frozenset[str]  # by an experimenter, so that none is the target

    @property
    def experiment(self) -> Experiment | None:
        """The design, if the table is plainly an experiment."""
        return self.design if self.design and self.design.sure else None

    def unit(self, column: str | None) -> Unit | None:
        return next((each for each in self.units if each.column == column), None)


def counts_for(table: Table, spec: Spec) -> str | None:
    """Returns the column of counts that a Spec lacks. It may have it as weights."""
    table = table.base or table
    if spec.counts or spec.out_of or spec.exposure or spec.target not in table or len(table.visible_rows) < len(table):
        return None
    if spec.weights:
        offered = spec.weights in table and is_count_of_rows(table, table[spec.weights], offered=True)
        return spec.weights if offered and spec.weights != spec.target else None
    counts = roles_of(table).counts
    return None if counts in spec.with_sources([spec.target, *spec.question.features]) else counts


def runs_were_set(table: Table, spec: Spec) -> bool:
    """Returns whether the features were set by an experimenter, and not only observed."""
    experiment = roles_of(table).experiment
    return spec.question.of_set_runs or bool(experiment and set(spec.feature_names) <= set(experiment.columns))


def roles_of(table: Table) -> Roles:
    """Returns those of the file's own columns. They are worked out once for a table."""
    table = table.base or table
    if table not in _KNOWN:
        units, counts = find_units(table), find_counts(table)
        design = find_experiment(table, units)
        if design and counts and not named(table[counts], "frequency") and has_settings(table, design):
            counts = None  # a result in whole numbers
        elif design and counts:  # a table of frequencies is a full grid too
            design = replace(design, sure=False)
        were_set = set_columns(table, design if design and design.sure else None)
        _KNOWN[table] = Roles(units, counts, find_codes(table), find_survey_weights(table), design, were_set)
    return _KNOWN[table]
