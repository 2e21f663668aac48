"""Shared tables, opened for a visitor and deleted for their owner."""

import threading
import time
from contextlib import suppress
from functools import cache as once

import streamlit as st

from core.data.read import Dataset
from core.errors import SlopewiseError, StoreError
from core.share.store import ForbiddenError, GoneError, Store, configured_location, record
from core.words import count
from ui import cache, door, internals, text

_TIDY_SECONDS = 3_600


def open_stored(entry_id: str, account: str | None) -> Dataset:
    """Visitors share one copy of the table, but each run first asks the store whether the entry still stands."""
    store = Store()
    try:
        entry = store.live_entry(entry_id)
        entry.require_viewer(account)
        if internals.has_page() and entry.id not in (opened := st.session_state.setdefault("opened", set())):
            opened.add(entry.id)
            record("opened", entry, account)
        return cache.cached(("shared", entry.sha256), lambda: store.load(entry))
    except (GoneError, ForbiddenError):
        raise
    except SlopewiseError:
        # Without a table there is no Share button, and the owner must still be able to delete it.
        with st.expander("Delete this link's data"):
            deletion(entry_id)
        raise


def deletion(entry_id: str) -> None:
    with suppress(StoreError):
        if owner := Store().entry(entry_id).owner:
            text.say(f"This link belongs to {owner}, who can end it under My links.")
            return
    with st.form(f"delete {entry_id}", border=False):
        secret = st.text_input("Delete secret", type="password", autocomplete="off")
        text.aside(
            "Its owner got this with the link. Deleting ends this link, whatever settings it is opened with, and "
            "cannot be undone. Other links created from the same file have data and secrets of their own."
        )
        asked = st.form_submit_button("Delete the data")
    if asked:
        delete((entry_id, secret))


def delete(*entries: tuple[str, str]) -> None:
    """Deletes the data of each (id, secret). If one fails, it says so, and the others are still deleted."""
    store, done = Store(), 0
    for entry_id, secret in entries:
        with text.plain_errors():
            store.delete(entry_id, secret, door.account())
            done += 1
    if done == len(entries):
        st.toast(f"The data of {count(done, 'link')} is deleted.")
        st.rerun()


@once
def keep_tidy() -> None:
    """Expired tables go within the hour, even if nobody opens their links or shares again."""

    def tidy() -> None:
        while True:
            with suppress(StoreError):
                Store(location).tidy()
            time.sleep(_TIDY_SECONDS)

    location = configured_location()
    threading.Thread(target=tidy, name="tidy the store", daemon=True).start()
