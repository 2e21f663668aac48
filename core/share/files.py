"""The folder or bucket under the store. A file is either there whole or not there."""

import errno
import logging
import os
import posixpath
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import fsspec

from core.errors import StoreError

PARTIAL = ".part"
_BUCKET = "s3://"
_UNREACHABLE = "The store of shared data cannot be reached; try again in a moment, or tell the host."
_ONE_REQUEST = 2**31  # an upload in several parts would leave them behind, unseen, if it broke off
# A call to a bucket gets this long, retries included, and more for the bytes that it carries.
_DEADLINE_SECONDS, _SLOWEST_BYTES_A_SECOND = 8, 500_000
_CLIENT = {"connect_timeout": 3, "retries": {"total_max_attempts": 2, "mode": "standard"}}


@dataclass(frozen=True)
class File:
    name: str
    size: int
    written: float  # seconds since 1970


class Files:
    """Make one for each action: once a call has hung, later ones fail at once, so that the waits do not add up."""

    def __init__(self, location: str) -> None:
        self._hung = False
        self.in_bucket = location.startswith(_BUCKET)
        if self.in_bucket:
            # Without keys, the AWS client would ask a metadata address for some; a host must opt in to that.
            os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
            endpoint = os.environ.get("AWS_ENDPOINT_URL")
            self._fs = fsspec.filesystem("s3", endpoint_url=endpoint, use_listings_cache=False, config_kwargs=_CLIENT)
            self._fs.retries = 1
            self._root = location.removeprefix(_BUCKET).strip("/")
        elif "://" in location:
            raise StoreError("SLOPEWISE_STORE must name a folder or an s3:// bucket; ask the host to change it.")
        else:
            self._fs, self._root = fsspec.filesystem("file"), Path(location).expanduser().absolute().as_posix()

    def read(self, name: str, size: int = 0) -> bytes | None:
        """Returns `None` if there is no such file. A large one needs its `size`, to be given enough time."""
        with self._plain_errors():
            try:
                return self._fs.cat_file(f"{self._root}/{name}", **self._deadline(size))
            except FileNotFoundError:
                if self.in_bucket and not self._fs.exists(self._root.partition("/")[0], **self._deadline()):
                    raise
                return None

    def size(self, name: str) -> int | None:
        """Returns `None` if there is no such file."""
        with self._plain_errors(), suppress(FileNotFoundError):
            return self._fs.info(f"{self._root}/{name}", **self._deadline())["size"]
        return None

    def write(self, name: str, data: bytes) -> None:
        path = f"{self._root}/{name}"
        with self._plain_errors():
            if self.in_bucket:
                self._fs.pipe_file(path, data, chunksize=_ONE_REQUEST, **self._deadline(len(data)))
                return
            Path(path).parent.mkdir(0o700, parents=True, exist_ok=True)
            try:
                with self._fs.open(path + PARTIAL, "wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                Path(path + PARTIAL).replace(path)
            finally:
                Path(path + PARTIAL).unlink(missing_ok=True)

    def remove(self, name: str) -> None:
        with self._plain_errors(), suppress(FileNotFoundError):
            self._fs.rm_file(f"{self._root}/{name}", **self._deadline())

    def within(self, folder: str) -> list[File]:
        with self._plain_errors(), suppress(FileNotFoundError):
            return [
                File(
                    f"{folder}/{posixpath.basename(found['name'])}",
                    found["size"],
                    found["LastModified"].timestamp() if self.in_bucket else found["mtime"],
                )
                for found in self._fs.ls(f"{self._root}/{folder}", detail=True, **self._deadline())
                if found["type"] == "file"
            ]
        return []

    def _deadline(self, size: int = 0) -> dict[str, float]:
        return {"timeout": _DEADLINE_SECONDS + size / _SLOWEST_BYTES_A_SECOND} if self.in_bucket else {}

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        """The cause goes to the host's log, since it names paths and addresses."""
        if self._hung:
            raise StoreError(_UNREACHABLE)
        started = time.monotonic()
        try:
            yield
        except Exception as error:  # s3fs lets through those of botocore and aiohttp, which share no base
            self._hung = self.in_bucket and time.monotonic() - started >= _DEADLINE_SECONDS / 2
            # A file's name holds the id, which is the key to the data.
            logging.getLogger("slopewise").error("The store failed: %s", re.sub("[0-9a-f]{32}", "ID", repr(error)))
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise StoreError("The store's disk is full; ask the host to make room.") from error
            raise StoreError(_UNREACHABLE) from error
