"""Opening the dashboard."""

import os
import runpy
import sys
from pathlib import Path

from core.cli.inputs import file_bytes
from core.data.read import read
from core.errors import SpecError


def serve(file: Path | None, port: int | None) -> None:
    if port is not None and not 0 < port < 2**16:
        raise SpecError("A port runs from 1 to 65535.")
    if file:
        read(file_bytes(file))  # a bad file is better refused here than in the browser
        os.environ["SLOPEWISE_FILE"] = str(file.resolve())

    # As a module, not an import: core holds nothing of Streamlit's, and the server takes over this process.
    sys.argv = ["slopewise", "--server.address", "127.0.0.1"]
    sys.argv += ["--server.port", str(port)] if port else []
    runpy.run_module("ui.server", run_name="__main__")
