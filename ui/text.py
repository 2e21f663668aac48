"""Putting words on the page. Labels, captions and alerts read Markdown, so users' text passes through here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

import streamlit as st

from core.errors import SlopewiseError, UnansweredError
from core.explain.glossary import GLOSSARY
from ui import state

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Escaping does not stop Streamlit from making links, icons and arrows of these; a word joiner inside them does.
_ACTIVE = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)


def literal(text: str) -> str:
    """Markdown that shows `text` as it is."""
    return _PUNCTUATION.sub(r"\\\g<0>", _ACTIVE.sub("\u2060", " ".join(text.split())))


def lead(sentence: str) -> None:
    """The sentence that answers the page's question."""
    st.markdown("#### " + literal(sentence), anchors=False)


def heading(words: str, help: str | None = None) -> None:
    st.markdown("##### " + literal(words), help=help, anchors=False)


def say(*sentences: str, help: str | None = None) -> None:
    st.markdown(literal(" ".join(sentences)), help=help)


def aside(*sentences: str, help: str | None = None) -> None:
    if sentences:
        st.caption(literal(" ".join(sentences)), help=help)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Shows a `SlopewiseError` as a message in place, and goes on with the rest of the page."""
    try:
        yield
    except SlopewiseError as error:
        (st.info if isinstance(error, UnansweredError) else st.error)(literal(str(error)))


def tip(*terms: str) -> str:
    """A tooltip from the glossary, with a link to each term's lesson."""
    lines = []
    for term in terms:
        entry = GLOSSARY[term]
        query = urlencode(state.parameters(state.link().but(lesson=entry.lesson)), doseq=True)
        lines.append(literal(entry.meaning) + (f" [Lesson](./learn?{query})" if entry.lesson else ""))
    return "\n\n".join(lines)
