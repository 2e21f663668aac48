"""The links of an account, on a server with sign-in."""

from urllib.parse import urljoin

import streamlit as st

from core.errors import SpecError
from core.hosting.access import addresses_in
from core.share.store import Entry, Store, day
from core.words import count, listing
from ui import door, layout, text

_AT_ONCE = 20


def audience(key: str, viewers: tuple[str, ...] | None = None) -> tuple[str, ...] | None:
    """Draws the choice of who may open a link. Returns their addresses, or `None` for all who may come in."""
    if not st.toggle("Only for named colleagues", viewers is not None, key=f"limited {key}"):
        return None
    typed = st.text_input("Their email addresses", ", ".join(viewers or ()), 4_000, key=f"viewers {key}")
    named, listed = addresses_in(typed), door.guests()
    if strangers := [address for address in named if listed and address not in listed]:
        raise SpecError(f"{listing(strangers)} cannot sign in here; check the spelling, or ask the host.")
    return named


def show() -> None:
    if not (account := door.account()):
        text.lead("This server has no sign-in. Share lists the links that this browser has made.")
        return
    entries = Store().owned_by(account)
    text.lead(f"You have {count(len(entries), 'live link')}." if entries else "You have no links yet. Share makes one.")
    door.sign_out_button()
    for cell, entry in layout.grid(entries, _AT_ONCE, border=True, across=2):
        with cell, text.plain_errors():
            _card(entry, account)


def _card(entry: Entry, account: str) -> None:
    owned = entry.owned
    assert owned
    lasts = f"until {day(entry.expires)}" if entry.expires else "until you end it"
    who = "all who can sign in" if owned.viewers is None else listing(["you", *owned.viewers], 8)
    st.markdown(f"**{text.literal(owned.title)}**")
    text.aside(f"Made on {day(entry.made or 0)}. It works {lasts}, for {who}.")
    st.code(url := urljoin(st.context.url or "", owned.address), language=None)
    with st.container(horizontal=True):
        st.link_button("Open", url)
        with st.popover("Who may open it"), text.plain_errors():
            viewers = audience(entry.id, owned.viewers)
            if st.button("Save", f"save {entry.id}", type="primary"):
                (store := Store()).limit(store.own_entry(entry.id, account), viewers)
                st.rerun()
        with st.popover("End it"):
            text.aside("This deletes the link's data, and cannot be undone.")
            if st.button("Delete the data", f"end {entry.id}", type="primary"):
                (store := Store()).end(store.own_entry(entry.id, account), account)
                st.rerun()
