"""What a second table could add to the first, before anything is done."""

from dataclasses import dataclass

from core.data.table import Table
from core.shape.join import outcome
from core.shape.keys import Key, find_key, match, repeated_key
from core.shape.summarise import summarised
from core.spec.spec import Combine

_ALIKE = 0.7  # the share of their columns that two files of one kind have in common


@dataclass(frozen=True)
class JoinPreview:
    key: Key
    repeated: str  # a key that the other table has several rows for, in words
    paired: float  # the share of our rows that find a partner
    sentences: tuple[str, ...]


def are_alike(table: Table, other: Table) -> bool:
    """Returns whether they have much the same columns, as two months' exports do."""
    ours, theirs = ({name.casefold() for name in each.names} for each in (table, other))
    return len(ours & theirs) >= _ALIKE * max(len(ours), len(theirs))


def preview_join(table: Table, other: Table, name: str, key: Key = ()) -> JoinPreview | None:
    """Returns `None` if no key is given and none is found."""
    if not (key := key or find_key(table, other)):
        return None
    theirs = [partner for _, partner in key]
    if repeated := repeated_key(other, theirs):
        other = summarised(Table(tuple(other[each] for each in dict.fromkeys(theirs))), theirs, Combine.SUM)[0]
    found = match(table, other, key)
    sentences = outcome(table, [own for own, _ in key], found, name)
    return JoinPreview(key, repeated, float((found.partners >= 0).mean()), tuple(sentences))
