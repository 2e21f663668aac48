"""Running a function on every part, on a Dask cluster."""

import logging
import multiprocessing
import os
import pickle
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from core.errors import ClusterError, SlopewiseError
from core.pacing import checkpoint
from core.threads import use_one_thread

T = TypeVar("T")
Progress = Callable[[str, float], object]  # is told what a pass does, and the share of it that is done

_POLL_SECONDS, _CONNECT_SECONDS, _PATIENCE_SECONDS = 0.2, 10, 60


@dataclass(frozen=True)
class Cluster:
    client: Any
    progress: Progress = lambda doing, share: None

    def map(self, work: Callable[[Any], T], items: Sequence[Any], doing: str) -> Iterator[T]:
        """Yields `work(item)` for each item in order, so that no sum depends on which worker was quickest."""
        from distributed import KilledWorker

        waiting = deque(self.client.map(_task(pickle.dumps(work)), list(map(pickle.dumps, items)), pure=False))
        try:
            for done, item in enumerate(items):
                self._wait(waiting[0], doing, done / len(items))
                try:
                    result = pickle.loads(waiting.popleft().result())
                except KilledWorker as error:
                    raise ClusterError(f"Workers keep dying on {item}; give each of them more memory.") from error
                except ImportError as error:
                    raise ClusterError("A worker lacks Slopewise; install this version of it on each.") from error
                if isinstance(result, SlopewiseError):
                    raise result
                yield result
            self.progress(doing, 1.0)
        finally:
            waiting.clear()  # Dask drops the work that nobody holds

    def _wait(self, future: Any, doing: str, share: float) -> None:
        due, stalled = time.monotonic() + _PATIENCE_SECONDS, 0
        while True:
            checkpoint()
            self.progress(doing, share)
            if future.cancelled() or self.client.status != "running":
                raise ClusterError("The connection to the Dask cluster was lost; start again.")
            with suppress(TimeoutError, CancelledError):
                future.exception(_POLL_SECONDS)
                return
            if time.monotonic() > due:
                due, workers = due + _PATIENCE_SECONDS, self.client.scheduler_info(-1)["workers"].values()
                stalled = 0 if any(each["status"] == "running" for each in workers) else stalled + 1
                if stalled > 1:
                    raise ClusterError("The cluster's workers are gone, or out of memory; give each at least 500 MB.")


def _task(work: bytes) -> Callable[[bytes], Any]:
    """Returns a function that travels whole, so that the scheduler needs nothing of ours.

    An installed Slopewise keeps `core` inside its own folder, which a worker must first be shown.
    """

    def slopewise(item: bytes) -> Any:
        import sys

        if (found := find_spec("slopewise")) and (folder := os.path.dirname(found.origin or "")) not in sys.path:  # noqa: PTH120
            sys.path.insert(0, folder)
        from core.large.cluster import attempt

        return attempt(work, item)

    return slopewise


def attempt(work: bytes, item: bytes) -> bytes:
    """Runs on a worker. A fault of the table is a result, so that the first in the table's order is the one told."""
    use_one_thread()
    try:
        result = pickle.loads(work)(pickle.loads(item))
    except SlopewiseError as error:
        result = error
    return pickle.dumps(result)  # Dask would weigh and pack each of its many small pieces apart


@contextmanager
def connected(address: str, progress: Progress) -> Iterator[Cluster]:
    """With an empty address, the cluster is a new one on this machine."""
    if not find_spec("distributed") or not (address or find_spec("cryptography")):
        raise ClusterError('--dask needs Dask; in the Slopewise folder, run: pip install ".[dask]"')
    from distributed import Client

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with nullcontext((address, None)) if address else _local_address() as (scheduler, security):
        try:
            client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False, security=security)
        except (OSError, ValueError, RuntimeError) as error:
            raise ClusterError(f"No Dask scheduler answers at {scheduler}; check the address.") from error
        with client:
            yield Cluster(client, progress)


@contextmanager
def _local_address() -> Iterator[tuple[str, Any]]:
    """Yields the address of a new cluster, and the credentials that it asks for. It has a process of its own.

    A worker that is restarted runs its parent's main script first, and in the app's process that is one of the pages.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    (host := context.Process(target=_host, args=(theirs,))).start()
    theirs.close()
    try:
        try:
            address = ours.recv()
        except EOFError as error:
            raise ClusterError("The local Dask cluster could not start; give the address of another.") from error
        yield address
    finally:
        ours.close()
        host.join()


def _host(parent: Connection) -> None:
    """Keeps a cluster until the parent has closed its end of the pipe, or died."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with local_cluster() as cluster, suppress(EOFError, OSError):
        parent.send((cluster.scheduler_address, cluster.security))
        parent.recv()


def local_cluster(**options: Any) -> Any:
    """Returns a `LocalCluster` that listens on 127.0.0.1 alone, and serves no pages.

    A cluster runs whatever code it is sent, and every user of this computer can reach its ports. So it lets in only
    those who have its TLS key, which is made for it and lives in memory.
    """
    import dask
    from distributed import LocalCluster

    dask.config.set({f"distributed.{part}.http.routes": [] for part in ("scheduler", "worker")})
    # Dask has the C library return freed memory at once. Each block would then fetch it anew, which doubles the time.
    kept = {"MALLOC_TRIM_THRESHOLD_": 64_000_000, "MALLOC_MMAP_THRESHOLD_": 16_000_000}
    dask.config.set({f"distributed.nanny.pre-spawn-environ.{name}": size for name, size in kept.items()})
    usual = {
        "threads_per_worker": 1,
        "silence_logs": logging.CRITICAL,
        "host": "127.0.0.1",
        "protocol": "tls://",
        "security": True,
    }
    return LocalCluster(**usual | options, dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False})
