"""Clues in a column's name: its own words, the names beside it, its levels, and the file's name."""

import re
from collections import Counter, defaultdict
from pathlib import PurePath

import numpy as np

from core.data.table import Table
from core.search.guess.candidates import Candidates, Clues
from core.search.guess.vocabulary import senses
from core.spec.reading import Kind
from core.words import name_words

_LOGS = ("log", "ln")
_PREPOSITIONS = set("per of to in at on by for since".split())
_AFTER_PREPOSITION = 0.4  # 'years since sale' is about years, and less about a sale
_DEMAND = set("income quantity qty volume units sales demand consumption".split())
_ID_ENDINGS = ("id", "no", "num", "code")
_IN_ANY_FILE_NAME = set("data dataset train training test sample final clean cleaned export copy sheet book".split())
_SHORTEST_PART, _LONGEST_PART = 4, 60  # of a name, in letters


def name_clues(candidates: Candidates) -> Clues:
    return _meaning(candidates) | _neighbours(candidates) | _levels(candidates) | _file_name(candidates)


def is_called_the_target(name: str, table: Table) -> bool:
    """'Target' and 'y' leave no doubt. 'Response time' does, and so does a y that may be half of a position."""
    if name.lower() == "y":
        return not {"x", "X"} & {*table.names} or len(table.columns) == 2
    return len(words := name_words(name)) == 1 and senses(words[0]).get("target") == 1


def _meaning(candidates: Candidates) -> Clues:
    names, yes_no = [column.name for column in candidates.columns], candidates.two_valued
    meanings, plain = list(map(_senses_of, names)), [" ".join(_without_log(name)) for name in names]

    def means(*some: str) -> np.ndarray:
        return np.array([max(meaning[sense] for sense in some) for meaning in meanings])

    outcome = means("amount", "price", "result")
    named = np.where(yes_no, means("event"), outcome) == 1
    money = ~yes_no & (means("amount", "price") == 1) & np.array([" " not in name for name in plain])
    of_demand = any(column.name_words & _DEMAND for column in candidates.table.columns)
    numbered = np.array([name[-1:].isdigit() for name in names])
    return {
        **{f"{sense} word": means(sense) * ~yes_no for sense in ("amount", "price", "result", "time", "size")},
        **{f"{sense} word": means(sense) for sense in ("condition", "person", "design", "statistic")},
        **{f"{sense} word": means(sense) for sense in ("target", "earlier", "later")},
        "measure word": means("measure") * (1 - outcome) * ~yes_no,
        "event word": means("event") * yes_no,
        "status word": means("status") * (1 - means("person")) * yes_no,
        "outcome word, yes/no": outcome * (1 - means("event")) * yes_no,
        "person word, yes/no": means("person") * yes_no,
        # Where the table also says how much was bought, or what the buyers earn, it is a study of demand.
        "price beside demand": [of_demand and "pric" in name for name in plain],
        "only outcome word": named & (named.sum() == 1),
        "money word alone": money,
        "only money word": money & (money.sum() == 1),
        # These count only as a whole name: 'y1' and 'cabin class' are features.
        "called y": ~numbered & (np.isin(plain, ["y", "dv", "resp", "label"]) | (np.isin(plain, ["class"]) & yes_no)),
        "called x or n": [bool(re.fullmatch(r"x\d*|n", name.lower())) for name in names],
    }


def _without_log(name: str) -> list[str]:
    return [word for word in name_words(name) if word not in _LOGS]


def _senses_of(name: str) -> dict[str, float]:
    found, weight, words = defaultdict[str, float](float), 1.0, name_words(name)
    for before, word in zip(["", *words], words, strict=False):
        if word in _PREPOSITIONS and before not in ("", "number", "num", "no"):
            weight = _AFTER_PREPOSITION
        for sense, sureness in senses(word).items():
            found[sense] = max(found[sense], weight * sureness)
    return found


def _neighbours(candidates: Candidates) -> Clues:
    every = {name.lower() for name in candidates.table.names}
    names = [column.name.lower() for column in candidates.columns]
    uses = Counter(word for column in candidates.table.columns for word in column.name_words)
    stem_uses = Counter(stems := [name.rstrip("0123456789_.")[:_SHORTEST_PART] for name in names])
    could_number = candidates.whole & ~candidates.two_valued

    def extends_another(name: str) -> bool:
        """As 'min price' does beside 'price'."""
        sizes = range(_SHORTEST_PART, min(len(name), _LONGEST_PART))
        return any(name[:size] in every or name[-size:] in every for size in sizes)

    return {
        # Whoever took a column's log has modelled it before.
        "has a log beside it": [any(log + n in every for log in ("l", "ln", "log", "log_", "log ")) for n in names],
        "is a log": [name.startswith(_LOGS) for name in names],
        "extends another name": list(map(extends_another, names)),
        "shares a word with several": [any(uses[w] > 2 for w in column.name_words) for column in candidates.columns],
        "starts like another name": [len(stem) > 1 and stem_uses[stem] > 1 for stem in stems],
        "ends like an ID": could_number & [name.endswith(_ID_ENDINGS) and not senses(name) for name in names],
    }


def _levels(candidates: Candidates) -> Clues:
    """A column of 'dead' and 'alive' is an outcome under any name, and one of 'male' and 'female' is not."""
    labels = [name_words(" ".join(c.levels.labels)) if c.kind is Kind.CATEGORY else [] for c in candidates.columns]
    meanings = [{sense for word in words for sense, sure in senses(word).items() if sure == 1} for words in labels]
    return {
        "levels are events": ["event" in meaning for meaning in meanings],
        "levels are groups": [bool(meaning & {"person", "design"}) for meaning in meanings],
    }


def _file_name(candidates: Candidates) -> Clues:
    """A file called 'house prices' is about its column 'price', and less so about 'house age'."""
    title = [word for word in name_words(PurePath(candidates.file_name).stem) if word not in _IN_ANY_FILE_NAME]
    whole, partly = [], []
    for column in candidates.columns:
        words = _without_log(column.name)
        joined = "".join(words).removesuffix("s")
        whole.append(len(joined) > 2 and joined in {word.removesuffix("s") for word in (*title, "".join(title))})
        shared = [_starts_in(word, "".join(title)) or any(_starts_in(each, word) for each in title) for word in words]
        partly.append(0 if whole[-1] else sum(shared) / max(1, len(words)))
    return {"names the file": whole, "partly names the file": np.divide(partly, max(1, sum(partly)))}


def _starts_in(word: str, text: str) -> bool:
    return len(word) >= _SHORTEST_PART and word[:_SHORTEST_PART] in text
