import errno
import time
from urllib.parse import urlencode

import pytest
from starlette.formparsers import MultiPartParser

from core.share.contents import Contents
from core.share.store import Store, open_shared
from core.spec.link import parse
from tests.pages.reading import headline, plain, words
from tests.share.scripts import shop

FILE = shop()[["sales", "price", "size", "age"]].to_csv(index=False)
MODEL = "upload=abc&target=sales&feature=price"


@pytest.fixture(autouse=True)
def store(monkeypatch, tmp_path):
    monkeypatch.setenv("SLOPEWISE_STORE", str(tmp_path / "store"))
    return Store()


def press(app, *labels):
    """AppTest reruns the whole page for a dialog's widget, so Share is pressed along with it."""
    for label in ("Share", *labels):
        next(button for button in app.button if button.label == label).click()
    app.run()
    assert not app.exception
    return " ".join(plain(e.value) for kind in ("markdown", "caption", "warning", "error") for e in getattr(app, kind))


def links(app):
    return [parse(code.value)[0] for code in app.code if code.value.startswith("?v=1")]


def test_nothing_is_stored_until_asked_and_then_only_once(open_page, store, tmp_path):
    app = open_page(query=MODEL, file=FILE)
    assert "all 120 rows, of 2 of the 4 columns: sales and price." in press(app)
    assert not (tmp_path / "store").exists()
    assert MultiPartParser.spool_max_size == 0
    press(app, "Create link")
    first = links(app)[0]
    assert open_shared(first.source.name).table.names == ["sales", "price"]
    press(app)
    assert links(app)[0] == first and len(store.files.within("tables")) == 1

    assert not any(box.value for box in app.checkbox if "can be tried" in box.label)
    next(box for box in app.checkbox if box.label == "Every other column").set_value(True)
    press(app)
    press(app, "Create link")
    assert open_shared(links(app)[0].source.name).table.names == ["sales", "price", "size", "age"]
    assert links(app)[1] == first


def test_the_owner_sees_every_live_link_to_the_file_and_can_end_one_or_all(open_page, store):
    app = open_page(query=MODEL, file=FILE)
    press(app)
    for lifetime in ("1 day", "7 days", "30 days"):
        next(box for box in app.selectbox if box.label == "Keep the data").select(lifetime)
        press(app)
        said = press(app, "Create link")
    assert len({each.label for each in app.expander if each.label.startswith("Link")}) == 3
    assert "3 live links to this file" in said and "The other links go on" in said and "every link" not in said
    press(app, "Delete the data")
    assert len(store.files.within("tables")) == 2 and "2 live links" in press(app)
    press(app, "Delete the data of all of them")
    assert not store.files.within("tables") and "live link" not in press(app)


def test_the_owner_can_choose_an_expiry_and_delete_at_once(open_page, store):
    app = open_page(query=MODEL, file=FILE)
    press(app)
    next(box for box in app.selectbox if box.label == "Keep the data").select("7 days")
    press(app, "Create link")
    assert store.entry(links(app)[0].source.name).expires == pytest.approx(time.time() + 7 * 86_400, abs=600)
    press(app, "Delete the data")
    assert not store.files.within("tables")


def test_visitors_share_one_copy_which_a_deletion_ends(open_page, store, houses, monkeypatch):
    entry, secret = store.put(houses, Contents(tuple(houses.names)))
    loads, load = [], Store.load
    monkeypatch.setattr(Store, "load", lambda self, entry: loads.append(entry) or load(self, entry))
    first, second = (open_page(query=f"shared={entry.id}") for _ in range(2))
    assert headline(first) == headline(second) and len(loads) == 1
    assert "nothing new is stored" in press(second)
    assert links(second)[0].source.name == entry.id
    store.delete(entry.id, secret)
    assert "deleted by its owner" in words(first.run())


@pytest.mark.parametrize("manifest_stays", [False, True])
def test_a_deletion_holds_though_its_marker_cannot_be_written(open_page, store, houses, monkeypatch, manifest_stays):
    entry, secret = store.put(houses, Contents(tuple(houses.names)))
    assert headline(open_page(query=f"shared={entry.id}"))
    manifest = store.files.read(name := f"entries/{entry.id}.json")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        store.delete(entry.id, secret)
    if manifest_stays:  # as when the server dies between the two steps
        store.files.write(name, manifest)
    said = words(open_page(query=f"shared={entry.id}"))
    assert ("was removed" if manifest_stays else "was deleted") in said and "typically" not in said


def test_a_damaged_entry_can_still_be_deleted(open_page, store, galton):
    entry, secret = store.put(
        galton,
        Contents(
            (
                "height",
                "father",
            )
        ),
    )
    store.files.write(entry.table_name, b"cut short")
    app = open_page(query=f"shared={entry.id}")
    assert "damaged" in words(app)
    next(box for box in app.text_input if box.label == "Delete secret").set_value(secret)
    next(button for button in app.button if button.label == "Delete the data").click().run()
    assert "deleted by its owner" in words(app) and not store.files.within("tables")


def test_a_wiped_disk_hands_out_no_link_to_data(open_page, monkeypatch):
    monkeypatch.setattr("core.share.address.disk_is_wiped", lambda url: True)
    app = open_page(query=MODEL, file=FILE)
    assert "would die" in press(app)
    assert "Create link" not in [button.label for button in app.button]
    assert [link.source.origin for link in links(app)] == ["upload"]


def test_a_full_store_gives_no_link(open_page, monkeypatch):
    monkeypatch.setenv("SLOPEWISE_STORE_MB", "0")
    app = open_page(query=MODEL, file=FILE)
    press(app)
    assert "store is full" in press(app, "Create link")
    assert [link.source.origin for link in links(app)] == ["upload"]


def test_settings_that_cannot_be_fitted_or_linked_are_named(open_page):
    app = open_page(query=f"{MODEL}&{urlencode({'range': 'price:100:'})}", file=FILE)
    said = press(app)
    assert "no analysis to share" in said and "nothing to download" in said

    app = open_page(query="sample=houses")
    app.session_state.link = app.session_state.link.but(inputs=(("sqft", "1" * 8_000),))
    press(app)
    assert "8,000 characters" in plain(app.error[0].value) and not links(app)


def test_a_pin_that_needs_hidden_rows_goes_along_only_when_ticked(open_page):
    app = open_page(query=f"{MODEL}&range=price:5:&pin.target=sales&pin.feature=size", file=FILE)
    assert "the link has no pin" in press(app)
    press(app, "Create link")
    table = open_shared(links(app)[0].source.name).table
    assert not links(app)[0].pin and table.names == ["sales", "price"] and table["price"].values.min() >= 5
    next(box for box in app.checkbox if "The pinned model, with the column “size”" in plain(box.label)).check()
    press(app)
    press(app, "Create link")
    assert links(app)[0].pin and open_shared(links(app)[0].source.name).table["size"].count == 120


def test_the_pages_never_speak_of_the_command_line(open_page):
    for query in ("sample=penguins&target=species&feature=sex", "sample=cars&target=mpg&ahead=3"):
        said = words(open_page(query=query))
        assert "hoose one" in said and "--" not in said
