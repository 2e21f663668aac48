"""The table that the link names, opened for this visitor."""

import os
from collections.abc import Callable, Sequence
from functools import cache as once
from pathlib import Path

import streamlit as st

from core.data.read import Dataset
from core.data.samples import open_sample, opening_model
from core.errors import FileError
from core.memory import of_size, of_table
from core.resolve import Wishes, resolve
from core.shape.base import Files
from core.shape.run import shaped
from core.spec.link import Link, Origin, Source
from core.spec.reading import Reading
from core.spec.steps import Join, ShapingStep, Stack, other_files
from core.words import listing, quoted
from ui import admission, browser, cache, door, sampled, state
from ui.stored import open_stored
from ui.upload import Upload

_KEPT_UPLOADS = 2  # so that Back can undo an upload


@once
def _file_at(path: str) -> Upload:
    return Upload.pinned(Path(path).name, Path(path).read_bytes())


def _launched_with() -> Upload | None:
    return _file_at(path) if (path := os.environ.get("SLOPEWISE_FILE")) else sampled.upload()


def uploads() -> dict[Source, Upload]:
    """This visitor's files, and the one that `slopewise FILE` was started on."""
    launched = filter(None, [_launched_with()])
    # Another tab's uploads can push this tab's file out of the browser's memory.
    in_use = st.session_state.get("in use", ())
    return {upload.source: upload for upload in [*launched, *in_use, *browser.memory().uploads] if upload.kept}


def file_name(source: Source) -> str:
    """Returns the name of this visitor's upload, or an empty text for any other source."""
    return upload.name if (upload := uploads().get(source)) else ""


def home() -> Link:
    return Link(launched.source) if (launched := _launched_with()) else Link()


def keep(link: Link, *arrived: Upload) -> None:
    """Keeps new files for this browser. Others stay if this link or the last uses them, or while there is room."""
    memory, before = browser.memory(), state.link()
    used = {each.source.name for each in arrived} | {link.source.name, *other_files(link.steps)}
    used |= {before.source.name, *other_files(before.steps)}
    held = {each.source: each for each in [*memory.uploads, *arrived]}.values()
    spare = [each for each in held if each.source.name not in used]
    closed = spare[: max(0, len(held) - _KEPT_UPLOADS)]
    memory.uploads = [each for each in held if each not in closed]
    memory.declined.clear()
    if closed:
        state.tell(
            f"{listing(quoted(each.name) for each in closed)} {'were' if closed[1:] else 'was'} closed, since only "
            f"{_KEPT_UPLOADS} tables stay open at a time. Upload a file again to go on with its settings."
        )


def open_current() -> Dataset:
    """Also completes the link: its opening model if it has none, and without columns that the table lacks."""
    link = state.link()
    dataset = open_link(link)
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
    st.session_state["in use"] = list(_files_of(link).values())
    return dataset


def _files_of(link: Link, arrived: Sequence[Upload] = ()) -> dict[str, Upload]:
    """Returns those of the link's files that are here, by fingerprint. The main one's is empty."""
    held = {source.name: each for source, each in uploads().items()} | {each.source.name: each for each in arrived}
    wanted = {"": link.source.name, **{each: each for each in other_files(link.steps)}}
    return {key: held[name] for key, name in wanted.items() if name in held}


def opener(link: Link, arrived: Sequence[Upload] = ()) -> Callable[[], Dataset]:
    """Returns what opens the link's table, on any thread, once there is the memory to work on it."""
    source, reading, steps, files = link.source, link.reading, link.steps, _files_of(link, arrived)
    account = door.account()

    def opened() -> Dataset:
        if source.origin is Origin.SAMPLE:
            dataset = cache.cached((source, reading), lambda: open_sample(source.name, reading))
        elif source.origin is Origin.SHARED:
            dataset = open_stored(source.name, account)
        elif "" in files:
            dataset = files[""].open(reading)
        else:
            raise FileError(
                "This analysis is of an uploaded file, which only the browser that sent it can open, and only for a "
                "while. Upload the file again in the sidebar: every setting is still here."
            )
        if steps:
            dataset = _shaped(dataset, source, reading, steps, files)
        admission.need(of_table(dataset.table))
        return dataset

    return opened


def _shaped(
    dataset: Dataset, source: Source, reading: Reading, steps: tuple[ShapingStep, ...], files: dict[str, Upload]
) -> Dataset:
    if source.origin is Origin.SHARED or (
        source.origin is Origin.SAMPLE and any(isinstance(s, Stack | Join) for s in steps)
    ):
        raise FileError("Only your own files can be put together, and a shared table cannot be shaped again.")
    if lacking := set(other_files(steps)) - set(files):
        raise FileError(
            f"This table is put together from several files, and lacks {len(lacking)} of them. Upload what is missing "
            "in the sidebar: every setting is still here."
        )
    names = {"": source.name} | {key: each.name for key, each in files.items()}
    way = Files(
        names,
        lambda file, how: files[file.fingerprint].open(how),
        reading,
        dataset.sheet,
        lambda rows, columns: admission.need(of_size(rows, columns)),
    )
    return cache.cached((dataset.table.digest, steps, *names.values()), lambda: shaped(dataset, steps, way))


def open_link(link: Link, arrived: Sequence[Upload] = ()) -> Dataset:
    return opener(link, arrived)()
