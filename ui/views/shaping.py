"""The steps that shape the table: their list on the Data page, and a form for each kind."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from core.data.read import Dataset
from core.data.table import Table
from core.shape.dates import find_parts
from core.shape.proposal import JoinPreview, are_alike, preview_join
from core.shape.run import in_runs
from core.shape.unpivot import period_columns
from core.spec.link import Link, Origin, Source
from core.spec.reading import Kind, Reading
from core.spec.spec import Combine, PeriodName
from core.spec.steps import DateFrom, Join, OneRowEach, OtherFile, ShapingStep, Stack, Unpivot, other_files
from core.words import listing
from ui import browser, cache, controls, state, switching, text, workspace
from ui.upload import Upload, uploader

_MOST_ROWS = 0.5  # the share that must find a partner, for a join to be offered unasked


def add(*steps: ShapingStep) -> None:
    """A callback. If the steps cannot be carried out, the page says why, and nothing changes."""
    controls.edit_link(lambda link, new: switching.reshape(link, (*link.steps, *new)), steps)


def listed(dataset: Dataset | None) -> None:
    """Lists the steps, each with a way to remove it. There is no `dataset` if they cannot be carried out."""
    runs = in_runs(state.link().steps)
    for place, run in enumerate(runs):
        with st.container(horizontal=True, vertical_alignment="center"):
            said = dataset.steps[place] if dataset else f"A step of the kind “{run[0].key}”."
            st.markdown(f"**{place + 1}.** {text.literal(said)}", width="content")
            rest = tuple(step for other in runs if other is not run for step in other)
            edit = switching.reshape if dataset else lambda link, steps: link.but(steps=steps)
            st.button("Remove", f"remove step {place}", type="tertiary", on_click=controls.edit_link, args=(edit, rest))


def forms(dataset: Dataset) -> None:
    origin = state.link().source.origin
    if origin is Origin.SHARED:
        return
    kinds: dict[str, Callable[[Dataset], None]] = {
        "Add columns from another file": _join,
        "Add rows from other files": _stack,
        "Turn columns into rows": _unpivot,
        "Make a date from its parts": _date,
        "One row for each…": _each,
    }
    offered = list(kinds)[2 if origin is Origin.SAMPLE else 0 :]
    with st.expander("Join, stack or reshape", key="shaping"):
        if kind := st.pills("What do you need?", offered, key="kind of step", label_visibility="collapsed"):
            with text.plain_errors():
                kinds[kind](dataset)


def other_tables(dataset: Dataset) -> dict[OtherFile, str]:
    """Returns the names of this browser's tables that the link does not use yet."""
    link = state.link()
    used = {link.source.name, *other_files(link.steps)}
    found = {OtherFile(s.name): each.name for s, each in reversed(workspace.uploads().items()) if s.name not in used}
    found |= {OtherFile(sheet=sheet): f"the sheet {sheet}" for sheet in dataset.other_sheets}
    taken = {step.file for step in link.steps if isinstance(step, Join | Stack)}
    # Streamlit tells options apart by what they show.
    return {
        file: name + "\u2060" * [*found.values()][:k].count(name)
        for k, (file, name) in enumerate(found.items())
        if file not in taken
    }


def open_other(file: OtherFile) -> Dataset:
    upload = workspace.uploads()[Source.upload(file.fingerprint) if file.fingerprint else state.link().source]
    return upload.open(Reading(sheet=file.sheet or None))


def preview_of(table: Table, file: OtherFile, name: str, key: tuple[tuple[str, str], ...] = ()) -> JoinPreview | None:
    other = open_other(file).table
    return cache.cached(
        cache.key_of(table, preview_join, other.digest, name, key), partial(preview_join, table, other, name, key)
    )


def _join_buttons(file: OtherFile, name: str, found: JoinPreview) -> None:
    """Says what a join would do, and offers it."""
    step = Join(file, found.key)
    text.say(*found.sentences)
    if not found.paired:
        return
    if not found.repeated:
        st.button("Add its columns", type="primary", on_click=add, args=(step,))
        return
    text.say(f"But {name} has several rows for {found.repeated}, and no row may be doubled.")
    with st.container(horizontal=True):
        for label, how in (("Add their averages", Combine.MEAN), ("Add their sums", Combine.SUM)):
            st.button(label, on_click=add, args=(replace(step, repeats=how),))


def _keep(*uploads: Upload) -> None:
    def kept(link: Link, _: None) -> Link:
        for upload in uploads:
            upload.open(Reading())  # one that cannot be read is not kept
        workspace.keep(link, *uploads)
        return link

    controls.edit_link(kept, None)


def _join(dataset: Dataset) -> None:
    uploader("The other file", "file to join", _keep)
    if not (tables := other_tables(dataset)):
        return
    file = st.selectbox("Add the columns of", tables, format_func=tables.__getitem__, width=380)
    if file.fingerprint and (whole := open_other(file)).sheet:
        file = replace(file, sheet=st.selectbox("Its sheet", whole.sheets, whole.sheets.index(whole.sheet), width=380))
    name, table = tables.get(file) or tables[replace(file, sheet="")], dataset.table
    proposed = preview_of(table, file, name)
    usual = list(zip(*proposed.key, strict=True)) if proposed else [(), ()]
    with st.container(horizontal=True):
        ours = st.multiselect("Match rows by", table.names, usual[0])
        theirs = st.multiselect("In the other table, that is", open_other(file).table.names, usual[1])
    if not ours or len(ours) != len(theirs):
        text.aside("Choose the columns that say which rows belong together, as many on each side.")
    elif found := preview_of(table, file, name, tuple(zip(ours, theirs, strict=True))):
        _join_buttons(file, name, found)


