"""The Predict page: what does it say for these rows, and how sure is it?"""

from core.analysis import Analysis
from core.forecast.forecast import Forecast
from core.sections import forecast
from ui import frame
from ui.views import forecast as forecast_views
from ui.views import many_rows, sections, what_if


def show(analysis: Analysis) -> None:
    what_if.one_prediction(analysis)
    what_if.honesty(analysis)
    what_if.solving(analysis)
    many_rows.predictions(analysis)
    many_rows.formula(analysis)


def show_forecast(result: Forecast) -> None:
    sections.one(result, forecast.headline)
    forecast_views.future_values(result)
    sections.one(result, forecast.by_period, "The forecast as a table")
    forecast_views.save(result)


frame.analysis_page("Predict", show, show_forecast)
