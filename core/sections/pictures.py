"""The pictures of the sections. Each names a function of `core.charts`, which is called only if it is drawn."""

from collections.abc import Callable, Hashable

from core.analysis import Analysis, Result
from core.charts.base import Chart
from core.charts.effects import effect_chart
from core.explain.curves import effect_curve
from core.explain.effects import Effects
from core.sections.blocks import Memo, Picture


def of_data(chart: Callable[..., Chart], *args: Hashable) -> Picture:
    """Returns the picture `chart(*args)`."""
    return Picture(_from_data, (chart, *args))


def of_result(chart: Callable[..., Chart], *args: Hashable) -> Picture:
    """Returns the picture `chart(result, *args)`."""
    return Picture(_from_result, (chart, *args))


def of_feature(name: str) -> Picture:
    """Returns the picture of what one feature does."""
    return Picture(_feature_chart, (name,))


def _from_data(result: Result, memo: Memo, chart: Callable[..., Chart], *args: Hashable) -> Chart:
    return chart(*args)


def _from_result(result: Result, memo: Memo, chart: Callable[..., Chart], *args: Hashable) -> Chart:
    return chart(result, *args)


def _feature_chart(analysis: Analysis, memo: Memo, name: str) -> Chart:
    return effect_chart(effect_curve(memo(Effects, analysis), name))
