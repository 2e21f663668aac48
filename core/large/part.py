"""A piece of a file that one worker reads. `parquet.py` and `text.py` have the two kinds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from core.data.remarks import Log
from core.data.table import Column
from core.errors import FileError, SlopewiseError

Cells = Callable[[Log], list[Column]]  # some rows in memory, which give their columns as the log asks


@dataclass(frozen=True)
class File:
    system: Any  # fsspec's
    path: str
    name: str  # for the user: its path within the table's folder
    size: int

    def __str__(self) -> str:
        return self.name

    def read(self, start: int, stop: int) -> bytes:
        return self.system.cat_file(self.path, start=start, end=stop)


@dataclass(frozen=True)
class Part(ABC):
    file: File
    start: int  # what these count is up to each kind
    stop: int
    expected_rows: int

    def __str__(self) -> str:
        return self.file.name

    @abstractmethod
    def blocks(self, log: Log, names: Collection[str] | None) -> Iterator[tuple[str, Cells]]:
        """Yields a name for some of its rows, and their cells. Columns other than `names` may be left out."""


@contextmanager
def naming(where: object) -> Iterator[None]:
    """Makes any fault say where it was found."""
    try:
        yield
    except SlopewiseError as error:
        raise type(error)(f"In {where}: {error}") from error
    except (FileNotFoundError, PermissionError) as error:
        raise FileError(f"{where} cannot be opened; check that every worker can read it.") from error
    except (pa.ArrowException, OSError) as error:
        raise FileError(f"{where} is damaged or cut short; write it again, or leave it out.") from error
