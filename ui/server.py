"""Starts the app: `python -m ui.server`, with any options of `streamlit run`."""

import sys
from pathlib import Path

from ui import internals

_APP = Path(__file__).parent.parent / "streamlit_app.py"


if __name__ == "__main__":
    internals.set_up_server()
    internals.run_server([str(_APP), *sys.argv[1:]])
