"""The pictures of the sections. Each names a function of `core.charts`, which is called only if it is drawn."""

from collections.abc import Callable, Hashable

from core.analysis import Analysis, Result
from core.charts.base import HEIGHT, Chart
from core.charts.effects import effect_chart
from core.explain.curves import Curve, common_scale, effect_curve
from core.explain.effects import Effects
from core.sections.blocks import Memo, Picture


def of_data(chart: Callable[..., Chart], *args: Hashable) -> Picture:
    """Returns the picture `chart(*args)`."""
    return Picture(_from_data, (chart, *args))


def of_result(chart: Callable[..., Chart], *args: Hashable) -> Picture:
    """Returns the picture `chart(result, *args)`."""
    return Picture(_from_result, (chart, *args))


def of_feature(name: str, partner: str | None, together: tuple[str, ...] = ()) -> Picture:
    """Returns the picture of what one feature does, on one scale with those of the features in `together`."""
    return Picture(_feature_chart, (name, partner, together))


def of_line(name: str) -> Picture:
    """Returns the picture of a model's only feature, at full height."""
    return Picture(_line_chart, (name,))


def _line_chart(analysis: Analysis, memo: Memo, name: str) -> Chart:
    return effect_chart(memo(_curve, analysis, name, None), height=HEIGHT + 30)


def _from_data(result: Result, memo: Memo, chart: Callable[..., Chart], *args: Hashable) -> Chart:
    return chart(*args)


def _from_result(result: Result, memo: Memo, chart: Callable[..., Chart], *args: Hashable) -> Chart:
    return chart(result, *args)


def _feature_chart(analysis: Analysis, memo: Memo, name: str, partner: str | None, together: tuple[str, ...]) -> Chart:
    def curve(name: str, partner: str | None) -> Curve:
        return memo(_curve, analysis, name, partner)

    scale = common_scale([curve(each, None) for each in together]) if together else None
    return effect_chart(curve(name, partner), scale)


def _curve(analysis: Analysis, name: str, partner: str | None) -> Curve:
    return effect_curve(Effects(analysis), name, partner)
