"""The Share dialog's links."""

import time
from datetime import UTC, datetime
from urllib.parse import urlsplit

import streamlit as st

from core.analysis import Result
from core.data.read import Dataset
from core.data.table import Table
from core.errors import StoreError
from core.share import address
from core.share.contents import Contents, least_contents, optional_columns, shared_link
from core.share.store import GoneError, Ownership, Store, day
from core.spec.link import Link, Origin
from core.spec.spec import Spec
from core.words import count, listing, quoted
from ui import browser, door, state, stored, text, workspace
from ui.browser import Share
from ui.views import findings, my_links

_MOST_BOXES = 100
_LIFETIMES = {"Until deleted": None, "1 day": 1, "7 days": 7, "30 days": 30, "1 year": 365}


def show(dataset: Dataset, analysis: Result | None) -> None:
    link = state.link()
    link.query()  # refuses settings that are too long
    if link.source.origin is Origin.UPLOAD:
        with text.plain_errors():
            _with_data(dataset, analysis, link)
        if not door.account():
            with text.plain_errors():
                _live_links(link)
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


def _with_data(dataset: Dataset, analysis: Result | None, link: Link) -> None:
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
    contents = _chosen_contents(dataset, analysis, link)
    # In hand before storing: any use of the session can end the run for a newer click, and would lose the secret.
    shares = browser.memory().shares
    account = door.account()
    viewers = my_links.audience("new") if account else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        days = _LIFETIMES[st.selectbox("Keep the data", _LIFETIMES, width=180)]
        choice = (table.digest, contents, days, viewers)
        earlier = _live_shares(link, store)
        share = next((made for made in earlier if made.choice == choice), None)
        place = st.empty()
        create = not share and place.button("Create link", type="primary")
    if create:
        shared_link(link, "0" * 32, table, contents).query()  # an id is longer than an upload's name, and may not fit
        page = urlsplit(address.public(st.context.url or "")).path
        title = link.title or f"{link.spec.target} in {workspace.file_name(link.source)}"

        def owned(entry_id: str) -> Ownership:
            return Ownership(account or "", title, page + shared_link(link, entry_id, table, contents).query(), viewers)

        with st.spinner("Storing"):
            entry, secret = store.put(table, contents, dataset.doubts, days, owned if account else None)
            url, rows = _url(shared_link(link, entry.id, table, contents)), int(contents.kept_rows(table).sum())
            share = Share(link.source, choice, entry, secret, url, rows, time.time())
            shares.append(share)
        place.empty()
    if share:
        _receipt(share, _url(shared_link(link, share.entry.id, table, contents)))
    if viewers is not None and any(made.choice[3] is None for made in earlier):
        st.warning(
            "Your earlier link to this file is still open to all who can sign in. End or limit it under My links."
        )


def _chosen_contents(dataset: Dataset, analysis: Result, link: Link) -> Contents:
    """Draws what a link would store. All that the model on screen does not use is a box, and is off."""
    table, summary = dataset.table, st.container()
    least = contents = least_contents(table, link.spec)
    unused = len(table) - int(least.kept_rows(table).sum())
    optional = optional_columns(table, findings.of(analysis), least, vars(link.explored).values())
    pin = link.pin if link.pin and not least.covers(table, link.pin) else None
    if optional or unused or link.spec.left_out:
        with st.container(border=True, gap="xxsmall", height="content" if len(optional) <= 6 else 220):
            text.aside("Not stored, unless you tick them:")
            if pin and st.checkbox(text.literal(_pin_label(table, least, pin))):
                contents = least_contents(table, link.spec, pin)
            if (unused or link.spec.left_out) and st.checkbox(_rows_label(unused)):
                contents = Contents(contents.names)
            whole = len(optional) > 1 and st.checkbox("Every other column")
            ticked = {*contents.names, *(optional if whole else _ticked(optional, link))}
        contents = Contents(tuple(name for name in table.names if name in ticked), contents.specs)
    with summary:
        kept = int(contents.kept_rows(table).sum())
        text.say(
            f"A link stores {_share_of(kept, len(table))} rows, of {_share_of(len(contents.names), len(table.names))} "
            f"columns: {listing(contents.names, 30)}. Whoever can open the link can see and download them."
        )
        if pin and not contents.covers(table, pin):
            text.aside("The pinned model uses more than that, so the link has no pin.")
        if doubts := contents.remarks(table, dataset.doubts):
            text.aside("It also stores what was doubtful in reading them:", *(doubt.text for doubt in doubts))
    return contents if unused or link.spec.left_out else Contents(contents.names)


