"""What a reader must know of the computed columns."""

from collections.abc import Iterator

from core.computed.table import calculation, leaks
from core.data.table import Table
from core.spec.spec import Spec
from core.words import count, listing, quoted


def definitions(spec: Spec) -> list[str]:
    """Returns a sentence for each computed column."""
    described = {each.name: calculation(each).describe() for each in spec.computed}
    return [f"{quoted(name)} is {words}." for name, words in described.items()]


def divisions_by_zero(table: Table, names: list[str]) -> Iterator[str]:
    for name in names:
        if name in table and (made := table[name].derivation) and made.undefined:
            yield f"{quoted(name)} has a gap in {count(made.undefined, 'row')}, where it would divide by zero."


def leaking(spec: Spec) -> list[str]:
    return [name for name in spec.feature_names if leaks(spec, name)]


def leak(spec: Spec) -> str:
    """Returns the sentence for a Spec that has features computed from its target."""
    names = leaking(spec)
    return (
        f"{listing(map(quoted, names))} {'share' if names[1:] else 'shares'} a value with {quoted(spec.target)} in the "
        "same row, since one is computed from the other. That gives the answer away, so the score is too "
        "good to be true."
    )
