"""Making a column the target."""

from core.data.table import Table
from core.data.yes_no import is_two_valued, likely_event, yes_level
from core.spec.conflicts import reconcile
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec


def targeting(table: Table, spec: Spec, name: str) -> Spec:
    """Returns the Spec with this target and the family that suits it, unless a setting needs a line."""
    spec = spec.with_target(name)
    if not name or not (is_two_valued(column := table[name]) or column.kind is Kind.CATEGORY):
        return spec
    event = likely_event(column) if is_two_valued(column) and column.kind is Kind.CATEGORY else None
    spec = spec.but(yes=None if event == yes_level(column) else event)
    logistic = spec.with_family(FamilyName.LOGISTIC)
    return spec if len(reconcile(logistic)[1]) > len(reconcile(spec)[1]) else logistic
