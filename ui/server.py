"""Starts the app: `python -m ui.server`, with any options of `streamlit run`."""

import sys
from pathlib import Path

from streamlit import net_util
from streamlit.web import cli

_APP = Path(__file__).parent.parent / "streamlit_app.py"


def prevent_address_lookups() -> None:
    """Stops Streamlit from asking an outside service for this machine's address.

    It asks for its welcome message, which `browser.serverAddress` prevents, and whenever a page of another site
    tries to connect. The only setting that prevents the second would also let that page in.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


if __name__ == "__main__":
    prevent_address_lookups()
    cli.main(["run", str(_APP), *sys.argv[1:]], prog_name="streamlit")
