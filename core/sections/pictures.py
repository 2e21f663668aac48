"""The sections' charts. Altair is imported only here and only on use, since the command line draws nothing."""

from typing import TYPE_CHECKING

from core.analysis import Analysis
from core.checks.run import findings
from core.explain.curves import effect_curve
from core.explain.effects import Effects
from core.explain.ranking import rank_features
from core.sections.blocks import Memo

if TYPE_CHECKING:
    from core.charts.base import Chart


def predictions(analysis: Analysis, memo: Memo) -> "Chart":
    from core.charts.model import predicted_against_actual

    return predicted_against_actual(analysis)


def coefficients(analysis: Analysis, memo: Memo, standardized: bool) -> "Chart":
    from core.charts.model import coefficient_plot

    return coefficient_plot(analysis, standardized)


def effect(analysis: Analysis, memo: Memo, feature: str) -> "Chart":
    from core.charts.effects import effect_chart

    return effect_chart(effect_curve(memo(Effects, analysis), feature))


def ranking(analysis: Analysis, memo: Memo) -> "Chart":
    from core.charts.model import ranking_bars

    ranked = memo(rank_features, analysis)
    assert ranked
    return ranking_bars(ranked)


def evidence(analysis: Analysis, memo: Memo, check: str) -> "Chart":
    from core.charts.diagnostics import picture

    finding = next(finding for finding in memo(findings, analysis) if finding.name == check)
    assert finding.plot
    return picture(analysis, finding.plot, finding.rows)


def how_to_read(analysis: Analysis, memo: Memo, check: str) -> str:
    from core.charts.diagnostics import how_to_read

    plot = next(finding.plot for finding in memo(findings, analysis) if finding.name == check)
    return how_to_read(plot) if plot else ""
