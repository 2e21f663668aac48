"""The model that an upload gets before its owner has chosen anything: a plain line on every usable column."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import limits
from core.computed.table import leaks, with_computed
from core.data.hints import is_row_number
from core.data.table import Column, Table
from core.data.yes_no import is_two_valued, likely_event, yes_level
from core.design.target import Target
from core.design.validate import can_be_target
from core.errors import SlopewiseError
from core.roles.columns import FULLEST_EMPTY, ID_WORDS, is_id, is_year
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
_NEAR_COPY, _FEWEST_TO_JUDGE = 0.99, 20  # the R² of one column alone, and the rows that it takes to trust that


@dataclass(frozen=True)
class FirstModel:
    spec: Spec
    left_out: tuple[tuple[str, str], ...]  # (column, the reason)
    runners_up: tuple[str, ...] = ()  # the next likeliest targets, where the target was guessed


def unchosen(spec: Spec) -> Spec:
    """Returns the Spec without all that the first model chooses, apart from the target and the question."""
    return spec.with_features(spec.question.features).but(fill=False, blank_level=False, searched=False)


def first_model(table: Table, spec: Spec | None = None, file_name: str = "") -> FirstModel:
    """Returns features for `spec`, and a target if it has none, of which the file's name is a clue. The rest stays."""
    spec = spec or Spec()
    table = with_computed(table, spec)
    guesses: list[str] = []
    if not spec.target:
        guesses = [
            name for name in target_guesses(table, file_name) if name not in (*spec.question.features, *spec.offsets)
        ]
        spec = targeting(table, spec, next(iter(guesses), ""))
    if not spec.target:
        return FirstModel(spec, ())
    rows = np.flatnonzero(~table[spec.target].missing)
    with suppress(SlopewiseError):  # a bad filter is reported when the model is fitted
        rows = rows[eligible_rows(table, spec)[rows]]
    roles = {spec.target, spec.weights, spec.group, spec.cluster, *spec.offsets}
    columns = [column for column in table.columns if column.name not in roles]
    reasons = {column.name: _unusable(column, rows) for column in columns}
    reasons |= {
        name: f"one of it and {quoted(spec.target)} is computed from the other" for name in reasons if leaks(spec, name)
    }
    if all(reasons.values()):
        # In a table of x = 1, 2, 3... and y, x is no row number.
        reasons |= {c.name: None for c in columns if is_row_number(c) and not c.name_words & ID_WORDS}
    columns = [column for column in columns if not reasons[column.name]]
    copies = [column.name for column in columns if _is_near_copy(column, table, spec, rows)]
    if len(copies) < len(columns):
        reasons |= dict.fromkeys(copies, f"it all but repeats {quoted(spec.target)}, and would give the answer away")

    if (parts := _ratio_parts(columns, table[spec.target], rows)) and len(columns) > 1:
        reasons[parts[0]] = f"{quoted(spec.target)} is worked out from it and {quoted(parts[1])}"
    reasons |= dict.fromkeys(spec.question.features)

    features = {name: _feature(table[name], rows) for name, reason in reasons.items() if not reason}
    terms = {name: _terms(table[name], feature, rows) for name, feature in features.items()}
    chosen = spec.but(features=tuple(features.values()), interactions=())
    most = min(len(rows) // _ROWS_A_TERM, limits.MAX_TERMS - 1)
    if len(features) > 1 and sum(terms.values()) > most:
        useful = most_useful(table, chosen.but(fill=True, blank_level=True), terms, most)
        why = "the model has enough terms" if most == limits.MAX_TERMS - 1 else "too few rows for more terms"
        reasons |= {name: f"{why}, and others predict better" for name in features if name not in useful}
        chosen = chosen.with_features(name for name in features if name in useful)
    left_out = tuple((name, why) for name, why in reasons.items() if why)
    return FirstModel(_with_gaps_kept(table, chosen, rows), left_out, runners_up(table, guesses))


def _with_gaps_kept(table: Table, spec: Spec, rows: np.ndarray) -> Spec:
    """A few incomplete rows are dropped, as R would drop them. More are kept, if the question allows it."""
    gappy = [table[name] for name in spec.feature_names if table[name].count < len(table)]
    if (
        conflict(spec, "fill")
        or not gappy
        or np.logical_or.reduce([column.missing[rows] for column in gappy]).sum() <= _MOST_LOST * len(rows)
    ):
        return spec
    kinds = {column.kind is Kind.CATEGORY for column in gappy}
    return spec.but(fill=spec.fill or False in kinds, blank_level=spec.blank_level or True in kinds)


def _unusable(column: Column, rows: np.ndarray) -> str | None:
    if column.kind is Kind.EMPTY:
        return "it is empty"
    if column.kind is Kind.TEXT:
        return "it is free text, a name or an ID"
    if column.kind is Kind.CATEGORY:
        counts = _level_counts(column, rows)
        if len(counts) == counts.sum() > 2:
            return "it names each row"
        if is_id(column):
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


def _feature(column: Column, rows: np.ndarray) -> Feature:
    feature = Feature(column.name)
    if column.kind is Kind.CATEGORY and len(counts := _level_counts(column, rows)) > 2:
        fewest = _fewest_rows(counts)
        return replace(feature, pool=fewest) if counts[-2] < fewest else feature  # one rare level is no pool
    return feature


def _terms(column: Column, feature: Feature, rows: np.ndarray) -> int:
    gaps = bool(column.count < len(column.values) and column.missing[rows].any())
    if column.kind is not Kind.CATEGORY:
        return 1 + gaps
    return int((_level_counts(column, rows) >= feature.pool).sum()) - (not feature.pool) + gaps


def _is_near_copy(column: Column, table: Table, spec: Spec, rows: np.ndarray) -> bool:
    """The target in other units, its log or its rank, or levels that spell it out.

    A trend over time is no copy, and nor is a dose that was set at a few values, however closely they are followed.
    """
    target = spec.target
    if column.kind is Kind.DATE or is_year(column) or not (spec.yes or can_be_target(table[target])):
        return False
    rows = rows[sample(len(rows), 2_000)]
    rows = rows[~column.missing[rows]]
    y = Target(target, spec.yes or yes_level(table[target])).actual(table, rows)
    if len(rows) < _FEWEST_TO_JUDGE or not np.isfinite(y).all() or not np.ptp(y):
        return False
    ranks, few = pd.Series(y).rank(), len(np.unique(y)) <= 10
    if column.kind is Kind.CATEGORY:
        within = ranks.groupby(column.levels.codes[rows])
        left = ((ranks - within.transform("mean")) ** 2).sum() / max(1, len(rows) - within.ngroups)
        return few and 2 * within.ngroups < len(rows) and left < (1 - _NEAR_COPY) * ranks.var()
    own = pd.Series(column.numbers[rows]).rank()
    if not own.var():
        return False
    if few:
        spans = own.groupby(y).agg(["min", "max"]).sort_values("min")
        return bool((spans["min"].to_numpy()[1:] > spans["max"].to_numpy()[:-1]).all())  # the target is a cut of it
    related = bool(column.name_words & table[target].name_words) or 2 * own.nunique() > ranks.nunique()
    return related and own.corr(ranks) ** 2 >= _NEAR_COPY


def _ratio_parts(columns: list[Column], target: Column, rows: np.ndarray) -> tuple[str, str] | None:
    """Returns the numerator and the denominator, if the target is a rate that was worked out from two columns."""
    numbers, rows = [c for c in columns if c.kind is Kind.NUMBER][:100], rows[sample(len(rows), 200)]
    with np.errstate(all="ignore"):
        y, logs = np.log(target.numbers[rows]), np.log([column.numbers[rows] for column in numbers])
        known = np.isfinite(y)
        if known.sum() < _FEWEST_TO_JUDGE or len(numbers) < 2:
            return None
        left = (logs[:, None] - logs - y)[:, :, known].var(axis=2)
    left[np.diag_indices(len(numbers))] = np.nan
    top, bottom = np.unravel_index(np.argmin(np.nan_to_num(left, nan=np.inf)), left.shape)
    return (numbers[top].name, numbers[bottom].name) if left[top, bottom] < 1e-4 * y[known].var() else None


def targeting(table: Table, spec: Spec, name: str) -> Spec:
    """Returns the Spec with this target and the family that suits it, unless a setting needs a line."""
    spec = spec.with_target(name)
    if not name or not (is_two_valued(column := table[name]) or column.kind is Kind.CATEGORY):
        return spec
    event = likely_event(column) if is_two_valued(column) and column.kind is Kind.CATEGORY else None
    spec = spec.but(yes=None if event == yes_level(column) else event)
    logistic = spec.with_family(FamilyName.LOGISTIC)
    return spec if len(reconcile(logistic)[1]) > len(reconcile(spec)[1]) else logistic
