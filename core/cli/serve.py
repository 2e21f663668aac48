"""Opening the dashboard."""

import os
import runpy
import sys
from argparse import Namespace
from pathlib import Path

from core.cli.inputs import file_bytes, link_of
from core.data.read import read
from core.errors import SpecError
from core.spec.reading import Reading


def serve(options: Namespace) -> None:
    if options.port is not None and not 0 < options.port < 2**16:
        raise SpecError("A port runs from 1 to 65535.")
    if options.dask is not None:
        from core.cli.large import serving

        with serving(options):
            return _run(options.port)
    if link_of(options).reading != Reading():
        raise SpecError("Options on reading the file go with --dask; without it, set them on the Data page.")
    if options.file:
        read(file_bytes(file := Path(options.file)))  # a bad file is better refused here than in the browser
        os.environ["SLOPEWISE_FILE"] = str(file.resolve())
    return _run(options.port)


def _run(port: int | None) -> None:
    # As a module, not an import: core holds nothing of Streamlit's, and the server takes over this process.
    sys.argv = ["slopewise", "--server.address", "127.0.0.1"]
    sys.argv += ["--server.port", str(port)] if port else []
    runpy.run_module("ui.server", run_name="__main__")
