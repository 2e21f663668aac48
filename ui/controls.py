"""Widgets bound to the link: each shows the link's value, and a change makes a new link."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.errors import SlopewiseError
from core.spec.link import Link
from core.spec.spec import Spec
from ui import admission, state


def edit_link(edit: Callable[[Link, Any], Link], value: Any) -> None:
    """A callback that changes the link, or leaves a message on why it cannot."""
    try:
        with admission.turn():
            state.change(edit(state.link(), value))
    except SlopewiseError as error:
        state.tell(str(error))


def edit_spec(edit: Callable[[Spec, Any], Spec], value: Any) -> None:
    edit_link(lambda link, new: link.but(spec=edit(link.spec, new)), value)


def on_link(
    widget: Callable[..., Any], label: str, key: str, value: Any, edit: Callable[[Link, Any], Link], /, **options: Any
) -> None:
    """`edit` must refer to no table or analysis; see `ui/current.py`."""

    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: edit_link(edit, st.session_state[key]), **options)


def on_spec(
    widget: Callable[..., Any], label: str, key: str, value: Any, edit: Callable[[Spec, Any], Spec], /, **options: Any
) -> None:
    on_link(widget, label, key, value, lambda link, new: link.but(spec=edit(link.spec, new)), **options)


def on_field(widget: Callable[..., Any], label: str, field: str, **options: Any) -> None:
    """For a widget whose value is one field of the Spec."""
    value = getattr(state.link().spec, field)
    on_spec(widget, label, field, value, lambda spec, new: spec.but(**{field: new}), **options)


def including(options: list[str], *chosen: str | None) -> list[str]:
    """A link may hold a choice that would not be offered; it must still show, so that it can be undone."""
    return list(dict.fromkeys([*options, *filter(None, chosen)]))
