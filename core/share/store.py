"""Shared tables, each under an unguessable id. docs/hosting.md describes the format.

The manifest is written last and read first, so an entry exists only once its table is whole.
"""

import hashlib
import json
import logging
import os
import re
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

from platformdirs import user_data_path

from core.data.read import Dataset
from core.data.remarks import Remark
from core.data.table import Table
from core.errors import StoreError
from core.limits import MB
from core.share.contents import Contents
from core.share.files import PARTIAL, Files
from core.share.packing import pack, unpack

FORMAT = 4
DEFAULT_QUOTA_MB = 5_000
UNFINISHED_SECONDS = 3_600

_ID = "[0-9a-f]{32}"
# The expiry is in the name too, so that tidying needs only a listing.
_TABLE = re.compile(rf"tables/(?P<id>{_ID})-(?P<expires>\d+|kept)\.parquet")
_LOG = logging.getLogger("slopewise")
_AGAIN = "If you have the file, upload it in the sidebar: every setting is still here."
_DAMAGED = f"This link's data is damaged in the store. {_AGAIN}"


class GoneError(StoreError):
    """The entry was deleted, has expired or never was."""


class DamagedError(StoreError):
    """The manifest cannot be read by this release."""


class ForbiddenError(StoreError):
    """The entry is not for this account."""


@dataclass(frozen=True)
class Ownership:
    """Whose a link is, on a server with sign-in. Accounts are email addresses."""

    owner: str
    title: str
    address: str  # the link's page and query
    viewers: tuple[str, ...] | None = None  # who else may open it; `None` for all who may come in


@dataclass(frozen=True)
class Entry:
    """A manifest. Once its link has ended, only the date of that stays."""

    id: str
    sha256: str
    secret_sha256: str
    expires: int | None  # seconds since 1970
    made: int | None = None  # likewise; not known before format 4
    owned: Ownership | None = None

    @property
    def name(self) -> str:
        """What logs and the host call it. The whole id is the key to the data."""
        return self.id[:8]

    @property
    def owner(self) -> str | None:
        return self.owned.owner if self.owned else None

    def require_viewer(self, account: str | None) -> None:
        if self.owned and not account:  # the host's secrets may have gone missing
            raise ForbiddenError("This link was made for people who sign in, and sign-in is off here. Tell the host.")
        if self.owned and self.owned.viewers is not None and account not in (self.owner, *self.owned.viewers):
            record("refused", self, account)
            raise ForbiddenError("This link is limited to some colleagues. Ask whoever sent it to add your address.")

    @property
    def table_name(self) -> str:
        return f"tables/{self.id}-{self.expires or 'kept'}.parquet"


def record(what: str, entry: Entry, account: str | None) -> None:
    """Writes a line to the host's log, if there is an account to name."""
    if account:
        _LOG.info("link %s %s account=%s", entry.name, what, account)


