"""The words in columns' names that hint at their roles."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from core.data.table import Column

_WORDS = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
_SETS = {kind: frozenset(words.split()) for kind, words in _WORDS.items()}


_STEMS = _SETS["individual"] | _SETS["place"]
_RUN_TOGETHER = {stem + tag for stem in _STEMS for tag in ("id", "no", "nr", "num", "code", "name")}
_RUN_TOGETHER |= {"id" + stem for stem in _STEMS | _SETS["tag"]} | {stem + "id" for stem in _SETS["stem"]}


def named(column: Column, *kinds: str) -> bool:
    """Returns whether a word of the column's name is of one of these kinds in `vocabulary.toml`."""
    return any(not _SETS[kind].isdisjoint(column.name_words) for kind in kinds)


def named_only(column: Column, *kinds: str) -> bool:
    """Returns whether all the words of its name are, as in 'school code' but not 'school size'."""
    return bool(column.name_words) and all(any(word in _SETS[kind] for kind in kinds) for word in column.name_words)


def are_all(kind: str, words: Iterable[str]) -> bool:
    return all(word.strip().lower() in _SETS[kind] for word in words)


def level_named(column: Column, kind: str) -> str | None:
    """Returns the first of the column's levels that is a word of this kind, such as 'Low'."""
    return next((level for level in column.levels.labels if are_all(kind, [level])), None)


def without(words: list[str], *kinds: str) -> list[str]:
    return [word for word in words if not any(word in _SETS[kind] for kind in kinds)]


def named_as_id(column: Column) -> bool:
    """Returns whether its name is a word for an individual run together with a tag, as 'schoolid' and 'idno' are."""
    return not _RUN_TOGETHER.isdisjoint(column.name_words)
