"""What of an upload leaves its owner's session, and the link that goes with it."""

from collections.abc import Iterable, Sequence

from core.analysis import Analysis
from core.checks.run import findings
from core.data.remarks import Remark
from core.spec.link import Link, Origin, Source
from core.spec.spec import Spec


def needed_columns(analysis: Analysis, pin: Spec | None) -> list[str]:
    """Those that the numbers, the row labels and the findings use, in the table's order."""
    table = analysis.table
    needed = {*analysis.spec.columns, *(pin.columns if pin else ()), table.label_column}
    for finding in findings(analysis):
        needed.update(finding.columns, *(fix.spec.columns for fix in finding.fixes))
    return [name for name in table.names if name in needed]


def remarks_on(names: Sequence[str], remarks: Iterable[Remark]) -> list[Remark]:
    """Returns the reader's remarks that touch no other columns than these."""
    return [remark for remark in remarks if set(remark.columns) <= set(names)]


def shared_link(link: Link, entry_id: str, names: Sequence[str]) -> Link:
    """The stored table is typed already, so the settings for reading the file are dropped."""
    inputs = tuple(pair for pair in link.inputs if pair[0] in names)
    return Link(Source(Origin.SHARED, entry_id), spec=link.spec, pin=link.pin, inputs=inputs)
