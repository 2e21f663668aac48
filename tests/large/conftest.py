import pytest
from distributed import Client

from core.large import parquet, text
from core.large.cluster import Cluster, local_cluster


@pytest.fixture(scope="module")
def cluster():
    """Its workers are threads of this process, which start at once. `test_cluster.py` has real ones."""
    with local_cluster(n_workers=2, processes=False) as local, Client(local, set_as_default=False) as client:
        yield Cluster(client)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(parquet, "PART_CELLS", 5_000)
    monkeypatch.setattr(parquet, "BLOCK_CELLS", 2_500)
    monkeypatch.setattr(text, "PART_BYTES", 20_000)
