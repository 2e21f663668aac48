import socket
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from core.data.read import read
from core.threads import use_one_thread
from tests.making import RNG, unavailable

ROOT = Path(__file__).parent.parent

use_one_thread()
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """Tests may look up this machine and no other."""
    resolve = socket.getaddrinfo

    def only_loopback(host, *args, **kwargs):
        if host not in ("127.0.0.1", "localhost"):
            raise OSError(f"tests do not use the network: {host}")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@pytest.fixture(autouse=True)
def same_noise():
    """A test draws the same numbers whichever tests ran before it."""
    RNG.bit_generator.state = np.random.PCG64(0).state


@pytest.fixture(autouse=True)
def own_store(monkeypatch, tmp_path):
    """No test may see, or tidy, the store of the person who runs it."""
    monkeypatch.setenv("SLOPEWISE_STORE", str(tmp_path / "store"))
    monkeypatch.delenv("SLOPEWISE_MEMORY_MB", raising=False)


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test files, which are not ours to ship."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        unavailable("the outside test files in ../shared are absent")
    return folder


@pytest.fixture
def case(shared):
    """Reads one of the made-up tables in ../shared/cases."""
    return lambda name: read((shared / "cases" / name).read_bytes()).table


def _sample(name):
    @pytest.fixture(scope="session", name=name)
    def table():
        return read((ROOT / "core/data/samples" / f"{name}.csv").read_bytes()).table

    return table


cars, penguins, concrete, galton, houses = map(_sample, ["cars", "penguins", "concrete", "galton", "houses"])
