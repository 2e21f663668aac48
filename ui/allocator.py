"""Making the C library give freed memory back, where it is glibc's. Otherwise a server only ever grows."""

import ctypes
import platform

import pyarrow as pa

_LIBC = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def set_up() -> None:
    """Each of Streamlit's threads would get a heap of its own, and Arrow another, none of which can use the others'."""
    if _LIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)
        pa.set_memory_pool(pa.system_memory_pool())


def release() -> None:
    pa.default_memory_pool().release_unused()
    if _LIBC:
        _LIBC.malloc_trim(0)
