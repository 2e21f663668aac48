"""What of an upload leaves its owner's session, and the link that goes with it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.checks.finding import Finding
from core.computed.table import with_computed
from core.computed.timeline import timeless
from core.data.remarks import Remark
from core.data.table import Table
from core.errors import SlopewiseError
from core.rows.select import eligible_rows, select
from core.rows.split import draw_parts, split_key
from core.spec.link import Link, Origin, Source
from core.spec.reading import Kind, Reading
from core.spec.spec import Spec


@dataclass(frozen=True)
class Contents:
    """What the owner chose to store."""

    names: tuple[str, ...]
    specs: tuple[Spec, ...] = ()  # the model and the pin: a row that both filter out is withheld. Empty keeps all rows.

    def kept_rows(self, table: Table) -> np.ndarray:
        """Returns a mask of the rows to store."""
        kept = np.full(len(table), not self.specs)
        for spec in self.specs:
            with suppress(SlopewiseError):  # a pin that does not suit this table needs no rows
                kept |= eligible_rows(with_computed(table, spec), timeless(spec))
        return kept

    def splits(self, table: Table) -> dict[str, np.ndarray]:
        """Returns each split that could not be drawn again without the withheld rows."""
        found = {}
        for spec in filter(split_key, self.specs):
            with suppress(SlopewiseError):
                found[split_key(spec)] = draw_parts(whole := with_computed(table, spec), spec, select(whole, spec))
        return found

    def remarks(self, table: Table, remarks: Iterable[Remark]) -> list[Remark]:
        """Returns the reader's remarks that give away nothing of the other columns or rows."""
        all_rows = self.kept_rows(table).all()
        return [r for r in remarks if set(r.columns) <= set(self.names) and (all_rows or not r.quotes_cells)]


def least_contents(table: Table, *specs: Spec | None) -> Contents:
    """Returns no more than these models need."""
    models = tuple(filter(None, specs))
    needed = {name for spec in models for name in spec.file_columns}
    return Contents(tuple(name for name in table.names if name in needed), models)


def optional_columns(table: Table, findings: Sequence[Finding], least: Contents) -> dict[str, str]:
    """Returns each other column with what storing it would give a colleague, the most useful first."""
    gains = {}
    for finding in (finding for finding in findings if finding.status.raised):
        for name in (*finding.columns, *(name for fix in finding.fixes for name in fix.spec.file_columns)):
            gains[name] = f"shows the finding that {finding.gist}"
    if table.label_column:
        gains.setdefault(table.label_column, "names the rows in charts and findings")
    for column in table.columns:
        usable = column.kind not in (Kind.TEXT, Kind.EMPTY)
        gains.setdefault(column.name, "can be tried as a feature" if usable else "only shows in the table")
    return {name: gain for name, gain in gains.items() if name in table and name not in least.names}


def shared_link(link: Link, entry_id: str, names: Sequence[str]) -> Link:
    """Returns the link to a stored table. That is typed already, so the settings for reading the file are dropped."""
    inputs = tuple(pair for pair in link.inputs if pair[0] in names)
    axes = {role: None for role, name in vars(link.scatter).items() if name and name not in names}
    source, scatter = Source(Origin.SHARED, entry_id), replace(link.scatter, **axes)
    solve = link.solve if link.solve and link.solve[0] in names else None
    return link.but(source=source, reading=Reading(), inputs=inputs, solve=solve, scatter=scatter, lesson=None)
