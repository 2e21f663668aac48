"""The memory that a server has, where its host does not say."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from core import limits


def available_mb(root: Path = Path("/")) -> int:
    """Returns the machine's memory or, if that is lower, the limit of this process's container or service."""
    found, groups = [psutil.virtual_memory().total], root / "sys/fs/cgroup"
    paths = ["/"]
    with suppress(OSError):
        paths += [line.split(":", 2)[2] for line in (root / "proc/self/cgroup").read_text().splitlines()]
    for group in {each.relative_to("/") for path in paths for each in (Path(path), *Path(path).parents) if each.root}:
        for limit in (groups / group / "memory.max", groups / "memory" / group / "memory.limit_in_bytes"):  # v2, v1
            with suppress(OSError, ValueError):  # no limit is written "max"
                found.append(int(limit.read_text()))
    return min(found) // limits.MB


def adopt() -> None:
    """Makes that the budget, for this process and those that it starts."""
    if not os.environ.get("SLOPEWISE_MEMORY_MB"):
        os.environ["SLOPEWISE_MEMORY_MB"] = str(max(limits.LEAST_MB, available_mb()))
