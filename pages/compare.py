"""The Compare page: does a more complex model earn its complexity?"""

import streamlit as st

from core.analysis import Analysis
from core.forecast.forecast import Forecast
from core.sections import forecast
from ui import frame
from ui.views import comparison, complexity, pinned, sections


def show(analysis: Analysis) -> None:
    top = st.container()
    # The pin is quick, so it is drawn before the slow fits above it.
    pinned.show(analysis)
    with top:
        comparison.all_models(analysis)
    complexity.degrees(analysis)
    complexity.paths(analysis)


def show_forecast(result: Forecast) -> None:
    sections.one(result, forecast.scores, "The forecast against simple rules")


frame.analysis_page("Compare", show, show_forecast)
