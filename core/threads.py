"""When threads are used.

On blocks that fit the processor's cache, the numeric libraries' own threads gain little. They also spin while someone
else has the core, which makes a fit many times slower on a busy server. Whole blocks of rows do gain from threads.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache as once
from typing import TypeVar

from threadpoolctl import threadpool_limits

from core.pacing import checkpoint

S = TypeVar("S")
T = TypeVar("T")
_NAME = "blocks"


def at_once() -> int:
    """Returns how many threads are worth starting. Arrow's count follows the limits that the host has set."""
    import pyarrow as pa  # --help should not wait for it

    return min(pa.cpu_count(), 4)


def map_threads(work: Callable[[S], T], items: Sequence[S], worthwhile: bool = True) -> Iterator[T]:
    """Yields `work` of each item, in order. Only a few are worked on, or held, at once."""
    if len(items) < 2 or not worthwhile or threading.current_thread().name.startswith(_NAME):
        for item in items:
            checkpoint()
            yield work(item)
        return
    with ThreadPoolExecutor(threads := at_once(), _NAME) as pool:
        running: deque[Future[T]] = deque()
        for item in items:
            checkpoint()
            running.append(pool.submit(copy_context().run, work, item))  # the context has NumPy's error settings
            if len(running) > threads:
                yield running.popleft().result()
        yield from (each.result() for each in running)


def map_blocks(work: Callable[[slice], T], count: int, step: int) -> Iterator[T]:
    """Yields `work` of each slice of `step` rows, in order."""
    return map_threads(work, [slice(start, start + step) for start in range(0, count, step)])


@once
def use_one_thread() -> None:
    """For linear algebra in the whole process. The app and the command line call this as they start."""
    import scipy.linalg  # noqa: F401  (only libraries that are loaded can be limited)

    threadpool_limits(1, "blas")
