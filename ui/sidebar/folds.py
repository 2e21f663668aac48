"""The sidebar's folded groups of settings. Each says what in it differs from the default."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from core.spec import fields
from core.spec.setting import to_pairs
from core.spec.settings import SPEC_SETTINGS
from core.words import listing
from ui import state, text


@contextmanager
def fold(title: str, wording: Mapping[str, str]) -> Iterator[None]:
    """`wording` has words for each of its settings, by key. Their `{}` stand for the parts of a link's value."""
    with st.container(gap="xxsmall"):
        with st.expander(title):
            yield
        pairs = to_pairs(SPEC_SETTINGS, state.link().spec)
        if changed := [wording[key].format(*fields.split(value)) for key, value in pairs if key in wording]:
            text.aside(f"In use: {listing(dict.fromkeys(changed), 4)}.")
