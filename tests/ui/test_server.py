"""Streamlit's own checks, run in this process under the app's settings. No lookup is real, and nothing listens."""

import json
import re
import runpy
import sys
from pathlib import Path

import pytest
from streamlit import config, net_util
from streamlit.web import bootstrap, cli
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from core.cli import main

ROOT = Path(__file__).parents[2]
DOCKER = json.loads(re.search(r"^CMD (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1])


@pytest.fixture
def lookups(monkeypatch):
    """Lists the lookups asked for. Starting the server only prints its welcome, and meets a page of another site."""
    asked = []

    def run(*_):
        bootstrap._print_url(False)
        asked.append("started")
        assert not _is_origin_allowed("https://elsewhere.example", "localhost:8501")

    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: asked.append(name))
    monkeypatch.setattr(bootstrap, "run", run)
    monkeypatch.setattr(cli, "check_credentials", lambda: None)
    for name in ("_config_options", "_main_script_path"):
        monkeypatch.setattr(config, name, getattr(config, name))
    monkeypatch.setattr(sys, "argv", sys.argv)
    monkeypatch.delitem(sys.modules, "ui.server", raising=False)
    return asked


def start(module, *arguments):
    sys.argv = [module, *arguments]
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module(module, run_name="__main__")


def test_the_container_asks_nobody_for_its_address(lookups):
    assert DOCKER[:2] == ["python", "-m"]
    start(*DOCKER[2:])
    assert lookups == ["started"]


def test_the_command_asks_nobody_for_its_address(lookups):
    with pytest.raises(SystemExit, match="0"):
        main.run([])
    assert lookups == ["started"]


def test_streamlit_run_asks_nobody_at_the_start(lookups):
    start("streamlit", "run", str(ROOT / "streamlit_app.py"), *DOCKER[3:])
    assert lookups[0] == "started"


def test_only_this_machines_names_are_accepted_until_the_host_gives_others(lookups, monkeypatch):
    def accepted():
        start("ui.server")
        hosts = ["127.0.0.1:8501", "localhost:8501", "[::1]:8501", "team.streamlit.app", "a.example", "b.example"]
        return [_is_origin_allowed(f"http://{host}", host) for host in hosts]

    assert accepted() == [True] * 4 + [False] * 2
    monkeypatch.setenv("STREAMLIT_SERVER_ALLOWED_HOSTS", "a.example localhost")
    assert accepted() == [False, True, False, False, True, False]
