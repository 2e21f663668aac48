"""Ports of 127.0.0.1 for the servers that tests start."""

import itertools
import os
import socket
import time
import urllib.request
from contextlib import suppress

# Port 0 would not do: the system may give its choice to another program before our server has bound it. It chooses
# from 32768 up, so each test process counts through a stretch of its own below that.
_PORTS = itertools.count(10_000 + os.getpid() % 200 * 100)


def free_port():
    """A port that is free, and that this process has not returned before."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port := next(_PORTS)))
            return port


def wait_for(url, process):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert process.poll() is None, "the server stopped"
        try:
            return opener.open(url, timeout=2).close()
        except OSError:
            time.sleep(0.1)
    raise TimeoutError(url)
