"""Putting together the pieces of one column that come from different parts."""

import numpy as np
import pandas as pd


def plain(values: pd.Series) -> pd.Series:
    """Returns a category as text: each part has levels of its own, so only the words can be matched."""
    return values.astype("str") if values.dtype == "category" else values


def concatenated(pieces: list[pd.Series]) -> pd.Series:
    if len({piece.dtype for piece in pieces}) > 1:  # a piece with only gaps has no type of its own
        kinds = {piece.dtype for piece in pieces if piece.notna().any()} or {np.dtype(float)}
        pieces = [piece.astype("str" if len(kinds) > 1 else next(iter(kinds))) for piece in pieces]
    return pd.concat(pieces, ignore_index=True)


def joined(pieces: list[pd.Series], like: pd.Series, spellings: dict[str, str] | None = None) -> pd.Series:
    """Returns pieces of one column as a whole, which is a category if `like` is."""
    whole = concatenated(pieces)
    whole = whole.replace(spellings) if spellings else whole
    if like.dtype != "category":
        return whole
    levels = dict.fromkeys([*(like.cat.categories if like.cat.ordered else ()), *sorted(whole.dropna().unique())])
    return whole.astype(pd.CategoricalDtype(pd.Index(list(levels), dtype="str"), like.cat.ordered))
