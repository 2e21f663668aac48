"""`--dask` on a Parquet table that is several times its workers' memory, beside Dask's `lstsq` and a bare read."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dask.array as da
import numpy as np
import pyarrow.parquet as pq
from dask import delayed
from distributed import Client

from benchmarks.markdown import header, row
from benchmarks.peak import peak_bytes
from benchmarks.tables import linear
from benchmarks.timing import timed
from core.large.cluster import Cluster, local_cluster
from core.large.fitting import fit_large
from core.large.table import open_large
from core.spec.reading import Reading
from core.spec.spec import Spec

FILES, ROWS, FEATURES, REPEATS = 100, 250_000, 20, 2
WORKER_BYTES = 500_000_000


@contextmanager
def _workers(count: int, warm_up: Path, limit: int | None = WORKER_BYTES) -> Iterator[Client]:
    """The clock starts once they have imported their libraries."""
    with local_cluster(n_workers=count, memory_limit=limit) as local, Client(local) as client:
        _ours(client, str(warm_up))
        yield client


def _ours(client: Client, path: str) -> tuple[float, float, np.ndarray]:
    """Returns the seconds for the sample and for the fit, and the coefficients."""
    start, cluster = time.perf_counter(), Cluster(client)
    table = open_large(path, Reading(), cluster)
    sampled = time.perf_counter()
    found = fit_large(table, Spec("y").with_features(table.sample.table.names[:-1]), cluster)
    return sampled - start, time.perf_counter() - sampled, np.array([c.raw.value for c in found.coefficients])


def _peak(client: Client) -> str:
    return f"{max(map(peak_bytes, client.run(os.getpid).values())) / 1e6:.0f} MB"


def _read(path: Path) -> int:
    return pq.read_table(path, use_threads=False).num_rows


def _system(path: Path) -> np.ndarray:
    return np.column_stack([np.ones(ROWS), *(column.to_numpy() for column in pq.read_table(path, use_threads=False))])


def _lstsq(files: list[Path]) -> np.ndarray:
    system = da.concatenate([da.from_delayed(delayed(_system)(path), (ROWS, FEATURES + 2), float) for path in files])
    return da.linalg.lstsq(system[:, :-1], system[:, -1])[0].compute()


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{number:03}.parquet" for number in range(FILES)]
        for number, path in enumerate(files):
            linear(ROWS, FEATURES, seed=number).to_parquet(path, use_dictionary=False)
        size = FILES * ROWS * (FEATURES + 1) * 8
        print(f"The table holds {size / 1e9:.1f} GB, {size / 2 / WORKER_BYTES:.1f} times two workers' limit.\n")
        header("work", "rows", "workers", "seconds", "of which the sample", "a worker's peak memory")
        os.sync()  # or the disk would still be busy during the first runs
        seconds, warm_up = {}, Path(folder) / "00[0-3].parquet"
        cases = [(2, f"{folder}/00*", FILES // 10), (2, folder, FILES), (1, folder, FILES)]
        runs: dict[tuple[int, str, int], list[tuple[float, float, str]]] = {case: [] for case in cases}
        for case in cases * REPEATS:
            with _workers(case[0], warm_up) as client:
                sampling, fitting, coefficients = _ours(client, case[1])
                runs[case].append((sampling + fitting, sampling, _peak(client)))
        for (count, _, parts), own in runs.items():
            seconds[count], sampling, peak = min(own)
            row("Slopewise", f"{parts * ROWS:,}", count, f"{seconds[count]:.1f}", f"{sampling:.1f}", peak)
        with _workers(2, warm_up, None) as client:
            reading = min(timed(lambda: client.gather(client.map(_read, files, pure=False)))[0] for _ in range(REPEATS))
            row("only reading the files", f"{FILES * ROWS:,}", 2, f"{reading:.1f}", "", "")
        with _workers(2, warm_up, None) as client:
            solving, theirs = min((timed(lambda: _lstsq(files)) for _ in range(REPEATS)), key=lambda run: run[0])
            row("Dask's `lstsq`, with no memory limit", f"{FILES * ROWS:,}", 2, f"{solving:.1f}", "", _peak(client))
    print(f"\nTwo workers are {seconds[1] / seconds[2]:.2f} times as fast as one.")
    print(f"The fit takes {seconds[2] / reading:.1f} times the reading, and {seconds[2] / solving:.2f} of `lstsq`.")
    print(f"The coefficients differ from those of `lstsq` by at most {np.abs(coefficients - theirs).max():.0e}.")
