"""From command-line options to a table and a link. Options become the same settings that a link holds."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import cast

from core import limits
from core.data.read import PARQUET, Dataset, format_of, read
from core.data.samples import open_sample, opening_model
from core.data.table import Table
from core.errors import FileError, LimitError, SpecError
from core.spec.link import Link, Origin, apply, parse
from core.spec.reading import READING_SETTINGS
from core.spec.setting import Pair, Setting
from core.words import quoted


def note(*sentences: str) -> None:
    for sentence in sentences:
        print(sentence, file=sys.stderr)


def file_bytes(path: Path, mapped: bool = False) -> bytes:
    """With `mapped`, a Parquet file is not copied into memory first: its reader takes any buffer."""
    most = limits.sizes().file_bytes
    try:
        if path.stat().st_size > most:
            raise LimitError(
                f"{path} is past the limit of {most // limits.MB} MB; keep fewer rows or columns, or use --dask."
            )
        with path.open("rb") as file:
            if mapped and path.is_file() and format_of(file.peek(8)) == PARQUET:
                return cast(bytes, mmap(file.fileno(), 0, access=ACCESS_READ))
            return file.read()
    except OSError as error:
        raise FileError(f"{path} cannot be read ({error.strerror}); check the name.") from error


def link_of(options: Namespace) -> Link:
    """Returns the settings of --link, with the options on reading the file."""
    link, problems = parse(options.link) if options.link else (Link(), [])
    if problems:
        # Nobody watches a script's output, so a damaged link must not quietly fit another model.
        raise SpecError(f"The link is damaged, so nothing was fitted. {problems[0]}")
    return applied(link, given(options, READING_SETTINGS, Table(())))


def open_table(options: Namespace) -> tuple[Dataset, Link]:
    link = link_of(options)
    if options.file:
        dataset = read(file_bytes(Path(options.file), mapped=True), link.reading)
        link, notes = link.with_file(dataset.fingerprint)
        note(*notes)
    elif not options.link or link.source.origin is Origin.UPLOAD:
        raise SpecError("Name the FILE to read, or give a --link to a sample or to shared data.")
    elif link.source.origin is Origin.SAMPLE:
        dataset = open_sample(link.source.name, link.reading)
        link = link.but(spec=opening_model(link.source.name, dataset.table, link.spec))
    else:
        from core.share.store import open_shared

        dataset = open_shared(link.source.name)
    return dataset, link


def applied(link: Link, settings: Iterable[Pair]) -> Link:
    for name, text in settings:
        try:
            link = apply(link, name, text)
        except SpecError as error:
            raise SpecError(f"{quoted(text)} is not valid for {name}. {error}") from error
    return link


def given(options: Namespace, settings: Iterable[Setting], table: Table) -> Iterator[Pair]:
    """The options that were given, as the settings of a link. Of one that may not repeat, the last use counts."""
    for setting in settings:
        if setting.option and (arguments := getattr(options, setting.key, None)):
            arguments = arguments if setting.option.repeats else arguments[-1:]
            if setting.option.to_pairs:
                yield from setting.option.to_pairs(arguments, lambda text: _column_and_value(text, table))
            else:
                yield from ((setting.key, text) for text in arguments)


def _column_and_value(text: str, table: Table) -> tuple[str, str | None]:
    """Split COL=VALUE, where either may hold an equals sign."""
    if text in table:
        return text, None
    cuts = [place for place, mark in enumerate(text) if mark == "="]
    cut = next((place for place in cuts if text[:place] in table), cuts[0] if cuts else len(text))
    return table[text[:cut]].name, text[cut + 1 :]
