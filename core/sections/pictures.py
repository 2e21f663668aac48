"""The sections' charts. Altair is imported only on use, since the command line draws nothing."""

from collections.abc import Callable, Hashable
from importlib import import_module
from typing import TYPE_CHECKING

from core.analysis import Analysis
from core.checks.run import findings
from core.explain.curves import effect_curve
from core.explain.effects import Effects
from core.sections.blocks import Memo, Picture, Result

if TYPE_CHECKING:
    from core.charts.base import Chart


def _chart(name: str) -> Callable[..., "Chart"]:
    module, function = name.split(".")
    return getattr(import_module(f"core.charts.{module}"), function)


def _from_data(analysis: Result, memo: Memo, name: str, *args: Hashable) -> "Chart":
    return _chart(name)(*args)


def _from_analysis(analysis: Result, memo: Memo, name: str, *args: Hashable) -> "Chart":
    return _chart(name)(analysis, *args)


def of_data(name: str, *args: Hashable) -> Picture:
    """Returns the picture that a function of `core.charts`, named as in 'bars.bar_chart', draws of `args`."""
    return Picture(_from_data, (name, *args))


def of_analysis(name: str, *args: Hashable) -> Picture:
    """The same, for a function that takes the analysis first."""
    return Picture(_from_analysis, (name, *args))


def effect(analysis: Analysis, memo: Memo, feature: str) -> "Chart":
    return _chart("effects.effect_chart")(effect_curve(memo(Effects, analysis), feature))


def how_to_read(analysis: Analysis, memo: Memo, check: str) -> str:
    from core.charts.diagnostics import how_to_read

    plot = next(finding.plot for finding in memo(findings, analysis) if finding.name == check)
    return how_to_read(analysis, plot) if plot else ""
