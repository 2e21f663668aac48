"""What a row is, in words, and what else it might be."""

from core.data.table import Table
from core.roles.choosing import unit_of
from core.roles.roles import roles_of
from core.roles.trials import find_trials
from core.spec.conflicts import conflict
from core.spec.spec import Spec, StandardErrorKind


def time_of(table: Table, spec: Spec) -> str | None:
    unit = roles_of(table).unit(unit_of(table, spec))
    return spec.time or (unit.time if unit else None)


def without_unit(spec: Spec) -> str:
    """Returns what a row is where no column groups or counts the rows."""
    if spec.time:
        return f"part of a series along {spec.time}"
    if spec.error_kind is StandardErrorKind.HAC:
        return "like its neighbours in the file" if spec.shuffle else "part of a series, in the file's order"
    return "a case, or a copy of one" if spec.together else "a separate case"


def what_a_row_is(table: Table, spec: Spec) -> str:
    unit, time = unit_of(table, spec), time_of(table, spec)
    if spec.out_of:
        sentence = f"Each row is {spec.target} out of {spec.out_of} trials"
    elif spec.counts:
        sentence = f"Each row stands for {spec.counts} cases"
    elif unit and time and table.frame([unit, time]).head(5_000).duplicated().mean() > 0.5:
        return f"Each row is one of several for its {unit} and {time}."
    elif unit:
        return f"Each row is one {unit} at one {time}." if time else f"Each row is one of several for its {unit}."
    else:
        return f"Each row is {without_unit(spec)}."
    return f"{sentence}, within one {unit}." if unit else f"{sentence}."


def who_is_scored(table: Table, spec: Spec) -> list[str]:
    """Returns whether the score is for units that the model knows, or for new ones."""
    if spec.time or not (unit := unit_of(table, spec)):
        return []
    if spec.group:
        return [f"The score is for a new {unit}, of which the model has seen no row."]
    return [f"The score is for more rows of a known {unit}."]


def offered_trials(table: Table, spec: Spec) -> str | None:
    """Returns the column that the target is plainly successes out of, if the model could use it."""
    table = table.base or table
    if (
        spec.out_of
        or spec.counts
        or spec.exposure
        or spec.target not in table
        or spec.question.conflict(spec, "out-of")
    ):
        return None
    return find_trials(table, table[spec.target])


def offered_weights(table: Table, spec: Spec) -> tuple[str, ...]:
    """Returns a survey's weights, if the model has none."""
    return () if spec.weights or conflict(spec, "weights") else roles_of(table).survey_weights
