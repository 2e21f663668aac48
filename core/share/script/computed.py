"""The script's lines that add the computed columns, as `core.computed` does."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.computed.base import constant
from core.computed.table import calculation, fault_of
from core.computed.timeline import Timeline, timeless
from core.data.table import Table
from core.share.script import literals
from core.share.script.literals import cell, real
from core.share.script.rows import conditions
from core.spec.computed import Operand
from core.spec.reading import Kind
from core.spec.spec import Spec

_EARLIER = '''

def earlier(values, periods):
    """Each row's value that many periods before, in its own group."""
    known = values[place.index].set_axis(pd.MultiIndex.from_frame(place))
    found = known.reindex(pd.MultiIndex.from_frame(place.assign(period=place["period"] - periods)))
    return found.set_axis(place.index).reindex(data.index)

'''


@dataclass(frozen=True)
class _Printer:
    table: Table

    def value(self, operand: Operand) -> str:
        return literals.number(self.table[operand]) if isinstance(operand, str) else real(constant(operand))

    def among(self, column: str, levels: tuple[str, ...]) -> str:
        return literals.among(self.table[column], levels)

    def cells(self, column: str) -> str:
        return cell(column)


def computing(table: Table, spec: Spec) -> Iterator[str]:
    sound = [each for each in spec.computed if not fault_of(table[each.name])]
    for over_time in (False, True):
        columns = [each for each in sound if (each.name in spec.over_time) == over_time]
        if over_time and columns:
            yield from _timeline(table, spec)
        yield from (f"{cell(each.name)} = {calculation(each).python(_Printer(table))}" for each in columns)


def _timeline(table: Table, spec: Spec) -> Iterator[str]:
    period, time = Timeline.of(table, spec).period, table[spec.time or ""]
    known = [f"{cell(name)}.notna()" for name in (spec.time, spec.group) if name]
    masks = [*known, *(f"({condition})" for condition in conditions(table, timeless(spec)))]
    yield f"times = data.loc[{' & '.join(masks)}, {time.name!r}]"
    if not period.unit:
        yield f"period = ((times - {real(period.origin)}) / {real(period.size)}).round()"
    else:
        if time.kind is Kind.NUMBER:
            yield "units = ((times - 1970) * 12).round().astype('int64').to_numpy().astype('datetime64[M]')"
        units = "units" if time.kind is Kind.NUMBER else "times.to_numpy()"
        yield f"units = {units}.astype('datetime64[{period.unit}]').astype('int64')"
        if period.open:
            yield f"weeks, within = np.divmod(units, {period.week})  # only some times of the week count"
            yield f"units = weeks * {len(period.open)} + np.searchsorted({list(period.open)}, within)"
        yield f"period = (units - {int(period.origin)}) // {int(period.size)}  # the number of each row's {period.noun}"
    yield f"place = pd.DataFrame({{'group': {cell(spec.group) if spec.group else 0}, 'period': period}}, times.index)"
    yield _EARLIER
