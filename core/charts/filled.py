"""A chart whose description is built once, and then given new data.

Building a description in Altair takes longer than fitting most models. So the charts that are redrawn at every change
come in two parts: a `@described` function of titles and options, and the frames that fill it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any, ParamSpec

import numpy as np
import pandas as pd

from core.charts.altair import alt

P = ParamSpec("P")
Description = Mapping[str, Any]


def named(name: str) -> alt.Chart:
    """Returns a chart of the frame that will be given under this name."""
    return alt.Chart({"name": name})


def described(build: Callable[P, Any]) -> Callable[P, Description]:
    """Makes a function that builds an Altair chart return its description, which is kept and must not be changed."""

    @lru_cache(maxsize=512)
    @wraps(build)
    def description(*args: Any, **options: Any) -> Description:
        return build(*args, **options).to_dict(validate=False)

    return description  # type: ignore[return-value]


@dataclass(frozen=True, eq=False)
class Filled:
    description: Description
    frames: Mapping[str, pd.DataFrame]
    properties: Mapping[str, Any] = field(default_factory=dict)  # those that follow the data, such as the height

    def with_frames(self) -> dict[str, Any]:
        """Returns the Vega-Lite specification, with a frame for each of its datasets."""
        fixed = {name: pd.DataFrame(rows) for name, rows in self.description.get("datasets", {}).items()}
        return {**self.description, **self.properties, "datasets": fixed | dict(self.frames)}

    def to_dict(self, validate: bool = False) -> dict[str, Any]:
        """Returns the specification as an Altair chart would."""
        spec = self.with_frames()
        return spec | {"datasets": {name: list(records(frame)) for name, frame in spec["datasets"].items()}}


def records(frame: pd.DataFrame) -> tuple[dict[str, Any], ...]:
    """Returns the rows as JSON can hold them."""
    columns = (
        [None if v != v or v in (np.inf, -np.inf) else v for v in values.tolist()] for _, values in frame.items()
    )
    return tuple(dict(zip(frame.columns, row, strict=True)) for row in zip(*columns, strict=True))


def in_order(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Returns a frame with the field that `base.AS_GIVEN` sorts by."""
    return pd.DataFrame({**columns, "place": np.arange(len(next(iter(columns.values()))), dtype=float)})