def day(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return f"{moment.day} {moment:%B %Y}"


def configured_location() -> str:
    return os.environ.get("SLOPEWISE_STORE") or str(user_data_path("slopewise", False) / "store")


class Store:
    def __init__(self, location: str | None = None) -> None:
        """Make one for each action, as with `Files`. Nothing is created until a table is shared."""
        self.files = Files(location or configured_location())

    def put(
        self,
        table: Table,
        contents: Contents,
        doubts: Sequence[Remark] = (),
        days: int | None = None,
        owned: Callable[[str], Ownership] | None = None,
    ) -> tuple[Entry, str]:
        """Stores these contents of the table. Returns the entry and the secret that deletes it.

        `owned` says whose it is, given its id.
        """
        data, secret = pack(table, contents, doubts), secrets.token_hex(16)
        now, entry_id = int(time.time()), secrets.token_hex(16)
        expires = None if days is None else now + days * 86_400
        entry = Entry(
            entry_id, _sha256(data), _sha256(secret.encode()), expires, now, owned(entry_id) if owned else None
        )
        self.tidy()
        self._require_room(len(data))
        try:
            self.files.write(entry.table_name, data)
            self._require_room(0)  # another server may have filled it meanwhile
            self._write_manifest(entry.id, asdict(entry))
        except StoreError:
            with suppress(StoreError):
                self.files.remove(entry.table_name)
            raise
        record("made", entry, entry.owner)
        return entry, secret

    def entry(self, entry_id: str) -> Entry:
        """Returns the manifest, read afresh so that a deletion holds at once on every server."""
        text = self.files.read(_manifest_name(entry_id)) if re.fullmatch(_ID, entry_id) else None
        if text is None:
            raise GoneError(
                f"This link's data is not on this server: it was deleted, or the link is cut short. {_AGAIN}"
            )
        try:
            manifest = json.loads(text)
            if manifest["format"] > FORMAT:
                raise DamagedError("This link's data was stored by a newer Slopewise; ask the host to update this one.")
            if "deleted" in manifest:
                raise GoneError(f"This link's data was deleted by its owner on {day(manifest['deleted'])}. {_AGAIN}")
            expired = day(manifest["expired"]) if "expired" in manifest else ""
            if not expired:
                entry = _entry(entry_id, manifest)
                if entry.expires is None or entry.expires > time.time():
                    return entry
                expired = day(entry.expires)
                with suppress(StoreError):
                    self._remove(entry, {"expired": entry.expires})
                    record("expired", entry, entry.owner)
        except (ValueError, LookupError, TypeError, OverflowError) as error:
            raise DamagedError(_DAMAGED) from error
        raise GoneError(f"This link expired on {expired}, and its data is no longer kept. {_AGAIN}")

    def live_entry(self, entry_id: str) -> Entry:
        """Returns the entry only if its table is still there. Ask this before serving a copy from memory."""
        entry = self.entry(entry_id)
        if self.files.size(entry.table_name) is None:
            raise StoreError(f"This link's data was removed from the store, or the store is damaged. {_AGAIN}")
        return entry

    def load(self, entry: Entry) -> Dataset:
        data = self.files.read(entry.table_name, self.files.size(entry.table_name) or 0)
        if data is None or _sha256(data) != entry.sha256:
            self.entry(entry.id)  # it may have been deleted this moment
            raise StoreError(_DAMAGED)
        table, doubts = unpack(data, entry.sha256)
        return Dataset(table, entry.sha256, doubts=doubts)

    def entries(self) -> Iterator[Entry]:
        """Yields every live entry. One that is damaged, or of a later format, is passed over."""
        for file in self.files.within("tables"):
            if table := _TABLE.fullmatch(file.name):
                with suppress(GoneError, DamagedError):
                    yield self.entry(table["id"])

    def owned_by(self, account: str) -> list[Entry]:
        """Returns an account's entries, the newest first."""
        return sorted((each for each in self.entries() if each.owner == account), key=lambda each: -(each.made or 0))

    def own_entry(self, entry_id: str, account: str | None) -> Entry:
        entry = self.entry(entry_id)
        if not account or entry.owner != account:
            raise ForbiddenError("Only the account that made this link can change or end it.")
        return entry

    def limit(self, entry: Entry, viewers: tuple[str, ...] | None) -> None:
        """Sets who may open an entry beside its owner."""
        assert entry.owned
        self._write_manifest(entry.id, asdict(replace(entry, owned=replace(entry.owned, viewers=viewers))))

    def delete(self, entry_id: str, secret: str, account: str | None = None) -> None:
        """Ends an entry for whoever has its secret."""
        entry = self.entry(entry_id)
        if not secrets.compare_digest(_sha256(secret.strip().encode()).encode(), entry.secret_sha256.encode()):
            raise StoreError("That is not this link's secret, so nothing was deleted; check that it was copied whole.")
        self.end(entry, account)

    def end(self, entry: Entry, account: str | None) -> None:
        self._remove(entry, {"deleted": int(time.time())})
        record("ended", entry, account)

    def _remove(self, entry: Entry, marker: dict[str, object]) -> None:
        """Removing the table ends the link. The marker only lets visitors be told why, so it may fail."""
        self.files.remove(entry.table_name)
        try:
            self._write_manifest(entry.id, marker)
        except StoreError:
            with suppress(StoreError):
                self.forget(entry)

    def forget(self, entry: Entry) -> None:
        """Removes the marker of a link that has ended."""
        self.files.remove(_manifest_name(entry.id))

    def purge(self) -> int:
        """Removes all that is left of links that have ended, and returns how many files that was."""
        self.tidy()
        spent = 0
        for file in self.files.within("entries"):
            entry_id = file.name.removeprefix("entries/").removesuffix(".json")
            if not re.fullmatch(_ID, entry_id):
                continue
            with suppress(GoneError):
                try:
                    if self.files.size(self.entry(entry_id).table_name) is not None:
                        continue
                except DamagedError:  # it may be mended, or be for a later release
                    continue
            self.files.remove(file.name)
            spent += 1
        return spent

    def tidy(self) -> None:
        """Remove expired tables, and what unfinished shares left behind. Live entries are never evicted."""
        now, tables, manifests = time.time(), self.files.within("tables"), self.files.within("entries")
        finished = {file.name for file in manifests}
        for file in tables + manifests:
            stale = file.written < now - UNFINISHED_SECONDS
            if table := _TABLE.fullmatch(file.name):
                manifest = _manifest_name(table["id"])
                expired = table["expires"] != "kept" and int(table["expires"]) <= now
                if expired:
                    with suppress(StoreError):
                        self.entry(table["id"])  # which leaves only a marker of it
                # A listing can fail or lag; only the manifest's own absence condemns a table.
                if expired or (stale and manifest not in finished and self.files.read(manifest) is None):
                    self.files.remove(file.name)
            elif stale and re.fullmatch(rf"\w+/{_ID}.*{re.escape(PARTIAL)}", file.name):
                self.files.remove(file.name)

    def _require_room(self, more: int) -> None:
        quota = os.environ.get("SLOPEWISE_STORE_MB", str(DEFAULT_QUOTA_MB))
        if not quota.isdecimal():
            raise StoreError("SLOPEWISE_STORE_MB must be a whole number of megabytes; ask the host to change it.")
        if more + sum(file.size for file in self.files.within("tables")) > int(quota) * MB:
            raise StoreError(
                f"The store is full (its quota is {int(quota):,} MB), so no link was made; share fewer columns, "
                "delete an older link's data, or ask the host for more room."
            )

    def _write_manifest(self, entry_id: str, fields: dict[str, object]) -> None:
        self.files.write(_manifest_name(entry_id), json.dumps({"format": FORMAT} | fields, indent=1).encode() + b"\n")


def open_shared(entry_id: str) -> Dataset:
    store = Store()
    return store.load(store.entry(entry_id))


def _entry(entry_id: str, manifest: dict) -> Entry:
    """Before format 4, a manifest had no date and no owner."""
    entry = Entry(entry_id, str(manifest["sha256"]), str(manifest["secret_sha256"]), manifest["expires"])
    if manifest["format"] < 4:
        return entry
    owned = manifest["owned"] and Ownership(**manifest["owned"])
    if owned and owned.viewers is not None:
        owned = replace(owned, viewers=tuple(owned.viewers))
    return replace(entry, made=manifest["made"], owned=owned)


def _manifest_name(entry_id: str) -> str:
    return f"entries/{entry_id}.json"


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
