"""The files that a path names: one, a folder of them, or a glob, on this machine or on S3."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import fsspec

from core.errors import FileError
from core.large.part import File

PARQUET_SUFFIXES, _TEXT_SUFFIXES = {".parquet", ".parq", ".pq"}, {".csv", ".tsv"}
_BUCKET = "s3://"


def files_at(path: str) -> list[File]:
    """Returns them in the order of their names, which is the order of the table's rows."""
    if path.startswith(_BUCKET):
        os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")  # as for the store; see docs/hosting.md
        system = fsspec.filesystem("s3", endpoint_url=os.environ.get("AWS_ENDPOINT_URL"), use_listings_cache=False)
    elif "://" in path:
        raise FileError(f"{path} is neither on this machine nor on S3; copy it to one of those.")
    else:
        system = fsspec.filesystem("file")
    try:
        folder = system.isdir(path)
        found = system.find(path, detail=True) if system.exists(path) else system.glob(path, detail=True)
        sizes = dict(sorted(_sizes(system, found, set())))
    except Exception as error:  # the AWS client's errors have no common base with the file system's
        raise FileError(f"{path} cannot be listed ({error}); check the name, and any keys.") from error
    # fsspec writes every path with forward slashes, on Windows too.
    root = system.info(path)["name"] if folder else posixpath.commonpath(list(map(posixpath.dirname, sizes)) or ["."])
    files = [File(system, name, str(PurePosixPath(name).relative_to(root)), size) for name, size in sizes.items()]
    if files[1:] or folder:
        files = _tables_among(files)
    if not files:
        raise FileError(f"There is no table at {path}; check the name.")
    return files


def _sizes(system: Any, found: dict[str, dict[str, Any]], followed: set[str]) -> Iterator[tuple[str, int]]:
    """Yields each file's path and size. A symbolic link counts as what it leads to; fsspec does not follow one."""
    for name, about in found.items():
        if not about.get("islink"):
            if about["type"] != "directory":
                yield name, about["size"]
        elif not (target := Path(name).resolve(strict=True)).is_dir():
            yield name, target.stat().st_size
        elif str(target) not in followed:
            followed.add(str(target))
            yield from _sizes(system, system.find(name, detail=True), followed)


def _tables_among(files: list[File]) -> list[File]:
    """Leaves out what stands beside a table, such as _SUCCESS, checksums and a README."""
    shown = [file for file in files if not any(step[0] in "._" for step in PurePosixPath(file.name).parts)]
    parquet, text = ([file for file in shown if suffix(file) in kind] for kind in (PARQUET_SUFFIXES, _TEXT_SUFFIXES))
    if parquet and text:
        raise FileError(f"{parquet[0]} and {text[0]} are of two formats; name one kind, as in '*.parquet'.")
    notes = [file for file in shown if suffix(file) in (".md", ".txt", ".json", ".log")] if parquet or text else []
    return [file for file in shown if file not in notes]


def suffix(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()
