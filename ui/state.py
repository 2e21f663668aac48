"""The visitor's Link, kept in step with the address bar."""

from collections.abc import Iterable

import streamlit as st

from core.errors import LimitError
from core.spec.link import Link, from_pairs
from core.spec.setting import Pair
from core.spec.spec import Spec
from ui import internals


def _grouped(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, text in pairs:
        groups.setdefault(name, []).append(text)
    return groups


def read_address(home: Link) -> None:
    """Follow the address if it is not the one last seen: a first visit, or Back. A bare one means `home`."""
    pairs = [(name, text) for name in st.query_params for text in st.query_params.get_all(name)]
    if st.session_state.get("address") != _grouped(pairs):
        st.session_state.address = _grouped(pairs)
        if pairs == [_TOO_LONG] and "link" in st.session_state:
            return
        given, problems = from_pairs(pairs) if pairs else (home, [])
        tell(*problems)
        amend(given)


def link() -> Link:
    return st.session_state.link


def stop_if_abandoned() -> None:
    """Ends this run if its visitor has moved on: Streamlit checks for that at any use of the session."""
    if internals.has_page():
        st.session_state.get("link")


def amend(new: Link) -> None:
    """Complete or mend the link without touching the address, which would trap the Back button."""
    st.session_state.link, notes = new.reconciled()
    tell(*notes)


def change(new: Link) -> None:
    """The user's own change: one entry in the browser's history."""
    amend(new)
    if (wanted := parameters(link())) != st.session_state.get("address"):
        st.session_state.address = wanted
        st.query_params.from_dict(wanted)


def change_spec(spec: Spec) -> None:
    change(link().but(spec=spec))


_TOO_LONG = ("settings", "too-long")


def parameters(of: Link) -> dict[str, list[str]]:
    """For the address and for page links. Settings too long for one live on in this tab alone."""
    return _grouped([_TOO_LONG] if too_long(of) else of.pairs())


def too_long(of: Link) -> str | None:
    try:
        of.query()
    except LimitError as error:
        return str(error)
    return None


def tell(*messages: str) -> None:
    """Leave messages for the top of the page."""
    st.session_state.messages = [*st.session_state.get("messages", []), *messages]


def take_messages() -> list[str]:
    return list(dict.fromkeys(st.session_state.pop("messages", [])))
