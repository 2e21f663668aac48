"""The Compare page: does a more complex model earn its complexity?"""

import streamlit as st

from core.analysis import Analysis
from ui import frame
from ui.views import comparison, complexity, pinned


def show(analysis: Analysis) -> None:
    top = st.container()
    # The pin is quick, so it is drawn before the slow fits above it.
    pinned.show(analysis)
    with top:
        comparison.all_models(analysis)
    complexity.degrees(analysis)
    complexity.paths(analysis)


frame.analysis_page("Compare", show)
