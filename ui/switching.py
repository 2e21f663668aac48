"""The settings that a new, reshaped or reread table starts with."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from core.design.validate import can_be_target
from core.errors import SlopewiseError, StoreError
from core.resolve import Wishes, resolve, revised
from core.shape.proposal import are_alike
from core.share.store import Store
from core.spec.link import Link, Origin, Source
from core.spec.reading import READING_SETTINGS, Kind, Reading
from core.spec.setting import to_pairs
from core.spec.settings import COMPUTED, FIT, MODEL, QUESTION, ROWS, SPLIT, TERMS
from core.spec.spec import Spec
from core.spec.steps import OtherFile, ShapingStep, Stack, other_files, with_files
from core.words import listing, quoted
from ui import browser, cache, state
from ui.upload import Upload
from ui.workspace import file_name, home, keep, open_link, uploads

_LAPSED = "Filters, left-out rows, reference levels and changes to the reading stay with the earlier table."


def receive(*arrived: Upload) -> None:
    """Switches to new files. If one cannot be read, none is kept, and everything stays as it was."""
    link, new = (
        state.link(),
        sorted({each.source: each for each in arrived}.values(), key=lambda each: _natural(each.name)),
    )
    if lacking := [each for each in other_files(link.steps) if Source.upload(each) not in uploads()]:
        wanted, new = (
            [each for each in new if each.source.name in lacking],
            [each for each in new if each.source.name not in lacking],
        )
        if _has_table(link) and not wanted:  # such as next month's edition of the file that is joined
            link = link.but(
                steps=with_files(link.steps, dict(zip(lacking, (each.source.name for each in new), strict=False)))
            )
            new = []
    if new and link.source.origin is not Origin.SAMPLE and not _has_table(link):
        link = _for_awaited_file(next((each for each in new if each.source == link.source), new[0]), link, arrived)
    elif len(new) == 1:
        link = _remembered(new[0].source) or _starting_link(new[0], Reading(), link, arrived)
    elif new:
        link = _for_several(new, link)
    keep(link, *arrived)
    state.change(link)


def _natural(name: str) -> list[tuple[int, str]]:
    """Puts 'week 2' before 'week 10'."""
    return [(int(digits or 0), letters) for digits, letters in re.findall(r"(\d{0,18})(\D*)", name.casefold())]


def _for_several(new: list[Upload], before: Link) -> Link:
    """The longest is the table, and those like it are stacked. The page then offers to join any other."""
    tables = {each: each.open(Reading()).table for each in new}
    longest = max(tables.values(), key=len)
    first, *alike = (each for each in new if are_alike(longest, tables[each]))
    steps = tuple(Stack(OtherFile(each.source.name)) for each in alike)
    return _starting_link(first, Reading(), before.but(steps=steps), new, steps)


def remove(source: Source) -> None:
    """Forgets an upload, and leaves it if it is on show."""
    memory = browser.memory()
    memory.uploads = [upload for upload in memory.uploads if upload.source != source]
    memory.settings = {key: link for key, link in memory.settings.items() if key[0] != source}
    if memory.new_rows and memory.new_rows.source == source:
        memory.new_rows = None
    st.session_state.pop("in use", None)
    if state.link().source == source:
        state.change(link_for(home().source))


def link_for(source: Source) -> Link:
    """Returns a table with the settings that it last had in this browser."""
    return _remembered(source) or Link(source)


def link_for_sheet(link: Link, sheet: str | None) -> Link:
    """Returns another sheet of the same workbook, with its own settings."""
    if link.source not in uploads():
        return link.but(reading=Reading(sheet=sheet))
    upload = uploads()[link.source]
    remembered = browser.memory().settings.get((link.source, sheet or upload.open(Reading()).detected.sheet))
    return remembered or _starting_link(upload, Reading(sheet=sheet), link.but(steps=()))


def _remembered(source: Source) -> Link | None:
    return next((link for link in reversed([*browser.memory().settings.values()]) if link.source == source), None)


def _has_table(link: Link) -> bool:
    try:
        return link.source in uploads() or bool(
            link.source.origin is Origin.SHARED and Store().live_entry(link.source.name)
        )
    except StoreError:
        return False


def _for_awaited_file(upload: Upload, link: Link, arrived: Sequence[Upload]) -> Link:
    """The link has settings but no table, and asked for the file. So the file gets all the settings, if it can."""
    if upload.source == link.source:
        return link
    tried = (link.but(source=upload.source, reading=reading) for reading in (link.reading, Reading()))
    if not (suited := _first_that_suits(tried, arrived)):
        return _starting_link(upload, Reading(), link, arrived)
    link, notes = link.but(reading=suited.reading).with_file(upload.fingerprint)
    state.tell(*([carried_over(link)] if link.spec.features else []), *notes)
    return link


def _starting_link(
    upload: Upload, reading: Reading, before: Link, arrived: Sequence[Upload] = (), steps: tuple[ShapingStep, ...] = ()
) -> Link:
    """A table keeps the steps and the model of the user's earlier one if it has their columns, and nothing else of it.

    `steps` are those that it has in any case.
    """
    spec, own = model_alone(before.spec), before.source.origin is not Origin.SAMPLE and before.spec.is_complete
    layout = replace(reading, header_row=before.reading.header_row, separator=before.reading.separator)
    carried = (*steps, *(step for step in before.steps if not isinstance(step, Stack)))
    tried = (Link(upload.source, each, spec, steps=some) for some in (carried, steps) for each in (reading, layout))
    if own and (link := _first_that_suits(tried, arrived)):
        lapsed = spec != before.spec or replace(before.reading, sheet=link.reading.sheet) != link.reading
        state.tell(f"{carried_over(link)} {_LAPSED}" if lapsed else carried_over(link))
        return link
    table = open_link(link := Link(upload.source, reading, steps=steps), arrived).table
    if own:
        lacking = listing(quoted(name) for name in spec.file_columns if name not in table)
        state.tell(f"This table lacks {lacking}, so it starts with a model of its own. Back restores the settings.")
    return link.but(spec=cache.result(resolve, table, Wishes(file_name=upload.name)).spec)


def _first_that_suits(links: Iterable[Link], arrived: Sequence[Upload]) -> Link | None:
    """Returns the first whose table can be opened, and has the columns of its model."""
    for link in dict.fromkeys(links):
        with suppress(SlopewiseError):
            if set(link.spec.file_columns) <= set(open_link(link, arrived).table.names):
                return link
    return None


def reshape(link: Link, steps: tuple[ShapingStep, ...]) -> Link:
    """Returns the link with other steps. Raises if they cannot be carried out."""
    new = link.but(steps=steps, spec=link.spec.but(left_out=frozenset()))  # those positions may now be other rows
    open_link(new)
    return _with_first_choices(link, new)


def _with_first_choices(old: Link, new: Link) -> Link:
    """Returns the link to a changed table, in which what was only a first choice is chosen again."""
    with suppress(SlopewiseError):
        before, after = open_link(old).table, open_link(new).table
        unchosen = Wishes(file_name=file_name(old.source))
        if old.spec == cache.result(resolve, before, unchosen).spec:
            return new.but(spec=cache.result(resolve, after, unchosen).spec)
        if new.spec.target in after and can_be_target(after[new.spec.target]):
            return new.but(spec=revised(before, old.spec, new.spec, after))
    return new


def reread(link: Link, reading: Reading) -> Link:
    """Returns the link with another reading of its file. Features that were only a first choice are chosen again."""
    old, spec = link.reading, link.spec
    if reading.sheet != old.sheet:
        return link_for_sheet(link, reading.sheet)
    if (reading.header_row, reading.separator) != (old.header_row, old.separator):
        spec = spec.but(left_out=frozenset())  # those positions would now be other rows
    for name, kind in set(reading.kinds) - set(old.kinds):
        if kind is Kind.TEXT:
            spec = spec.with_target("") if name == spec.target else spec.without_feature(name)
    return _with_first_choices(link, link.but(reading=reading, spec=spec))


def model_alone(spec: Spec) -> Spec:
    """Returns the Spec without the choices that name rows or values, which belong to their own table."""
    features = tuple(replace(feature, reference=None) for feature in spec.features)
    return spec.but(features=features, filters=(), question=spec.question.for_groups(()), left_out=frozenset())


def carried_over(link: Link) -> str:
    """Returns a sentence that lists the settings which a table got from another."""
    spec, pairs = link.spec, to_pairs(READING_SETTINGS, link.reading)
    pairs = [pair for pair in pairs if pair[0] != "sheet"] + to_pairs(
        (*COMPUTED, *TERMS, *MODEL, *QUESTION, *ROWS, *SPLIT, *FIT), spec
    )
    others = f", with these settings: {'; '.join(f'{key} = {text}' for key, text in pairs)}" if pairs else ""
    features = f" from {listing(spec.feature_names, 12)}" if spec.features else ""
    return f"Carried over: the model of {spec.target}{features}{others}."
