"""When threads are used.

On blocks that fit the processor's cache, the numeric libraries' own threads gain little. They also spin while someone
else has the core, which makes a fit many times slower on a busy server. Whole blocks of rows do gain from threads.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache as once
from typing import TypeVar

from threadpoolctl import threadpool_limits

from core.pacing import checkpoint

T = TypeVar("T")


def at_once() -> int:
    """Returns how many threads are worth starting. Arrow's count follows the limits that the host has set."""
    import pyarrow as pa  # --help should not wait for it

    return min(pa.cpu_count(), 4)


def map_blocks(work: Callable[[slice], T], count: int, step: int) -> Iterator[T]:
    """Yields `work` of each slice of `step` rows, in order. Only a few are worked on, or held, at once."""
    blocks = [slice(start, start + step) for start in range(0, count, step)]
    if len(blocks) < 2:
        yield from map(work, blocks)
        return
    with ThreadPoolExecutor(threads := at_once()) as pool:
        for first in range(0, len(blocks), threads):
            checkpoint()
            yield from pool.map(work, blocks[first : first + threads])


@once
def use_one_thread() -> None:
    """For linear algebra in the whole process. The app and the command line call this as they start."""
    import scipy.linalg  # noqa: F401  (only libraries that are loaded can be limited)

    threadpool_limits(1, "blas")
