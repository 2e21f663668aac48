"""A `cached_property` that takes no lock."""

import functools
from typing import TYPE_CHECKING, Any, TypeVar

T = TypeVar("T")


class cached_property(functools.cached_property[T]):
    """Python 3.11's own holds one lock for all instances, so one visitor's work would stall another's.

    Two threads may both compute a value. They get equal results, and the first is kept.
    """

    if not TYPE_CHECKING:  # type checkers keep the base class's more exact signature

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))
