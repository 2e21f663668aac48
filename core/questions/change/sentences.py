"""The effect of a change, and how it was found, in plain words."""

import math
from collections.abc import Iterator

import numpy as np

from core.data.units import measure_of
from core.fit.covariance import Estimate
from core.questions.change.answer import Change
from core.questions.change.panel import Method
from core.questions.change.question import ChangeQuestion
from core.questions.change.series import adds_rows
from core.questions.forecast.seasons import seasons_of
from core.roles.amounts import is_flow
from core.rows.select import losses
from core.words import count, listing, percent, quoted, spoken


def subject(change: Change) -> str:
    """Returns the change's name."""
    return ChangeQuestion.of(change.spec).column or "the change"


def in_points(change: Change) -> bool:
    return change.panel.design.target.two_valued


def size(change: Change, amount: float, digits: int = 3) -> str:
    """Returns an amount of the target, without its sign."""
    if in_points(change):
        return f"{spoken(100 * abs(amount), 2)} points"
    return measure_of(change.table[change.spec.target]).change(spoken(abs(amount), digits))


def signed(change: Change, amount: float) -> str:
    return ("−" if amount < 0 else "+" if amount > 0 else "") + size(change, amount)


def _ends(found: Estimate) -> tuple[float, float]:
    """Returns the interval's ends, to the precision that its width calls for."""
    if not 0 < found.high - found.low < math.inf:
        return found.low, found.high
    places = 3 - math.floor(math.log10(found.high - found.low))
    return round(found.low, places), round(found.high, places)


def span(change: Change, found: Estimate) -> str:
    low, high = _ends(found)
    return f"{signed(change, low).removesuffix(' points')} to {signed(change, high)}"


def headline(change: Change) -> str:
    effect, share = change.effect, change.found.share
    target = f"the share with {change.target}" if in_points(change) else change.target
    way, rough = "above" if effect.value >= 0 else "below", "" if effect.clear else "about "
    relative = f", or {percent(abs(share), int(abs(share) < 0.1))}," if abs(share) < 10 else ""
    each = f" for each {_period_name(change)}" if _sums_rows(change) else ""
    sentence = (
        f"With {subject(change)}, {target} ran {rough}{size(change, effect.value)}{each}{relative} {way} what was to "
        "be expected without it"
    )
    if effect.spans_zero:
        return f"{sentence}, but the data cannot tell that from zero ({span(change, effect)}).{_at_first(change)}"
    total = _total(change)
    if not effect.clear:
        return f"{sentence}{total}."
    near, far = sorted(_ends(effect), key=abs)
    return f"{sentence} ({size(change, near).removesuffix(' points')} to {size(change, far)}){total}."


def _at_first(change: Change) -> str:
    """Far from the change, what would have happened to a single series is guesswork. The step itself may be plain."""
    first = change.by_period.get(0)
    if change.panel.method is not Method.SERIES or not first or not first.clear:
        return ""
    return f" The step at the start is clear, though: {signed(change, first.value)} ({span(change, first)})."


def total(change: Change) -> float:
    """Returns the effect summed over all that has had the change, or NaN for a target that does not add up."""
    adds_up = in_points(change) and change.panel.method is not Method.SERIES
    if not in_points(change) and is_flow(change.table[change.spec.target]):
        adds_up = not _joins_rows(change) or adds_rows(change.panel)
    return change.effect.value * change.found.cases if adds_up and not change.spec.weights else math.nan


def _period_name(change: Change) -> str:
    return change.panel.noun if change.panel.period else change.spec.time or ""


def _joins_rows(change: Change) -> bool:
    panel = change.panel
    return panel.method is Method.SERIES and len(panel.index) < len(panel.rows)


def _sums_rows(change: Change) -> bool:
    return _joins_rows(change) and adds_rows(change.panel)


def _total(change: Change) -> str:
    if math.isnan(amount := total(change)) or change.found.cases < 2:
        return ""
    way = "more" if amount >= 0 else "fewer" if in_points(change) else "less"
    return f": {spoken(abs(amount), 2) if in_points(change) else size(change, amount, 2)} {way} in all so far"


def who_and_when(change: Change) -> str:
    panel = change.panel
    starts, names = panel.starts[panel.is_changed], panel.names[panel.is_changed]
    first, last = (panel.when(int(each)) for each in (starts.min(), starts.max()))
    word = {"period": f"at {change.spec.time}", "hour": "on", "day": "on", "week": "in the week of"}
    when = f"{word.get(panel.noun, 'in')} {first}"
    when = when if first == last else f"between {first} and {last}"
    if panel.method is Method.SERIES:
        return f"The change came {when}, for {'every ' + panel.by if panel.by else 'all rows'}."
    if len(names) <= 2 and len(panel.index) == 2 and not panel.period:
        return f"The change was for {panel.by} {listing(map(quoted, names))}."
    if len(names) <= 2:
        return f"The change came {when}, for {panel.by} {listing(map(quoted, names))}."
    return f"By {panel.by}, {len(names):,} of {len(panel.names):,} got the change {when}."


def method(change: Change) -> str:
    panel = change.panel
    features = f", and from {listing(change.spec.feature_names)}" if change.spec.features else ""
    if panel.method is Method.SERIES:
        course = "trend and seasons" if panel.period and any(seasons_of(panel.period)) else "level and trend"
        return (
            f"With no group to compare with, what would have happened comes from the {course}{features}. "
            "Anything else that happened at that time counts too."
        )
    never = int(np.count_nonzero(~panel.is_changed))
    others = "the other rows" if panel.method is Method.ROWS else f"the {never:,} that never had it" if never else ""
    waiting = "those still waiting for it" if change.staggered else ""
    whose = "its" if panel.is_changed.sum() == 1 else "each one's"
    moves = f"how {listing(filter(None, [others, waiting]))} moved"
    return f"What would have happened comes from {whose} own level before, and {moves}{features}."


def interval(change: Change) -> str:
    panel, level = change.panel, percent(change.found.confidence)
    if math.isnan(change.effect.low):
        return "There is no range: it takes at least two other groups to tell how much groups differ by chance."
    lowered = change.found.confidence < change.spec.confidence
    return {
        Method.GROUPS: f"The {level} range comes from leaving out each {panel.by} in turn.",
        Method.ROWS: f"The {level} range takes the rows to be independent, so it ignores a whole group's luck.",
        Method.PLACEBO: f"The {level} range comes from pretending that each other {panel.by} got the change."
        + f" With so few others, {level} is the most that can be had." * lowered,
        Method.SERIES: f"The {level} range is that of the forecast's model, with the change as a step that may grow.",
    }[panel.method]


def rows_used(change: Change) -> str:
    panel, whole = change.panel, len(change.table.base or change.table)
    if (used := len(np.unique(change.table.in_file(panel.rows)))) == whole:
        return f"All {whole:,} rows are used."
    why = losses(panel.selection) if change.table.withheld is None else []
    return f"{used:,} of {whole:,} rows are used" + (f"; not used are {listing(why)}." if why else ".")


def notes(change: Change) -> Iterator[str]:
    panel, spec = change.panel, change.spec
    if uncompared := change.found.uncompared:
        yield f"{count(uncompared, 'changed row')} had nothing to be compared with, and so do not count."
    if _joins_rows(change):
        yield f"The rows of each {_period_name(change)} are {'added up' if _sums_rows(change) else 'averaged'}."
    if spec.holidays and panel.method is not Method.SERIES:
        yield "The unchanged groups had the same holidays, so the calendar is not needed."
