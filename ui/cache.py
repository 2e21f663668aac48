"""One cache for all visitors, bounded in bytes.

Streamlit's own decorators count entries rather than bytes, and hash only a sample of a large frame. Every key
here holds the digest of a table or a file that the caller has in hand, never one taken from an address, so a
visitor can reach only what they could have computed themselves.
"""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from core import limits
from core.analysis import Result
from core.data.table import Table
from core.spec.spec import Spec
from ui import state

T = TypeVar("T")
_SMALL = (str, int, float, type(None), Spec)
_OVERHEAD = 2_000  # an entry's key and its place in the cache
_FEW_CELLS, _CELL = 20_000, 30  # so small a frame is not worth measuring
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class _Entry:
    value: Any
    size: int
    tables: dict[int, int]  # bytes by identity: entries share tables, which count once


class Cache:
    """The least recently used go first. `interrupt` is called during a wait, and may raise to end it."""

    def __init__(self, interrupt: Callable[[], None] = lambda: None) -> None:
        self._interrupt = interrupt
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._working: dict[Hashable, threading.Event] = {}
        self._tables: dict[int, tuple[int, int]] = {}  # by identity: the entries that hold each, and its bytes
        self.size = 0
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        """Visitors who ask for the same thing at once wait for one piece of work."""
        while True:
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    return self._entries[key].value
                if (other := self._working.get(key)) is None:
                    self._working[key] = done = threading.Event()
                    break
            while not other.wait(_POLL_SECONDS):
                self._interrupt()
        try:
            value = work()
            tables: dict[int, int] = {}
            entry = _Entry(value, _OVERHEAD + _weigh(value, set(), tables), tables)
            with self._lock:
                self._add(key, entry)
            return value
        finally:
            with self._lock:
                del self._working[key]
            done.set()

    def clear(self) -> None:
        with self._lock:
            while self._entries:
                self._count(self._entries.popitem()[1], -1)

    def _add(self, key: Hashable, entry: _Entry) -> None:
        self._entries[key] = entry
        self._count(entry, 1)
        budget = limits.sizes().cache_bytes
        while len(self._entries) > 1 and self.size > budget:
            self._count(self._entries.popitem(last=False)[1], -1)

    def _count(self, entry: _Entry, sign: int) -> None:
        self.size += sign * entry.size
        for identity, size in entry.tables.items():
            holders, size = self._tables.pop(identity, (0, size))
            self.size += size * (bool(holders + sign) - bool(holders))
            if holders + sign:
                self._tables[identity] = (holders + sign, size)


def _weigh(value: Any, seen: set[int], tables: dict[int, int]) -> int:
    if isinstance(value, _SMALL):
        return sys.getsizeof(value)
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, Table):
        # Columns later add a mask of gaps, and some their level codes.
        tables[id(value)] = value.nbytes + 2 * len(value) * len(value.columns)
        return 0
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series):
        return _CELL * value.size if value.size < _FEW_CELLS else int(np.sum(value.memory_usage(deep=True)))
    return sys.getsizeof(value) + sum(_weigh(part, seen, tables) for part in _parts(value))


def _parts(value: Any) -> Iterable[Any]:
    """Returns what an object holds, as a copy: other threads may be adding to its cached properties."""
    if isinstance(value, list | tuple):
        return tuple(value)
    if type(value).__module__.startswith(("core.", "ui.")):
        value = getattr(value, "__dict__", None)
    return value.copy().values() if isinstance(value, dict) else ()


entries = Cache(state.stop_if_abandoned)
cached = entries.get


def key_of(subject: Table | Result, function: Callable[..., Any], *args: Hashable) -> Hashable:
    about = subject.digest if isinstance(subject, Table) else (subject.table.digest, subject.spec)
    return about, function.__module__, function.__qualname__, args


def result(function: Callable[..., T], subject: Any, *args: Hashable) -> T:
    """`function(subject, *args)`, worked out once. The subject is a Table or a Result; never change the result."""
    return cached(key_of(subject, function, *args), lambda: function(subject, *args))
