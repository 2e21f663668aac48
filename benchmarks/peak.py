"""A process's peak memory."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


def peak_bytes(pid: int | None = None) -> int:
    """Returns Linux's high-water mark; elsewhere, what is held now."""
    if not (status := Path(f"/proc/{pid or 'self'}/status")).exists():
        return psutil.Process(pid).memory_info().rss
    return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0])


@contextmanager
def with_children(pid: int) -> Iterator[Callable[[], int]]:
    """Yields a function that gives the peak so far of a process and its children together, sampled every 50 ms."""
    parent, done, highest = psutil.Process(pid), threading.Event(), 0

    def watch() -> None:
        nonlocal highest
        while not done.wait(0.05):
            with suppress(psutil.Error):
                # A child that has only just been forked would count its parent's memory again.
                children = [child for child in parent.children(True) if child.cmdline() != parent.cmdline()]
                highest = max(highest, sum(each.memory_info().rss for each in [parent, *children]))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda: max(highest, peak_bytes(pid))
    finally:
        done.set()
