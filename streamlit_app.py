"""The Model page: the user's question, and its answer."""

from core.analysis import Analysis
from core.forecast.forecast import Forecast
from core.sections import checks, effect, fit, forecast
from ui import frame
from ui.views import all_rows, improve, model_controls, question, sections
from ui.views import forecast as forecast_views


def show(analysis: Analysis) -> None:
    controls: sections.Controls = {
        fit.headline: [model_controls.left_out, all_rows.show],
        effect.headline: [model_controls.left_out, all_rows.show],
        fit.scores: [model_controls.threshold, improve.show],
        fit.scores_apart: [improve.show],
        checks.one_line: [model_controls.to_diagnostics],
        fit.coefficients: [model_controls.classical_errors],
    }
    sections.show(analysis, controls)


def show_forecast(result: Forecast) -> None:
    controls: sections.Controls = {
        forecast.picture: [forecast_views.save, forecast_views.future_values],
        forecast.one_line: [model_controls.to_diagnostics],
    }
    sections.show(result, controls)


frame.analysis_page("Model", show, show_forecast, above=question.show)
