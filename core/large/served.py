"""The table that the server was started on with --dask. Nothing that a visitor does can set it."""

from dataclasses import dataclass

from core.large.cluster import Cluster
from core.large.table import LargeTable


@dataclass(frozen=True)
class Served:
    table: LargeTable
    cluster: Cluster


current: Served | None = None
