"""The Diagnostics page: can I trust it, and what should I change?"""

from core.analysis import Analysis
from core.forecast.forecast import Forecast
from core.sections import forecast
from ui import frame
from ui.views import findings, residuals, sections
from ui.views import forecast as forecast_views


def show(analysis: Analysis) -> None:
    findings.headline(analysis)
    findings.raised(analysis)
    findings.passed(analysis)
    drawn = [finding.plot for finding in findings.of(analysis)]
    residuals.standard_plots(analysis, drawn)
    residuals.against_features(analysis, drawn)


def show_forecast(result: Forecast) -> None:
    forecast_views.checks(result)
    sections.one(result, forecast.surprises, "The misses over time")


frame.analysis_page("Diagnostics", show, show_forecast)
