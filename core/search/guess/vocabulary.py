"""What the words in a column's name stand for. `vocabulary.toml` lists them by sense."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

_LOG_PREFIX = re.compile(r"^(?:log|ln|l)(?=.{3})")
_SHORTEST_PART, _LONGEST_WORD = 4, 40
_PARTLY = 0.65  # how far a part of a word, or an abbreviation, counts


@cache
def _senses_by_word() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for sense, words in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        for word in words.split():
            found.setdefault(word, set()).add(sense)
    return found


@lru_cache(4_096)
def senses(word: str) -> dict[str, float]:
    """Returns a word's senses, each with how sure it is.

    'wages' and 'lwage' are surely 'wage'. 'houseprice' and 'educ' are only partly 'price' and 'education'.
    """
    known, word = _senses_by_word(), word[:_LONGEST_WORD]
    for stem in (word, _LOG_PREFIX.sub("", word)):
        for form in (stem, stem.removesuffix("s"), stem + ("s" if len(stem) >= _SHORTEST_PART else "")):
            if form in known:
                return dict.fromkeys(known[form], 1.0)
    sizes = range(len(word) - 1, _SHORTEST_PART - 1, -1)
    starts, ends = [word[:size] for size in sizes], [word[-size:] for size in sizes]
    parts = [part for some in (starts, ends) for part in [each for each in some if each in known][:1]]
    if not parts and len(word) >= _SHORTEST_PART:
        parts = [each for each in known if each.startswith(word)]
    return {sense: _PARTLY for part in parts for sense in known[part]}
