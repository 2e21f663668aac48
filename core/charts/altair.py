"""Altair, imported when the first chart is built. That takes half a second, and the command line draws nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["alt"]


class _OnFirstUse:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("altair"), name)


if TYPE_CHECKING:
    import altair as alt
else:
    alt = _OnFirstUse()
