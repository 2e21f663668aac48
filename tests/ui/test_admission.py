import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ui import admission
from ui.admission import Gate

MB = 1_000_000


def give_up():
    raise InterruptedError


def admits(gate, size):
    try:
        gate.enter(size, give_up)
    except InterruptedError:
        return False
    return True


def test_work_is_admitted_while_it_fits_and_too_large_work_runs_alone():
    gate = Gate(lambda: 10)
    assert [admits(gate, size) for size in (6, 5, 4, 1)] == [True, False, True, False]
    gate.leave(6)
    assert not admits(gate, 99)
    gate.leave(4)
    assert admits(gate, 99) and not admits(gate, 1)


def test_small_work_does_not_overtake_large_work_that_waits():
    gate, waiting = Gate(lambda: 10), threading.Event()
    assert admits(gate, 6)
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(gate.enter, 8, waiting.set)
        waiting.wait()
        overtook = admits(gate, 1)
        gate.leave(6)
        large.result(20)
    assert not overtook and admits(gate, 2)


def test_a_turn_gives_its_memory_back_even_when_it_fails(monkeypatch):
    monkeypatch.setattr(admission, "_gate", gate := Gate(lambda: 100 * MB))
    with pytest.raises(ZeroDivisionError), admission.turn():
        admission.need(50 * MB)
        with admission.turn():
            admission.need(90 * MB)
        assert not admits(gate, 20 * MB)
        _ = 1 / 0
    assert admits(gate, 100 * MB)


def test_a_slow_page_gives_up_its_place_in_line_once(monkeypatch):
    monkeypatch.setattr(admission, "_pages", gate := Gate(lambda: 1))
    monkeypatch.setattr(admission, "_PAGE_SECONDS", 0)
    with admission.in_line(), admission.in_line():  # the second would wait for ever behind the first
        pass
    gate.enter(1, lambda: None)
    assert not admits(gate, 1)
