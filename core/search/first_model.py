"""The model that an upload gets before its owner has chosen anything: a plain line on every usable column."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core import limits
from core.computed.table import leaks, with_computed
from core.data.hints import is_row_number
from core.data.table import Column, Table, is_category
from core.data.yes_no import is_two_valued, likely_event, yes_level
from core.design.target import Target
from core.design.validate import can_be_target
from core.errors import SlopewiseError
from core.roles.codes import is_of_survey_design
from core.roles.columns import FULLEST_EMPTY, ID_WORDS, is_id, tells_time
from core.roles.forms import copies, cut_from, other_forms
from core.roles.roles import Roles, roles_of
from core.roles.trials import forms_of_successes
from core.roles.vocabulary import named, named_only
from core.rows.sampling import sample
from core.rows.select import eligible_rows
from core.search.guess.ranking import runners_up, target_guesses
from core.search.selection import most_useful
from core.spec.conflicts import conflict, reconcile
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Feature, Spec
from core.words import quoted

_MOST_LOST = 0.05  # the share of the rows that gaps may cost
_MOST_LEVELS = 100
_ROWS_A_TERM = 3
_ID = "it looks like an ID or a code"


@dataclass(frozen=True)
class FirstModel:
    spec: Spec
    left_out: tuple[tuple[str, str], ...]  # (column, the reason)


# Given the table, a Spec, the columns that could be its features and its rows: those to leave out, each with why.
Screen = Callable[[Table, Spec, list[Column], np.ndarray], dict[str, str]]


def guess_target(table: Table, spec: Spec, file_name: str) -> tuple[str, tuple[str, ...]]:
    """Returns the likeliest target, of which the file's name is a clue, and the runners-up."""
    table = with_computed(table, spec.but(counts=None, out_of=None))
    taken = {
        *spec.question.features,
        *spec.question.columns,
        *spec.offsets,
        spec.counts,
        spec.out_of,
        spec.group,
        spec.time,
    }
    guesses = [name for name in target_guesses(table, file_name) if name not in taken]
    return next(iter(guesses), ""), runners_up(table, guesses)


