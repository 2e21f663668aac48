"""The Predict page: what does it say for these rows, and how sure is it?"""

from core.analysis import Analysis
from ui import frame
from ui.views import many_rows, what_if


def show(analysis: Analysis) -> None:
    what_if.one_prediction(analysis)
    what_if.honesty(analysis)
    what_if.solving(analysis)
    many_rows.predictions(analysis)
    many_rows.formula(analysis)


frame.analysis_page("Predict", show)