def _stack(dataset: Dataset) -> None:
    uploader("The other files", "files to stack", _keep, several=True)
    if tables := other_tables(dataset):
        alike = [file for file in tables if are_alike(dataset.table, open_other(file).table)]
        chosen = st.multiselect("Add the rows of", tables, alike, format_func=tables.__getitem__)
        st.button("Add their rows", type="primary", disabled=not chosen, on_click=add, args=tuple(map(Stack, chosen)))


def _unpivot(dataset: Dataset) -> None:
    names, periods = dataset.table.names, cache.result(period_columns, dataset.table)
    ends = [names.index(periods[0]), names.index(periods[-1])] if periods else [None, None]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first, last = (st.selectbox(label, names, end) for label, end in zip(("From", "To"), ends, strict=True))
        step = Unpivot() if periods and (first, last) == (periods[0], periods[-1]) else Unpivot(first or "", last or "")
        st.button("Turn them into rows", type="primary", disabled=not (first and last), on_click=add, args=(step,))
    text.aside("For columns that hold the same thing, such as one for each month, or before and after.")


def _date(dataset: Dataset) -> None:
    names, found = dataset.table.names, cache.result(find_parts, dataset.table)
    usual = [*map(names.index, found.columns if found else ()), None, None, None]
    labels = ("Year", "Month, quarter or week", "Day of the month, if any")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        year, part, day = (st.selectbox(label, names, at) for label, at in zip(labels, usual, strict=False))
        if year and part:
            st.button(
                "Make the date", type="primary", on_click=add, args=(DateFrom((year, part, *filter(None, [day]))),)
            )


def _each(dataset: Dataset) -> None:
    table, period = dataset.table, None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = st.multiselect("One row for each", table.names)
        if any(table[name].kind is Kind.DATE for name in by):
            period = st.selectbox("By", list(PeriodName), list(PeriodName).index(PeriodName.MONTH), width=130)
        how = st.selectbox(
            "With", list(Combine), format_func={Combine.SUM: "sums", Combine.MEAN: "averages"}.__getitem__, width=130
        )
        if by:
            st.button(
                "Make those rows",
                type="primary",
                on_click=add,
                args=(OneRowEach(tuple(by), Combine(how or "sum"), period),),
            )
    text.aside("Columns that do not change within a row's group are kept, and the rows are counted.")


def offers(dataset: Dataset) -> None:
    """Offers the one step that a table plainly calls for, on whatever page it is open."""
    link, declined = state.link(), browser.memory().declined
    if link.source.origin is not Origin.UPLOAD or link.source in declined or not (offer := _offer(dataset, link)):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="offer"), text.plain_errors():
        offer()
        st.button("No, thanks", type="tertiary", on_click=declined.add, args=(link.source,))


def _offer(dataset: Dataset, link: Link) -> Callable[[], None] | None:
    table = dataset.table
    for file, name in other_tables(dataset).items():
        if not file.fingerprint or are_alike(table, other := open_other(file).table):
            continue
        found = preview_of(table, file, name)
        if found and not found.repeated and found.paired >= _MOST_ROWS:
            return partial(_offer_join, file, name, found)
        # The table with many rows for each key is the one to add to.
        back = preview_of(other, OtherFile(link.source.name, dataset.sheet), workspace.file_name(link.source))
        if not link.steps and back and not back.repeated and back.paired >= _MOST_ROWS:
            return partial(_offer_reverse, file, name, back, dataset.sheet)
    if periods := cache.result(period_columns, table):
        return partial(_offer_unpivot, periods)
    return None


def _offer_join(file: OtherFile, name: str, found: JoinPreview) -> None:
    text.say(f"{name} has more on each {listing(own for own, _ in found.key)} of this table.", *found.sentences)
    st.button("Add its columns", "offered join", type="primary", on_click=add, args=(Join(file, found.key),))


def _offer_reverse(file: OtherFile, name: str, found: JoinPreview, sheet: str) -> None:
    def joined(link: Link, _: None) -> Link:
        step, other = (
            Join(OtherFile(link.source.name, sheet), found.key),
            switching.link_for(Source.upload(file.fingerprint)),
        )
        return switching.reshape(other, (*other.steps, step))

    text.say(f"This table has more on each {listing(own for own, _ in found.key)} of {name}.", *found.sentences)
    st.button(
        text.literal(f"Add these columns to {name}"), type="primary", on_click=controls.edit_link, args=(joined, None)
    )


def _offer_unpivot(periods: list[str]) -> None:
    text.say(
        f"This table has a column for each period, from {periods[0]} to {periods[-1]}. A model needs a row for each."
    )
    st.button("Turn them into rows", "offered unpivot", type="primary", on_click=add, args=(Unpivot(),))