def first_model(table: Table, spec: Spec, screen: Screen | None = None) -> FirstModel:
    """Returns features for a Spec that has a target. The rest of it stays."""
    table, roles, asked = with_computed(table, spec), roles_of(table), spec.question.features
    rows = np.flatnonzero(~table[spec.target].missing)
    with suppress(SlopewiseError):  # a bad filter is reported when the model is fitted
        rows = rows[eligible_rows(table, spec)[rows]]
    taken = {spec.target, spec.weights, spec.counts, spec.out_of, spec.group, *spec.offsets}
    columns = [column for column in table.columns if column.name not in taken]
    reasons = {column.name: _by_role(column, roles) or _unusable(column, rows, roles) for column in columns}
    reasons |= {
        name: f"one of it and {quoted(spec.target)} is computed from the other" for name in reasons if leaks(spec, name)
    }
    if all(reasons.values()):
        # In a table of x = 1, 2, 3... and y, x is no row number.
        counting = (c for c in columns if is_row_number(c) or (reasons[c.name] == _ID and tells_time(c)))
        reasons |= {c.name: None for c in counting if not c.name_words & ID_WORDS}
    columns = [column for column in columns if not reasons[column.name] and column.name not in asked]
    forms = forms_of_target(table, spec, columns, rows)
    if asked or len(forms) < len(columns):
        reasons |= forms
    reasons |= _copies(table, spec, [column for column in columns if not reasons[column.name]], rows)
    if screen:
        reasons |= screen(table, spec, [column for column in columns if not reasons[column.name]], rows)
    reasons |= dict.fromkeys(asked)

    features = {name: _feature(table[name], rows, roles) for name, reason in reasons.items() if not reason}
    terms = {name: _terms(table[name], feature, rows) for name, feature in features.items()}
    chosen = spec.but(features=tuple(features.values()), interactions=())
    most = min(len(rows) // _ROWS_A_TERM, limits.MAX_TERMS - 1)
    if len(features) > 1 and sum(terms.values()) > most:
        useful = most_useful(table, chosen.but(fill=True, blank_level=True), terms, most)
        why = "the model has enough terms" if most == limits.MAX_TERMS - 1 else "too few rows for more terms"
        reasons |= {name: f"{why}, and others predict better" for name in features if name not in useful}
        chosen = chosen.with_features(name for name in features if name in useful)
    return FirstModel(_with_gaps_kept(table, chosen, rows), tuple((name, why) for name, why in reasons.items() if why))


def possible_features(table: Table, spec: Spec) -> list[str]:
    """Returns the columns that have no other part in the model, and that are no label."""
    table, roles = with_computed(table, spec), roles_of(table)
    taken, rows = {*spec.columns} - {*spec.feature_names} | {*spec.question.features}, sample(len(table), 20_000)
    return [
        c.name for c in table.columns if c.name not in taken and not (_by_role(c, roles) or _unusable(c, rows, roles))
    ]


def with_first_terms(table: Table, spec: Spec, names: list[str]) -> Spec:
    """Returns the Spec with these features too, each as the first model would have it."""
    added = (_feature(table[name], np.arange(len(table)), roles_of(table)) for name in names)
    return spec.but(features=(*spec.features, *added))


def forms_of_target(table: Table, spec: Spec, columns: list[Column], rows: np.ndarray) -> dict[str, str]:
    """Returns the columns that would give the answer away, each with why."""
    target = table[spec.target]
    if spec.out_of and table.origin is not None:
        return forms_of_successes(table, spec.target, [each for each in columns if each.kind is Kind.NUMBER])
    if table.origin is not None or not (spec.yes or can_be_target(target)):
        return {}
    rows = rows[sample(len(rows), 2_000)]
    values = Target(spec.target, spec.yes or yes_level(target)).actual(table, rows)
    return other_forms(spec.target, values, columns, rows) | cut_from(spec.target, values, columns, rows)


def _copies(table: Table, spec: Spec, columns: list[Column], rows: np.ndarray) -> dict[str, str]:
    if not (spec.yes or can_be_target(table[spec.target])):
        return {}
    rows = rows[sample(len(rows), 2_000)]
    return copies(columns, Target(spec.target, spec.yes or yes_level(table[spec.target])).actual(table, rows), rows)


def _with_gaps_kept(table: Table, spec: Spec, rows: np.ndarray) -> Spec:
    """A few incomplete rows are dropped, as R would drop them. More are kept, if the question allows it."""
    gappy = [table[name] for name in spec.feature_names if table[name].count < len(table)]
    categories = {feature.column for feature in spec.features if is_category(table[feature.column], feature)}
    if (
        conflict(spec, "fill")
        or not gappy
        or np.logical_or.reduce([column.missing[rows] for column in gappy]).sum() <= _MOST_LOST * len(rows)
    ):
        return spec
    kinds = {column.name in categories for column in gappy}
    return spec.but(fill=spec.fill or False in kinds, blank_level=spec.blank_level or True in kinds)


def _by_role(column: Column, roles: Roles) -> str | None:
    if column.name in roles.survey_weights:
        return "it is a survey's weight"
    if is_of_survey_design(column) or (roles.survey_weights and named_only(column, "chance")):
        return "it is part of a survey's design"
    if column.kind is Kind.NUMBER and named_only(column, "repeat", "tag") and named(column, "repeat"):
        return "it only numbers the repeats"
    unit = roles.unit(column.name)
    if unit and unit.sure and not unit.recurs:
        return "it says which rows belong together"
    return None


def _has_levels(column: Column, roles: Roles) -> bool:
    """Whether it is words, or numbers that stand for levels, as a shop's do."""
    unit = roles.unit(column.name)
    return column.kind is Kind.CATEGORY or column.name in roles.codes or bool(unit and unit.recurs)


def _unusable(column: Column, rows: np.ndarray, roles: Roles) -> str | None:
    if column.kind is Kind.EMPTY:
        return "it is empty"
    if column.kind is Kind.TEXT:
        return "it is free text, a name or an ID"
    if _has_levels(column, roles):
        counts = _level_counts(column, rows)
        if len(counts) == counts.sum() > 2:
            return "it names each row"
        if column.kind is Kind.CATEGORY and is_id(column):
            return _ID
        if len(counts) > 2 and counts[0] < _fewest_rows(counts):
            return f"it has {len(counts):,} levels, and too few rows for each"
        with_gaps = len(counts) == 1 and counts.sum() < (1 - _MOST_LOST) * len(rows)
        return "it is the same in every row" if len(counts) < 2 and not with_gaps else None
    if np.nanmin(column.numbers) == np.nanmax(column.numbers):
        return "it is the same in every row"
    if column.count < len(column.values) and column.missing[rows].sum() > (1 - FULLEST_EMPTY) * len(rows):
        return "it is nearly empty"
    if is_row_number(column):
        return "it numbers the rows"
    return _ID if is_id(column) else None


def _level_counts(column: Column, rows: np.ndarray) -> np.ndarray:
    """Returns how many rows each level has, the commonest first."""
    counts = np.bincount(column.levels.codes[rows] + 1)[1:]
    return -np.sort(-counts[counts > 0])


def _fewest_rows(counts: np.ndarray) -> int:
    """Returns the rows that a level needs to have a term of its own."""
    by_size = int(np.clip(counts.sum() // 100, 3, 10))
    return max(by_size, int(counts[_MOST_LEVELS]) + 1) if len(counts) > _MOST_LEVELS else by_size


def _feature(column: Column, rows: np.ndarray, roles: Roles) -> Feature:
    feature = Feature(column.name, category=column.kind is Kind.NUMBER and _has_levels(column, roles))
    if is_category(column, feature) and len(counts := _level_counts(column, rows)) > 2:
        fewest = _fewest_rows(counts)
        return replace(feature, pool=fewest) if counts[-2] < fewest else feature  # one rare level is no pool
    return feature


def _terms(column: Column, feature: Feature, rows: np.ndarray) -> int:
    gaps = bool(column.count < len(column.values) and column.missing[rows].any())
    if not is_category(column, feature):
        return 1 + gaps
    return int((_level_counts(column, rows) >= feature.pool).sum()) - (not feature.pool) + gaps


def targeting(table: Table, spec: Spec, name: str) -> Spec:
    """Returns the Spec with this target and the family that suits it, unless a setting needs a line."""
    spec, table = spec.with_target(name), with_computed(table, spec.but(counts=None, out_of=None))
    if not name or not (is_two_valued(column := table[name]) or column.kind is Kind.CATEGORY):
        return spec
    event = likely_event(column) if is_two_valued(column) and column.kind is Kind.CATEGORY else None
    spec = spec.but(yes=None if event == yes_level(column) else event)
    logistic = spec.with_family(FamilyName.LOGISTIC)
    return spec if len(reconcile(logistic)[1]) > len(reconcile(spec)[1]) else logistic
