"""The table that the link names, opened for this visitor."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache as once
from pathlib import Path

import streamlit as st

from core.data.read import Dataset
from core.data.samples import open_sample, opening_model
from core.design.validate import can_be_target
from core.errors import FileError, SlopewiseError, StoreError
from core.memory import of_table
from core.resolve import Wishes, resolve, revised
from core.share.store import Store
from core.spec.link import Link, Origin, Source
from core.spec.reading import READING_SETTINGS, Kind, Reading
from core.spec.setting import to_pairs
from core.spec.settings import COMPUTED, FIT, MODEL, QUESTION, ROWS, SPLIT, TERMS
from core.spec.spec import Spec
from core.words import listing, quoted
from ui import admission, browser, cache, sampled, state
from ui.stored import open_stored
from ui.upload import Upload

_KEPT_UPLOADS = 2  # so that Back can undo an upload
_LAPSED = "Filters, left-out rows, reference levels and changes to the reading stay with the earlier table."


@once
def _file_at(path: str) -> Upload:
    return Upload.pinned(Path(path).name, Path(path).read_bytes())


def _launched_with() -> Upload | None:
    return _file_at(path) if (path := os.environ.get("SLOPEWISE_FILE")) else sampled.upload()


def uploads() -> dict[Source, Upload]:
    """This visitor's files, and the one that `slopewise FILE` was started on."""
    launched = filter(None, [_launched_with()])
    # Another tab's uploads can push this tab's file out of the browser's memory.
    in_use = filter(None, [st.session_state.get("in use")])
    return {upload.source: upload for upload in [*launched, *in_use, *browser.memory().uploads] if upload.kept}


def file_name(source: Source) -> str:
    """Returns the name of this visitor's upload, or an empty text for any other source."""
    return upload.name if (upload := uploads().get(source)) else ""


def home() -> Link:
    return Link(launched.source) if (launched := _launched_with()) else Link()


def receive(upload: Upload) -> None:
    """Switches to a new file. One that cannot be read is not kept, and leaves everything as it was."""
    memory, link = browser.memory(), state.link()
    if link.source.origin is not Origin.SAMPLE and not _has_table(link):
        new = _for_awaited_file(upload, link)
    else:
        new = _remembered(upload.source) or _starting_link(upload, Reading(), link)
    others = [other for other in memory.uploads if other.source != upload.source]
    uploads = [*sorted(others, key=lambda other: other.source == link.source), upload]
    memory.uploads = uploads[-_KEPT_UPLOADS:]
    for closed in uploads[:-_KEPT_UPLOADS]:
        state.tell(
            f"{quoted(closed.name)} was closed, since only {_KEPT_UPLOADS} uploads stay open at a time. "
            "Upload it again to go on with its settings."
        )
    state.change(new)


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
    return remembered or _starting_link(upload, Reading(sheet=sheet), link)


def _remembered(source: Source) -> Link | None:
    return next((link for link in reversed([*browser.memory().settings.values()]) if link.source == source), None)


def _has_table(link: Link) -> bool:
    try:
        return link.source in uploads() or bool(
            link.source.origin is Origin.SHARED and Store().live_entry(link.source.name)
        )
    except StoreError:
        return False


def _for_awaited_file(upload: Upload, link: Link) -> Link:
    """The link has settings but no table, and asked for the file. So the file gets all the settings, if it can."""
    if upload.source == link.source:
        return link
    if not (reading := _reading_that_suits(upload, link.spec, [link.reading, Reading()])):
        return _starting_link(upload, Reading(), link)
    link, notes = link.but(reading=reading).with_file(upload.fingerprint)
    if link.spec.features:
        notes = [carried_over(link), *notes]
    state.tell(*notes)
    return link


def _starting_link(upload: Upload, reading: Reading, before: Link) -> Link:
    """A table keeps the model of the user's earlier one if it has that model's columns, and nothing else of it."""
    spec, own = (
        model_alone(before.spec),
        before.source.origin is not Origin.SAMPLE and before.spec.is_complete,
    )
    layout = replace(reading, header_row=before.reading.header_row, separator=before.reading.separator)
    if own and (suited := _reading_that_suits(upload, spec, [reading, layout])):
        link = Link(upload.source, suited, spec)
        lapsed = spec != before.spec or replace(before.reading, sheet=suited.sheet) != suited
        state.tell(f"{carried_over(link)} {_LAPSED}" if lapsed else carried_over(link))
        return link
    table = upload.open(reading).table
    if own:
        lacking = listing(quoted(name) for name in spec.file_columns if name not in table)
        state.tell(f"This table lacks {lacking}, so it starts with a model of its own. Back restores the settings.")
    return Link(upload.source, reading, cache.result(resolve, table, Wishes(file_name=upload.name)).spec)


def _reading_that_suits(upload: Upload, spec: Spec, readings: list[Reading]) -> Reading | None:
    for reading in dict.fromkeys(readings):
        with suppress(SlopewiseError):
            if set(spec.file_columns) <= set(upload.open(reading).table.names):
                return reading
    return None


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
    with suppress(SlopewiseError):
        before, after = _open(link).table, _open(link.but(reading=reading)).table
        if link.spec == cache.result(resolve, before, Wishes(file_name=file_name(link.source))).spec:
            spec = cache.result(resolve, after, Wishes(file_name=file_name(link.source))).spec
        elif spec.target in after and can_be_target(after[spec.target]):
            spec = revised(before, link.spec, spec, after)
    return link.but(reading=reading, spec=spec)


def open_current() -> Dataset:
    """Also completes the link: its opening model if it has none, and without columns that the table lacks."""
    link = state.link()
    dataset = _open(link)
    table, spec = dataset.table, link.spec
    if lacking := [name for name in spec.file_columns if name not in table]:
        state.tell(f"The table has no {listing(map(quoted, lacking), last='or')}; the other settings are kept.")
        for name in lacking:
            spec = spec.without_column(name)
    if link.source.origin is Origin.SAMPLE:
        spec = opening_model(link.source.name, table, spec)
    if not spec.target or (lacking and not spec.is_complete):
        spec = cache.result(
            resolve, table, Wishes(spec, choose_rows=not spec.features, file_name=file_name(link.source))
        ).spec
    state.amend(link.but(spec=spec))
    settings, key = browser.memory().settings, (link.source, dataset.detected.sheet)
    settings.pop(key, None)
    settings[key] = state.link()
    st.session_state["in use"] = uploads().get(link.source)
    return dataset


def opener(link: Link) -> Callable[[], Dataset]:
    """Returns what opens the link's table, on any thread, once there is the memory to work on it."""
    source, reading, upload = link.source, link.reading, uploads().get(link.source)

    def opened() -> Dataset:
        if source.origin is Origin.SAMPLE:
            dataset = cache.cached((source, reading), lambda: open_sample(source.name, reading))
        elif source.origin is Origin.SHARED:
            dataset = open_stored(source.name)
        elif upload:
            dataset = upload.open(reading)
        else:
            raise FileError(
                "This analysis is of an uploaded file, which only the browser that sent it can open, and only for a "
                "while. Upload the file again in the sidebar: every setting is still here."
            )
        admission.need(of_table(dataset.table))
        return dataset

    return opened


def _open(link: Link) -> Dataset:
    return opener(link)()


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
