"""Heavy work is admitted by the memory that it is expected to need. The rest waits its turn, with a message."""

import gc
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from core import limits
from ui import allocator, internals, state

_LIGHT = 20 * limits.MB  # work that needs less never waits
_POLL_SECONDS, _MESSAGE_SECONDS = 0.1, 9
_PAGES_AT_ONCE, _PAGE_SECONDS = 2, 1.0
_WAITING = "The server is busy with other large tables. Yours will start in its turn."


class Gate:
    """Lets work in first come, first served, while the sum of its sizes is within the capacity."""

    def __init__(self, capacity: Callable[[], int]) -> None:
        self._capacity, self._in_use = capacity, 0
        self._queue: deque[object] = deque()
        self._changed = threading.Condition()

    def enter(self, size: int, waiting: Callable[[], None]) -> None:
        """Work that is larger than the capacity runs alone. `waiting` is called now and then, and may raise."""
        self._queue.append(ticket := object())
        try:
            while True:
                with self._changed:
                    if self._changed.wait_for(lambda: self._queue[0] is ticket and self._fits(size), _POLL_SECONDS):
                        self._in_use += size
                        return
                waiting()
        finally:
            with self._changed:
                self._queue.remove(ticket)
                self._changed.notify_all()

    def _fits(self, size: int) -> bool:
        return not self._in_use or self._in_use + size <= self._capacity()

    def leave(self, size: int) -> None:
        with self._changed:
            self._in_use -= size
            self._changed.notify_all()


_gate = Gate(lambda: limits.sizes().work_bytes)
_pages = Gate(lambda: _PAGES_AT_ONCE)
_own = threading.local()  # `size` is what this thread was admitted with; it exists only within a `turn`


@contextmanager
def turn() -> Iterator[None]:
    """What `need` takes within this is given back at its end. One within another belongs to the outer one."""
    if hasattr(_own, "size"):
        yield
        return
    _own.size = 0
    try:
        yield
    finally:
        _give_back()
        del _own.size


@contextmanager
def in_line() -> Iterator[None]:
    """Pages are drawn a few at a time: twenty threads that fight for the interpreter take twice as long in all.

    A page that takes long gives up its place and goes on, so that it holds up nobody.
    """
    _pages.enter(1, state.stop_if_abandoned)
    left = threading.Lock()

    def leave() -> None:
        if left.acquire(blocking=False):
            _pages.leave(1)

    (timer := threading.Timer(_PAGE_SECONDS, leave)).start()
    try:
        yield
    finally:
        timer.cancel()
        leave()


def need(size: int) -> None:
    """Waits until this thread may use so many bytes. Never call it within cached work, which others may wait for."""
    if size > max(_LIGHT, getattr(_own, "size", size)):
        _give_back()  # or two threads that both need more could wait for each other
        _gate.enter(size, _reminder())
        _own.size = size


def _give_back() -> None:
    if size := _own.size:
        _own.size = 0
        if size > limits.sizes().work_bytes / 4:
            gc.collect()
            allocator.release()
        _gate.leave(size)


def _reminder() -> Callable[[], None]:
    due = time.monotonic() + 1

    def waiting() -> None:
        nonlocal due
        state.stop_if_abandoned()
        if time.monotonic() > due and internals.has_page():
            due += _MESSAGE_SECONDS
            st.toast(_WAITING, duration="long")

    return waiting
