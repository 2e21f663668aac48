import time

from ui.browser import Memories, Tab
from ui.upload import Upload


def visitor(memories, cookie, size=10):
    tab = Tab()
    memories.open(cookie, tab).uploads.append(Upload.of("file", b"x" * size))
    return tab


def has_upload(memories, cookie):
    return bool(memories.open(cookie, Tab()).uploads)


def test_an_upload_lasts_while_a_tab_is_open_and_an_hour_beyond():
    memories, now = Memories(), time.time()
    tab = visitor(memories, "a")
    memories.sweep(now + 50_000)
    del tab
    memories.sweep(now + 50_000 + 3_800)
    assert has_upload(memories, "a") and not has_upload(memories, "b")
    memories.sweep(now + 50_000 + 4_000)
    assert not has_upload(memories, "a")


def test_past_the_budget_those_who_left_first_lose_their_uploads(monkeypatch):
    monkeypatch.setenv("SLOPEWISE_MEMORY_MB", "700")  # leaves 10 MB for them
    memories, now = Memories(), time.time()
    tabs = [visitor(memories, cookie, 4_000_000) for cookie in "abcd"]
    for step in range(4):
        memories.sweep(now + step)
        del tabs[: step < 3]
    assert [has_upload(memories, cookie) for cookie in "abcd"] == [False, True, True, True]
