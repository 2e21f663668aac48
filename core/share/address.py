"""What the app's own address says about the links that it hands out."""

from pathlib import Path
from urllib.parse import urlsplit

_CLOUD_CHECKOUTS = Path("/mount/src")
_CLOUD_FRAME = "/~/+"


def public(url: str) -> str:
    """Community Cloud runs the app in a frame, at an inner path that links should not have."""
    url = url.replace(_CLOUD_FRAME, "", 1)
    return f"{url}/" if url and not urlsplit(url).path else url


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")


def disk_is_wiped(url: str) -> bool:
    """On Streamlit Community Cloud. It has no documented sign, so either of two usual ones counts."""
    return (urlsplit(url).hostname or "").endswith(".streamlit.app") or Path(__file__).is_relative_to(_CLOUD_CHECKOUTS)
