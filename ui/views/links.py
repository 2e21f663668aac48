"""The Share dialog's links."""

from dataclasses import dataclass

import streamlit as st

from core.analysis import Analysis
from core.data.read import Dataset
from core.errors import StoreError
from core.share import address
from core.share.contents import needed_columns, remarks_on, shared_link
from core.share.store import Entry, GoneError, Store, day
from core.spec.link import Link, Origin
from core.words import count
from ui import cache, state, stored, text

_LIFETIMES = {"Until deleted": None, "1 day": 1, "7 days": 7, "30 days": 30, "1 year": 365}


@dataclass(frozen=True)
class Share:
    """Kept for this tab, so that closing the dialog loses no secret and the same data is stored once."""

    choice: tuple[object, ...]
    entry: Entry
    secret: str
    url: str


def show(dataset: Dataset, analysis: Analysis | None) -> None:
    link = state.link()
    link.query()  # refuses settings that are too long
    if link.source.origin is Origin.UPLOAD:
        with text.plain_errors():
            _with_data(dataset, analysis, link)
        with st.expander("A link with the settings only"):
            text.aside(
                "It stores nothing, and asks whoever opens it for the file. It does show column names, filters "
                "and what-if values."
            )
            _copyable(_url(link))
    else:
        held = "The sample comes with the app" if link.source.origin is Origin.SAMPLE else "The data is shared already"
        text.say(f"This link opens the same page with the same settings. {held}, so nothing new is stored.")
        if analysis is None:
            st.warning("These settings cannot be fitted, so the link opens on the same message.")
        _copyable(_url(link))
    if address.is_local(st.context.url or ""):
        text.aside("This app runs on your own computer, so its links open only here. The report can go to anyone.")


def _url(link: Link) -> str:
    return address.public(st.context.url or "") + link.query()


def _copyable(words: str) -> None:
    st.code(words, language=None, wrap_lines=True, height="content" if len(words) < 400 else 140)


def _with_data(dataset: Dataset, analysis: Analysis | None, link: Link) -> None:
    if analysis is None:
        st.warning("These settings cannot be fitted, so there is no analysis to share yet. The page says why.")
        return
    store, table = Store(), dataset.table
    if address.disk_is_wiped(st.context.url or "") and not store.files.in_bucket:
        st.warning(
            "This server's disk can be wiped at any time, so a link to your data would die. Download the report "
            "instead, or ask the host to set up a bucket."
        )
        return
    with st.spinner("Finding the columns in use"):
        names = cache.result(needed_columns, analysis, link.pin)
    if len(names) < len(table.names) and st.toggle("Store the whole table, so that others can try other features"):
        names = table.names
    doubts = remarks_on(names, dataset.doubts)
    some = f"{len(names):,} of {len(table.names):,}" if len(names) < len(table.names) else f"all {len(names):,}"
    text.say(f"A link stores all {count(len(table), 'row')} of {some} columns:")
    with st.container(border=True, height="content" if len(names) <= 30 else 160):
        st.text(", ".join(names))
    if doubts:
        text.aside("It also stores what was doubtful in reading them:", *(doubt.text for doubt in doubts))
    text.say("Anyone with the link can see and download them, including rows that are filtered or left out.")

    # In hand before storing: any use of the session can end the run for a newer click, and would lose the secret.
    shares: list[Share] = st.session_state.setdefault("shares", [])
    shares[:] = [made for made in shares if _stands(made, store)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        days = _LIFETIMES[st.selectbox("Keep the data", _LIFETIMES, width=180)]
        choice = (table.digest, tuple(names), days)
        share = next((made for made in shares if made.choice == choice), None)
        place = st.empty()
        create = not share and place.button("Create link", type="primary")
    if create:
        shared_link(link, "0" * 32, names).query()  # an id is longer than an upload's name, and may not fit
        with st.spinner("Storing"):
            entry, secret = store.put(table, names, doubts, days)
            share = Share(choice, entry, secret, _url(shared_link(link, entry.id, names)))
            shares.append(share)
        place.empty()
    if share:
        _receipt(share, _url(shared_link(link, share.entry.id, names)))
    for earlier in shares:
        if earlier is not share:
            with st.expander("A link that you made earlier"):
                _receipt(earlier, earlier.url)


def _stands(share: Share, store: Store) -> bool:
    try:
        store.entry(share.entry.id)
    except GoneError:
        return False
    except StoreError:
        pass  # the store may be down, and the owner still needs the secret
    return True


def _receipt(share: Share, url: str) -> None:
    lasts = f"until {day(share.entry.expires)} (UTC)" if share.entry.expires else "until you delete its data"
    text.say(f"Send this link. It works {lasts}.")
    _copyable(url)
    text.say("Keep this secret for yourself: it is shown only in this tab. To delete, open the link, then Share.")
    _copyable(share.secret)
    with st.popover("Delete now", type="tertiary"):
        text.aside("Deleting ends every link to this data, and cannot be undone.")
        if st.button("Delete the data", key=f"delete {share.entry.id}"):
            stored.delete(share.entry.id, share.secret)
