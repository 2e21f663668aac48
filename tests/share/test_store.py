import errno
import json
import logging
import os
import secrets
import socket
import socketserver
import threading
import time
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from core.data.remarks import Remark
from core.data.table import Column, Table
from core.errors import LimitError, StoreError
from core.share import files
from core.share.contents import Contents
from core.share.files import Files
from core.share.store import Store, open_shared
from tests.share.bucket import BUCKET, seaweedfs, settings


@pytest.fixture(scope="module")
def endpoint():
    with seaweedfs() as (address, _):
        yield address


def use(monkeypatch, environment):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    return Store()


@pytest.fixture
def folder(monkeypatch, tmp_path):
    return use(monkeypatch, {"SLOPEWISE_STORE": str(tmp_path / "store")})


@pytest.fixture(params=["folder", "bucket"])
def store(request, monkeypatch):
    if request.param == "folder":
        return request.getfixturevalue("folder")
    return use(monkeypatch, settings(request.getfixturevalue("endpoint"), f"s3://{BUCKET}/{secrets.token_hex(4)}"))


def later(monkeypatch, hours):
    now = time.time()
    monkeypatch.setattr("core.share.store.time", type("Clock", (), {"time": lambda: now + hours * 3600}))


def everything(store):
    return b"".join(store.files.read(file.name) for name in ("tables", "entries") for file in store.files.within(name))


def noise(rows):
    return Table.from_frame(pd.DataFrame({"x": np.random.default_rng(0).random(rows)}))


def test_every_kind_of_column_comes_back_as_it_was(store):
    values = {
        "": pd.Series([0.1 + 0.2, np.nan, -np.inf, 5e-324]),
        "a.b": pd.Series(["b", None, "007", "b"], dtype="category"),
        "__index_level_0__": pd.Series(["same", "same", None, "=1+1"], dtype="str"),
        "when": pd.Series(["1582-10-15", None, "2024-02-29 01:02:03.000004", "9999-12-31"], dtype="datetime64[us]"),
        "blank": pd.Series([np.nan] * 4),
    }
    table = Table(tuple(Column(*pair) for pair in values.items()))
    entry, _ = store.put(table, Contents(tuple(table.names)), [Remark("A doubt.")])
    dataset = open_shared(entry.id)
    pd.testing.assert_frame_equal(dataset.table.frame(), table.frame(), check_exact=True)
    assert [doubt.text for doubt in dataset.doubts] == ["A doubt."]


def test_only_the_named_columns_are_stored_and_never_the_secret(store, cars):
    entry, secret = store.put(
        cars,
        Contents(
            (
                "weight",
                "mpg",
            )
        ),
    )
    assert open_shared(entry.id).table.names == ["weight", "mpg"]
    assert b"weight" in everything(store)
    assert b"horsepower" not in everything(store)
    assert secret.encode() not in everything(store)
    assert len(bytes.fromhex(entry.id)) >= 16
    assert (
        store.put(
            cars,
            Contents(
                (
                    "weight",
                    "mpg",
                )
            ),
        )[0].id
        != entry.id
    )


def test_only_its_secret_deletes_an_entry(store, houses):
    (entry, secret), (other, others_secret) = (
        store.put(houses, Contents(("price",))),
        store.put(houses, Contents(("sqft",))),
    )
    for wrong in ("", "é", entry.id, entry.secret_sha256, others_secret):
        with pytest.raises(StoreError, match="nothing was deleted"):
            store.delete(entry.id, wrong)
    store.delete(entry.id, f" {secret}\n")
    with pytest.raises(StoreError, match="deleted by its owner"):
        open_shared(entry.id)
    assert b"price" not in everything(store)
    assert len(open_shared(other.id).table) == 10


@pytest.mark.parametrize("tidied", [False, True])
def test_expired_data_is_removed_and_says_so(store, houses, monkeypatch, tidied):
    (brief, _), (kept, _) = store.put(houses, Contents(("price",)), days=1), store.put(houses, Contents(("sqft",)))
    later(monkeypatch, 23)
    store.tidy()
    assert open_shared(brief.id).table.names == ["price"]
    later(monkeypatch, 25)
    if tidied:
        store.tidy()
        assert b"price" not in everything(store)
    for _ in range(2):
        with pytest.raises(StoreError, match="expired on"):
            open_shared(brief.id)
    assert b"price" not in everything(store)
    assert open_shared(kept.id).table.names == ["sqft"]


def test_a_full_store_refuses_and_evicts_nothing(store, monkeypatch):
    monkeypatch.setenv("SLOPEWISE_STORE_MB", "1")
    first, secret = store.put(noise(70_000), Contents(("x",)))
    with pytest.raises(StoreError, match="store is full"):
        store.put(noise(70_000), Contents(("x",)))
    assert len(open_shared(first.id).table) == 70_000
    store.delete(first.id, secret)
    assert len(open_shared(store.put(noise(70_000), Contents(("x",)))[0].id).table) == 70_000


