"""The command `store`, with which a host looks after shared links."""

import logging
from argparse import Namespace

import pandas as pd

from core.cli.output import print_json, print_table
from core.errors import SpecError
from core.hosting.access import normal
from core.share.store import Entry, Store, configured_location, day
from core.words import count, quoted


def store(options: Namespace) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("slopewise").setLevel(logging.INFO)
    shared, owner = Store(), None if options.owner is None else normal(options.owner)
    if options.action != "end" and options.links:
        raise SpecError("Only `slopewise store end` takes links.")
    entries = sorted(shared.entries(), key=lambda entry: entry.made or 0)
    owned = [entry for entry in entries if owner is None or entry.owner == owner]
    if options.action == "list":
        _list(shared, owned, options.json)
        return
    if options.action == "purge":
        print(
            _purged(shared, entries, owner)
            if owner
            else f"Removed what was left of {count(shared.purge(), 'ended link')}."
        )
        return
    if not (owner or options.links):
        raise SpecError("Name the links to end, or their --owner.")
    ending = {_named(owned, text) for text in options.links} or set(owned)
    for entry in ending:
        shared.end(entry, "host")
    print(f"Ended {count(len(ending), 'link')}.")


def _purged(shared: Store, entries: list[Entry], leaver: str) -> str:
    """Removes every trace of an account, and says what there was."""
    ended = viewed = 0
    for entry in entries:
        if entry.owner == leaver:
            shared.end(entry, "host")
            shared.forget(entry)
            ended += 1
        elif entry.owned and leaver in (viewers := entry.owned.viewers or ()):
            shared.limit(entry, tuple(each for each in viewers if each != leaver))
            viewed += 1
    if not ended and not viewed:
        return f"No link in {configured_location()} names {leaver}, so nothing was changed."
    return (
        f"Removed {count(ended, 'link')} of {leaver}, and took them off {count(viewed, 'other')}. To keep them from "
        "signing in, add them to `denied` in the secrets, and restart."
    )


def _named(entries: list[Entry], text: str) -> Entry:
    """Takes a link's name in the list or the log, its id, or its whole address."""
    found = [entry for entry in entries if entry.name == text or entry.id in text]
    if len(found) != 1:
        raise SpecError(f"{quoted(text)} names {count(len(found), 'live link')}; see `slopewise store list`.")
    return found[0]


def _audience(entry: Entry) -> str:
    if not entry.owned or entry.owned.viewers is None:
        return "all"
    return ", ".join(entry.owned.viewers) or "the owner"


def _list(shared: Store, entries: list[Entry], as_json: bool) -> None:
    sizes = {file.name: file.size for file in shared.files.within("tables")}
    if as_json:
        records = [
            {"link": entry.name, "owner": entry.owner, "made": entry.made, "expires": entry.expires}
            | {"bytes": sizes.get(entry.table_name)}
            | {key: entry.owned and getattr(entry.owned, key) for key in ("title", "viewers")}
            for entry in entries
        ]
        print_json({"links": records})
        return
    lines = [
        (
            entry.name,
            entry.owner or "",
            _audience(entry),
            day(entry.made) if entry.made else "",
            day(entry.expires) if entry.expires else "never",
            f"{sizes.get(entry.table_name, 0) / 1_000:,.0f}",
            "".join(filter(str.isprintable, entry.owned.title))[:60] if entry.owned else "",
        )
        for entry in entries
    ]
    print_table(pd.DataFrame(lines, columns=["Link", "Owner", "Open to", "Made", "Expires", "kB", "Title"]))
    print(f"{count(len(entries), 'live link')} in {configured_location()}.")
