"""Links that belong to accounts, and what a host can do with the store."""

import json
import re
import subprocess
import time
from pathlib import Path

import pytest

from core.cli.main import run
from core.share.contents import Contents
from core.share.store import ForbiddenError, GoneError, Ownership, Store, open_shared

ANA, BO = "ana@example.org", "bo@example.org"


@pytest.fixture
def share(houses):
    def put(owner=None, viewers=None, days=None):
        owned = owner and (lambda entry_id: Ownership(owner, f"Plans of {owner}", f"/?shared={entry_id}", viewers))
        return Store().put(houses, Contents(tuple(houses.names)), (), days, owned)[0]

    return put


def stored(tmp_path):
    return b"".join(file.read_bytes() for file in (tmp_path / "store").rglob("*.*"))


def test_a_limited_link_is_for_its_owner_and_its_viewers_even_once_sign_in_is_off(share):
    entry = Store().entry(share(ANA, (BO,)).id)
    for account in (ANA, BO):
        entry.require_viewer(account)
    for account in ("cy@example.org", None):
        with pytest.raises(ForbiddenError):
            entry.require_viewer(account)
    with pytest.raises(ForbiddenError):
        Store().own_entry(entry.id, BO)


def test_a_link_that_was_made_under_sign_in_stays_shut_without_it(share):
    Store().entry(share().id).require_viewer(None)
    with pytest.raises(ForbiddenError, match="sign-in is off"):
        Store().entry(share(ANA).id).require_viewer(None)


def test_purging_a_mistyped_address_changes_nothing(share, tmp_path, capsys):
    Store().end(share(ANA), ANA)
    share(BO)
    before = stored(tmp_path)
    assert run(["store", "purge", "--owner", "bo@example.ogr"]) == 0
    assert stored(tmp_path) == before and "nothing was changed" in capsys.readouterr().out


def test_an_expired_link_leaves_neither_its_owner_nor_its_title(share, tmp_path, monkeypatch):
    entry, later = share(ANA, days=1), time.time() + 2 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    Store().tidy()
    assert b"ana" not in stored(tmp_path)
    with pytest.raises(GoneError, match="expired on"):
        Store().entry(entry.id)


def test_the_host_lists_links_without_their_keys_and_ends_one_by_its_name(share, capsys):
    first, second = share(ANA), share()
    assert run(["store", "list"]) == 0
    listed = capsys.readouterr().out
    assert first.name in listed and second.name in listed and f"Plans of {ANA}" in listed and first.id not in listed
    assert [run(["store", *words]) for words in (["end"], ["end", "nothing"], ["end", second.name])] == [2, 2, 0]
    capsys.readouterr()
    assert run(["store", "list", "--json"]) == 0
    assert [each["owner"] for each in json.loads(capsys.readouterr().out)["links"]] == [ANA]


def test_purging_a_leaver_leaves_no_trace_of_them_and_opens_no_link_wider(share, tmp_path):
    gone, kept, old = share(ANA), share(BO, (ANA,)), share()
    assert run(["store", "purge", "--owner", ANA.upper()]) == 0
    assert ANA.encode() not in stored(tmp_path) and not list(tmp_path.rglob(f"{gone.id}*"))
    assert Store().entry(kept.id).owned.viewers == () and open_shared(old.id)


def test_a_purge_without_an_owner_ends_nothing(share):
    entries = {share(ANA), share()}
    assert run(["store", "purge"]) == 0
    assert set(Store().entries()) == entries


def test_the_manuals_backup_restores_every_link_with_its_owner(share, houses, tmp_path, monkeypatch):
    entry, manual = share(ANA, (BO,)), (Path(__file__).parents[2] / "docs/hosting.md").read_text(encoding="utf-8")
    commands = re.findall(r"^docker compose exec -T app (tar .*)$", manual, re.MULTILINE)
    (restored := tmp_path / "restored").mkdir()
    for command, folder in zip(commands, (tmp_path / "store", restored), strict=True):
        subprocess.run(command.replace("/data", str(folder)), shell=True, check=True, cwd=tmp_path)
    monkeypatch.setenv("SLOPEWISE_STORE", str(restored))
    assert Store().owned_by(ANA) == [entry]
    assert open_shared(entry.id).table.frame().equals(houses.frame())
