"""The whole answer to "did the change work?". Like an analysis, it is a pure function of a table and a Spec."""

from dataclasses import dataclass

from core.computed.table import with_computed
from core.data.table import Table
from core.fit.covariance import Estimate
from core.questions.change.compared import compared
from core.questions.change.estimates import Estimates
from core.questions.change.panel import Method, Panel, panel_of
from core.questions.change.series import of_series
from core.spec.spec import Spec


@dataclass(frozen=True, eq=False)
class Change:
    table: Table
    spec: Spec
    panel: Panel
    found: Estimates

    @property
    def target(self) -> str:
        return self.panel.design.target.name

    @property
    def effect(self) -> Estimate:
        """The mean over the changed rows, in the target's own units."""
        return self.found.in_own_units(self.found.effect)

    @property
    def by_period(self) -> dict[int, Estimate]:
        """The same by the periods since the change, with the last ones before it."""
        found = self.found
        return {k: found.in_own_units(each, found.levels.get(k)) for k, each in found.by_period.items()}

    @property
    def staggered(self) -> bool:
        starts = self.panel.starts[self.panel.is_changed]
        return self.panel.method is not Method.SERIES and bool(starts.min() < starts.max())


def change(table: Table, spec: Spec) -> Change:
    panel = panel_of(table := with_computed(table, spec), spec)
    return Change(table, spec, panel, of_series(panel) if panel.method is Method.SERIES else compared(panel))
