import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.data.table import Column
from tests.making import table_of
from ui.cache import Cache

MB = 1_000_000


@pytest.fixture
def cache(monkeypatch):
    monkeypatch.setenv("SLOPEWISE_MEMORY_MB", "850")  # 50 MB of cache
    return Cache()


def test_the_least_recently_used_go_once_the_bytes_run_out(cache):
    made = []
    for key in "abacab":
        cache.get(key, lambda key=key: made.append(key) or np.zeros(20 * MB, np.int8))
    assert "".join(made) == "abcb"
    assert 40 * MB <= cache.size <= 50 * MB


def test_a_table_counts_once_however_many_entries_hold_it(cache):
    table = table_of(x=np.zeros(MB))
    for key in range(10):
        cache.get(key, lambda: (table, "something of it"))
    assert 8 * MB < cache.size < 11 * MB


def test_visitors_who_ask_at_once_share_one_piece_of_work(cache):
    together = threading.Barrier(8)

    def ask(_):
        together.wait()
        return cache.get("key", lambda: threading.Event().wait(0.05) or object())

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(ask, range(8)))) == 1


def test_a_visitor_who_moves_on_stops_waiting_and_the_work_goes_on():
    def moved_on():
        raise InterruptedError

    cache, started, finish = Cache(moved_on), threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(cache.get, "key", lambda: started.set() or finish.wait(20))
        started.wait()
        with pytest.raises(InterruptedError):
            cache.get("key", lambda: "worked out twice")
        finish.set()
    assert first.result() is cache.get("key", lambda: "worked out twice") is True


def test_an_object_may_be_filled_while_it_is_weighed(cache):
    class Filler:
        def __sizeof__(self):  # stands for another thread, which sets a cached property at this moment
            column.kind  # noqa: B018
            return 0

    column = Column(Filler(), table_of(x=[1.0])["x"].values)
    assert cache.get("key", lambda: column) is column


def test_a_failure_is_not_remembered(cache):
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 5) == 5
