"""The Predict page: what does it say for these rows, and how sure is it?"""

from core.analysis import Analysis
from ui import frame, text
from ui.views import best, many_rows, what_if


def show(analysis: Analysis) -> None:
    if best_first := analysis.spec.question.of_set_runs:  # an experiment is run to find its best settings
        best.show(analysis)
        text.heading("Any other settings")
    what_if.one_prediction(analysis, leading=not best_first)
    what_if.honesty(analysis)
    what_if.solving(analysis)
    if not best_first:
        best.show(analysis)
    many_rows.predictions(analysis)
    many_rows.formula(analysis)


frame.analysis_page("Predict", show)