def test_an_unfinished_share_never_opens_and_frees_its_room(store, houses, monkeypatch):
    (broken, _), (whole, _) = store.put(houses, Contents(("price",))), store.put(houses, Contents(("sqft",)))
    store.files.remove(f"entries/{broken.id}.json")
    with pytest.raises(StoreError, match="not on this server"):
        open_shared(broken.id)
    store.tidy()
    assert b"price" in everything(store), "another server may still be writing it"
    later(monkeypatch, 2)
    store.tidy()
    assert [file.name for file in store.files.within("tables")] == [whole.table_name]


@pytest.mark.parametrize("harm", ["cut", "lost", "manifest", "fields"])
def test_damage_is_named(store, houses, harm):
    entry, _ = store.put(houses, Contents(tuple(houses.names)))
    if harm == "cut":
        store.files.write(entry.table_name, store.files.read(entry.table_name)[:-20])
    elif harm == "lost":
        store.files.remove(entry.table_name)
    else:
        store.files.write(f"entries/{entry.id}.json", b"\xff{" if harm == "manifest" else b'{"format": 1}')
    with pytest.raises(StoreError, match=r"damaged.*upload it"):
        open_shared(entry.id)


def test_a_newer_format_asks_for_an_update(folder, houses):
    entry, _ = folder.put(houses, Contents(tuple(houses.names)))
    folder.files.write(f"entries/{entry.id}.json", json.dumps({"format": 99}).encode())
    with pytest.raises(StoreError, match="newer Slopewise"):
        open_shared(entry.id)


def test_an_id_is_never_a_path(folder, houses):
    entry, _ = folder.put(houses, Contents(tuple(houses.names)))
    for name in (f"../entries/{entry.id}", "*", ""):
        with pytest.raises(StoreError, match="not on this server"):
            open_shared(name)


def test_a_table_past_this_servers_limit_is_refused(folder, monkeypatch):
    entry, _ = folder.put(Table.from_frame(pd.DataFrame({"x": np.zeros(2_000_001)})), Contents(("x",)))
    monkeypatch.setenv("SLOPEWISE_MEMORY_MB", "780")
    with pytest.raises(LimitError, match="2,000,000 cells"):
        open_shared(entry.id)


def test_a_full_disk_is_named_and_leaves_nothing(folder, houses, monkeypatch):
    syncs = []

    def fills_up(descriptor):
        if syncs:
            raise OSError(errno.ENOSPC, "No space left on device")
        syncs.append(descriptor)

    monkeypatch.setattr(os, "fsync", fills_up)
    with pytest.raises(StoreError, match="disk is full"):
        folder.put(houses, Contents(tuple(houses.names)))
    assert not everything(folder)


def test_a_store_that_cannot_be_reached_is_not_taken_for_an_empty_one(monkeypatch, houses):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        store = use(monkeypatch, settings(f"http://127.0.0.1:{closed.getsockname()[1]}"))
        for attempt in (lambda: store.put(houses, Contents(tuple(houses.names))), lambda: open_shared("0" * 32)):
            with pytest.raises(StoreError, match="cannot be reached"):
                attempt()


@pytest.mark.parametrize(
    "answer", [b"", b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n"], ids=["silent", "trickling"]
)
def test_a_bucket_that_hangs_is_given_up_on_once(monkeypatch, houses, answer):
    """The waits are scaled down; at their own size, they must come to under ten seconds."""
    assert files._DEADLINE_SECONDS < 10
    monkeypatch.setattr(files, "_DEADLINE_SECONDS", 2)
    requests, counts, done = [], [], threading.Event()

    class Hanging(socketserver.BaseRequestHandler):
        def handle(self):
            requests.append(self.request.recv(100))
            with suppress(OSError):
                self.request.sendall(answer)
                while not done.wait(0.1):
                    self.request.sendall(answer[:1])

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Hanging) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            store = use(monkeypatch, settings(f"http://127.0.0.1:{server.server_address[1]}"))
            for attempt in (
                lambda: store.entry("0" * 32),
                store.tidy,
                lambda: store.put(houses, Contents(tuple(houses.names))),
            ):
                with pytest.raises(StoreError, match="cannot be reached"):
                    attempt()
                counts.append(len(requests))
        finally:
            done.set()
            server.shutdown()
    assert counts[0] == counts[-1]


def test_a_failure_reaches_the_hosts_log_without_the_id(folder, houses, monkeypatch, caplog):
    entry, _ = folder.put(houses, Contents(tuple(houses.names)))

    def refuse(path):
        raise PermissionError(f"no access to {path}")

    monkeypatch.setattr(folder.files._fs, "cat_file", refuse)
    with caplog.at_level(logging.WARNING), pytest.raises(StoreError):
        folder.entry(entry.id)
    assert "no access to" in caplog.text and entry.id not in caplog.text


def test_a_missing_bucket_is_not_taken_for_a_missing_entry(endpoint, monkeypatch):
    use(monkeypatch, settings(endpoint, "s3://no-such-bucket"))
    with pytest.raises(StoreError, match="cannot be reached"):
        open_shared("0" * 32)


def test_other_kinds_of_address_are_refused():
    with pytest.raises(StoreError, match="a folder or an s3"):
        Files("memory://store")