def _rows_label(unused: int) -> str:
    rows = f"The {count(unused, 'row')} that the model does not use" if unused else "The values that you left out"
    return f"{rows}, so that others can change the filters, fill gaps or put rows back"


def _pin_label(table: Table, least: Contents, pin: Spec) -> str:
    both = least_contents(table, *least.specs, pin)
    more = []
    if names := [quoted(name) for name in both.names if name not in least.names]:
        more.append(f"the {'columns' if names[1:] else 'column'} {listing(names, 30)}")
    if rows := int(both.kept_rows(table).sum() - least.kept_rows(table).sum()):
        more.append(f"{count(rows, 'more row')}, which this model does not use")
    return f"The pinned model, with {', and '.join(more)}"


def _ticked(optional: dict[str, str], link: Link) -> list[str]:
    boxes, rest = list(optional)[:_MOST_BOXES], list(optional)[_MOST_BOXES:]
    labels = {name: f"**{text.literal(name)}** · {text.literal(optional[name])}" for name in boxes}
    ticked = [name for name in boxes if st.checkbox(labels[name], key=f"store {link.source.name} {name}")]
    return ticked + (st.multiselect(f"Any of the other {len(rest):,} columns", rest) if rest else [])


def _share_of(part: int, whole: int) -> str:
    return f"{part:,} of the {whole:,}" if part < whole else f"all {whole:,}"


def _live_shares(link: Link, store: Store) -> list[Share]:
    """Returns this browser's links to the file, and forgets those that have ended."""
    shares = browser.memory().shares
    for share in [share for share in shares if share.source == link.source]:
        try:
            if store.entry(share.entry.id) != share.entry:  # it has other viewers by now
                shares.remove(share)
        except GoneError:
            shares.remove(share)
        except StoreError:
            pass  # the store may be down, and the owner still needs the secret
    return [share for share in shares if share.source == link.source]


def _receipt(share: Share, url: str) -> None:
    lasts = f"until {day(share.entry.expires)} (UTC)" if share.entry.expires else "until you delete its data"
    text.say(f"Send this link. It works {lasts}.")
    _copyable(url)
    if share.entry.owner:
        text.aside("It belongs to your account. Under My links you can end it, or change who may open it.")
        return
    text.say("Keep this secret for yourself: this browser remembers it for a day at most after you leave.")
    text.aside("With it you can delete the data at any time: open the link, then Share.")
    _copyable(share.secret)


def _live_links(link: Link) -> None:
    """Lists every link that this browser has made to the file, each with a way to end it."""
    if not (shares := _live_shares(link, Store())):
        return
    text.heading(f"{count(len(shares), 'live link')} to this file")
    for place, share in enumerate(shares, 1):
        made = f"{day(share.made)} at {datetime.fromtimestamp(share.made, UTC):%H:%M} UTC"
        lasts = f"until {day(share.entry.expires)}" if share.entry.expires else "until deleted"
        holds = f"{count(share.rows, 'row')} of {listing(share.choice[1].names)}"
        with st.expander(text.literal(f"Link {place}, made on {made}: {holds}, {lasts}")):
            _copyable(share.url)
            _copyable(share.secret)
            text.aside(
                "Deleting ends this link and cannot be undone." + (" The other links go on." if len(shares) > 1 else "")
            )
            if st.button("Delete the data", key=f"delete {share.entry.id}"):
                stored.delete((share.entry.id, share.secret))
    text.aside("Links that were made in another browser, or that this one has forgotten, are not listed here.")
    if len(shares) > 1:
        with st.popover(f"End all {len(shares)} links"):
            if st.button("Delete the data of all of them"):
                stored.delete(*((share.entry.id, share.secret) for share in shares))
