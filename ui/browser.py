"""What the server remembers for one browser, so that a reload or a sleeping laptop loses nothing.

Streamlit ends a session two minutes after its connection drops. This memory outlives that, and a new session finds
it by a random cookie. The address holds nothing that leads to it, and none of it is ever written to disk.
"""

import gc
import re
import secrets
import threading
import time
from dataclasses import dataclass, field
from functools import cache as once
from weakref import WeakSet

import streamlit as st

from core import limits
from core.share.contents import Contents
from core.share.store import Entry
from core.spec.link import Link, Source
from ui import door
from ui.upload import NewRows, Upload

UPLOAD_SECONDS, MEMORY_SECONDS = 3_600, 86_400  # counted from when the browser's last tab went away
_SWEEP_SECONDS = 300
_MOST_IDLE = 10_000
_COOKIE = "slopewise"


@dataclass(frozen=True)
class Share:
    """A link that this browser made."""

    source: Source
    # The table's digest, what is stored of it, for how many days, and for whom.
    choice: tuple[str, Contents, int | None, tuple[str, ...] | None]
    entry: Entry
    secret: str
    url: str
    rows: int
    made: float  # seconds since 1970


class Tab:
    """Only a live session holds one of these."""


@dataclass(eq=False)
class Memory:
    uploads: list[Upload] = field(default_factory=list)  # the newest last
    settings: dict[tuple[Source, str | None], Link] = field(default_factory=dict)  # by file and sheet; the newest last
    new_rows: NewRows | None = None
    declined: set[Source] = field(default_factory=set)  # the tables for which no step is to be offered
    shares: list[Share] = field(default_factory=list)
    tabs: WeakSet[Tab] = field(default_factory=WeakSet)
    seen: float = field(default_factory=time.time)


class Memories:
    def __init__(self) -> None:
        self._by_cookie: dict[str, Memory] = {}
        self._lock = threading.Lock()

    def open(self, cookie: str, tab: Tab) -> Memory:
        with self._lock:
            memory = self._by_cookie.setdefault(cookie, Memory())
            memory.tabs.add(tab)
            return memory

    def sweep(self, now: float) -> None:
        """Forgets what is too old. Past the budget, the uploads of the browsers that left first go too."""
        with self._lock:
            room, idle = limits.sizes().kept_bytes, []
            for cookie, memory in self._by_cookie.items():
                if memory.tabs:
                    memory.seen = now + _SWEEP_SECONDS  # it may stay until just before the next sweep
                else:
                    idle.append((cookie, memory))
            for place, (cookie, memory) in enumerate(sorted(idle, key=lambda pair: -pair[1].seen)):
                size = sum(upload.size for upload in memory.uploads)
                size += memory.new_rows.upload.size if memory.new_rows else 0
                if size > room or now > memory.seen + UPLOAD_SECONDS:
                    memory.uploads, memory.new_rows, size = [], None, 0
                room -= size
                holds = memory.uploads or memory.new_rows or memory.shares
                if not holds or now > memory.seen + MEMORY_SECONDS or place >= _MOST_IDLE:
                    del self._by_cookie[cookie]


@once
def memories() -> Memories:
    found = Memories()

    def keep_sweeping() -> None:
        while True:
            time.sleep(_SWEEP_SECONDS)
            gc.collect()  # an ended session lets go of its tab only then
            found.sweep(time.time())

    threading.Thread(target=keep_sweeping, name="forget uploads", daemon=True).start()
    return found


def memory() -> Memory:
    """Returns the memory of the browser that this session is in."""
    if "memory" not in st.session_state:
        cookie = str(st.context.cookies.get(_COOKIE))
        st.session_state.cookie = cookie = cookie if re.fullmatch("[0-9a-f]{64}", cookie) else secrets.token_hex(32)
        st.session_state.tab = tab = Tab()
        st.session_state.memory = memories().open(f"{cookie} {door.account()}", tab)  # a browser may be shared
        memories().sweep(time.time())
    return st.session_state.memory


def set_cookie() -> None:
    """Streamlit can read cookies but not set them, so a line of script does."""
    memory()
    cookie = f"{_COOKIE}={st.session_state.cookie}; path=/; max-age={30 * MEMORY_SECONDS}; samesite=strict"
    secure = "(location.protocol === 'https:' ? '; secure' : '')"
    st.html(f"<script>document.cookie = '{cookie}' + {secure}</script>", unsafe_allow_javascript=True)
