"""The wheel, unpacked outside the checkout."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import psutil
import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from tests.ports import free_port, wait_for

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-c", "import sys, slopewise; sys.exit(slopewise.main())"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("site"))
    return folder


def test_the_wheel_adds_one_name(site):
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["slopewise"]
    assert (site / "slopewise/.streamlit/config.toml").exists()


def test_the_installed_command_fits_a_sample(site, tmp_path):
    command = [*COMMAND, "fit", "--link", "?v=1&sample=houses", "--json"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True)
    assert json.loads(done.stdout)["coefficients"][1]["standardized"] == pytest.approx(124.07, abs=5e-3)


def test_the_installed_command_serves_on_loopback_alone(site, tmp_path):
    port, environment = free_port(), {"PYTHONPATH": str(site), "STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen([*COMMAND, "--port", str(port)], cwd=tmp_path, env=os.environ | environment) as server:
        try:
            wait_for(f"http://127.0.0.1:{port}/_stcore/health", server)
            listening = [c.laddr for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
        finally:
            server.kill()
    assert listening == [("127.0.0.1", port)]


def test_the_pinned_requirements_satisfy_the_project():
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"]
    pins = {pin.name: str(pin.specifier).removeprefix("==") for pin in map(Requirement, lines)}
    for needed in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert pins[needed.name] in needed.specifier
