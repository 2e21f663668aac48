"""The one way in which abandoned work stops.

Every loop over fits, folds or blocks of rows calls `checkpoint`. The app installs a hook there that raises if the
calling thread's visitor has moved on. Elsewhere it does nothing.
"""

from collections.abc import Callable

_hooks: list[Callable[[], None]] = []


def install(hook: Callable[[], None]) -> None:
    _hooks[:] = [hook]


def checkpoint() -> None:
    for hook in _hooks:
        hook()
