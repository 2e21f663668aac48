"""Sign-in. Every page comes through here before it shows or computes anything."""

import logging
import os
from functools import cache as once
from typing import NoReturn

import streamlit as st

from core.hosting.access import GuestList, SetupError, TurnedAwayError, guest_list
from ui import internals, text

_LOG = logging.getLogger("slopewise")
# The provider sends everyone back to the bare address, so the tab itself remembers the link that was opened.
_REMEMBER = "if (location.search || location.pathname.endsWith('/links')) sessionStorage.opened = location.href"
_RETURN = """{
  const opened = sessionStorage.opened;
  delete sessionStorage.opened;
  if (opened && !location.search && opened !== location.href) location.replace(opened);
}"""


def guests() -> GuestList | None:
    """Returns `None` where sign-in is off."""
    try:
        secrets = internals.secrets()
    except (OSError, ValueError) as error:
        raise SetupError(f"The secrets cannot be read: {error}") from error
    return guest_list(secrets, bool(os.environ.get("SLOPEWISE_REQUIRE_SIGN_IN")))


def account() -> str | None:
    """Returns the visitor's address, or `None` where sign-in is off."""
    return st.session_state.get("account")


def admit() -> None:
    """Ends the run here, unless the visitor may come in."""
    try:
        listed = guests()
    except SetupError as error:
        _log_once(str(error))
        _shut("Sign-in is not set up properly, so nobody can come in. The server's log tells its host why.")
    if listed is not None:
        _admit_from(listed)
    internals.allow_uploads(True)


def _admit_from(listed: GuestList) -> None:
    if not st.user.get("is_logged_in"):
        _shut("Sign in to open this dashboard.", "Sign in")
    try:
        address = listed.admit(st.user)
    except TurnedAwayError as error:
        _LOG.warning("Turned away: %a", str(error))
        _shut(str(error), "Use another account")
    if account() not in (None, address):  # nothing of another account's may stay in this tab
        st.session_state.clear()
    st.session_state.account = address
    _script(_RETURN)


@once
def _log_once(reason: str) -> None:
    _LOG.error("Nobody can sign in. %s", reason)


def _script(code: str) -> None:
    st.html(f"<script>{code}</script>", unsafe_allow_javascript=True)


def _shut(reason: str, button: str = "") -> NoReturn:
    internals.allow_uploads(False)
    _script(_REMEMBER)
    with st.container(width=520):
        st.title("Slopewise", anchor=False)
        text.say(reason)
        if button:
            st.button(button, type="primary", on_click=st.logout if st.user.get("is_logged_in") else st.login)
    st.stop()


def sign_out_button() -> None:
    if address := account():
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption(text.literal(address), width="content")
            st.button(":primary[Sign out]", type="tertiary", on_click=st.logout)
