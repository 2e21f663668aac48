"""A process's peak memory."""

from pathlib import Path

import psutil


def peak_bytes(pid: int | None = None) -> int:
    """Returns Linux's high-water mark; elsewhere, what is held now."""
    if not (status := Path(f"/proc/{pid or 'self'}/status")).exists():
        return psutil.Process(pid).memory_info().rss
    return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0])
