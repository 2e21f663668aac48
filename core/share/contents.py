"""What of a table is handed on. Links, reports, the workbook and the script all ask here.

Nothing that is handed on holds a row or a column that the model on screen does not use, unless its owner ticks a box.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.checks.finding import Finding
from core.computed.table import fault_of, lookback_key, with_computed
from core.data.remarks import Remark
from core.data.table import Losses, Table, label
from core.errors import SlopewiseError
from core.rows.select import select, selection_of
from core.rows.split import draw_parts, split_key
from core.spec.link import Link, Origin, Source
from core.spec.reading import Kind, Reading
from core.spec.spec import Spec


@dataclass(frozen=True)
class Contents:
    """The columns and rows that may be handed on."""

    names: tuple[str, ...]
    specs: tuple[Spec, ...] = ()  # only the rows that one of these models uses; with none, every row

    def kept_rows(self, table: Table) -> np.ndarray:
        """Returns a mask of the rows."""
        kept = np.full(len(table.base or table), not self.specs)
        for spec in self.specs:
            kept |= _rows_used(table, spec)
        return kept

    def covers(self, table: Table, spec: Spec) -> bool:
        """Returns whether they hold all that a model uses."""
        needed = least_contents(table, spec)
        return set(needed.names) <= set(self.names) and bool((self.kept_rows(table) >= needed.kept_rows(table)).all())

    def handed_on(self, table: Table) -> Table:
        """Returns the table with these columns alone, in which the other rows are blank.

        With it goes what the models took from those rows: their splits, their lags, and why they were not used.
        """
        table = table.base or table
        columns, kept = [table[name] for name in self.names], self.kept_rows(table)
        unused = self.specs[0].question.answerer.unused_cells(self.specs[0]) if self.specs else {}
        if kept.all() and not unused:
            return Table(tuple(columns))
        shown = {name: kept & ~np.isin(np.arange(len(table)), rows) for name, rows in unused.items()}
        splits: dict[str, np.ndarray] = {}
        looked_back: dict[str, pd.Series] = {}
        for spec in self.specs:
            with suppress(SlopewiseError):  # a pin may not suit this table
                spec = spec.without_unused()
                whole = with_computed(table, spec.but(counts=None, out_of=None))
                sound = (name for name in spec.over_time if not fault_of(whole[name]))
                looked_back |= {lookback_key(spec, name): _blanked(whole[name].values, kept) for name in sound}
                if split_key(spec) and spec.question.by_regression and not (spec.counts or spec.out_of):
                    splits[split_key(spec)] = draw_parts(whole, spec, select(whole, spec))
        return Table(
            tuple(replace(each, values=_blanked(each.values, shown.get(each.name, kept))) for each in columns),
            withheld=~kept,
            splits=splits,
            looked_back=looked_back,
            losses=_losses(with_computed(table, self.specs[0]), self.specs[0], kept),
        )

    def remarks(self, table: Table, remarks: Iterable[Remark]) -> list[Remark]:
        """Returns the reader's remarks that give away nothing of the other columns or rows."""
        all_rows = self.kept_rows(table).all()
        return [r for r in remarks if set(r.columns) <= set(self.names) and (all_rows or not r.quotes_cells)]


def least_contents(table: Table, *specs: Spec) -> Contents:
    """Returns no more than these models use. The first is the one on screen."""
    needed = {name for spec in specs for name in spec.question.answerer.columns_used(table, spec)}
    return Contents(tuple(name for name in table.names if name in needed), specs)


def _rows_used(table: Table, spec: Spec) -> np.ndarray:
    try:
        return spec.question.answerer.rows_used(with_computed(table, spec), spec)
    except SlopewiseError:  # a pin that does not suit this table uses no rows
        return np.zeros(len(table.base or table), bool)


def _blanked(values: pd.Series, shown: np.ndarray) -> pd.Series:
    """A category lists all its levels, so those that only the blanked rows had go too."""
    values = values.where(shown)
    return values.cat.remove_unused_categories() if isinstance(values.dtype, pd.CategoricalDtype) else values


def _losses(table: Table, spec: Spec, kept: np.ndarray) -> Losses:
    """Returns why the model does not use the withheld rows."""
    if not spec.question.by_regression or table.origin is not None:
        return Losses()
    found = selection_of(replace(table, withheld=kept), spec)  # of the withheld rows alone
    return Losses(found.incomplete, found.gaps, found.weightless, found.awaiting, tuple(found.left_out.tolist()))


def optional_columns(
    table: Table, findings: Sequence[Finding], least: Contents, drawn: Iterable[str | None] = ()
) -> dict[str, str]:
    """Returns each other column with what storing it would give a colleague, the most useful first.

    `drawn` are the columns of the picture on the Explore page.
    """
    gains = dict.fromkeys(filter(None, drawn), "is in your picture on Explore, which is lost without it")
    for finding in (finding for finding in findings if finding.status.raised):
        for name in (*finding.columns, *(name for fix in finding.fixes for name in fix.spec.file_columns)):
            gains[name] = f"shows the finding that {finding.gist}"
    if table.label_column:
        gains.setdefault(table.label_column, "names the rows in charts and findings")
    for column in table.columns:
        usable = column.kind not in (Kind.TEXT, Kind.EMPTY)
        gains.setdefault(column.name, "can be tried as a feature" if usable else "only shows in the table")
    return {name: gain for name, gain in gains.items() if name in table and name not in least.names}


def shared_link(link: Link, entry_id: str, table: Table, contents: Contents) -> Link:
    """Returns the link to a stored table, without the settings that speak of what is not stored.

    The table is typed and shaped already, so the settings for that go too.
    """
    names = contents.names
    pin = _on_stored(link.pin, names) if link.pin and contents.covers(table, link.pin) else None
    link = link.but(spec=_on_stored(link.spec, names), pin=pin)
    if link.spec.group:
        groups = set(table[link.spec.group].values[contents.kept_rows(table)].drop_duplicates().map(label))
        link = link.but(spec=link.spec.but(question=link.spec.question.for_groups(groups)))
    computed = [each.name for each in link.spec.computed]
    names = (*names, *computed)
    inputs = tuple(pair for pair in link.inputs if pair[0] in names)
    axes = {role: None for role, name in vars(link.explored).items() if name and name not in names}
    source, explored = Source(Origin.SHARED, entry_id), replace(link.explored, **axes)
    solve = link.solve if link.solve and link.solve[0] in names else None
    link = link.but(inputs=inputs, solve=solve, explored=explored, goal=link.goal.for_columns(names))
    return link.but(source=source, reading=Reading(), steps=(), lesson=None)


def _on_stored(spec: Spec, names: Sequence[str]) -> Spec:
    return spec if set(spec.file_columns) <= set(names) else spec.without_unused()
