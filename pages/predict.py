"""The Predict page: what does it say for these rows, and how sure is it?"""

from core.analysis import Analysis
from ui import frame
from ui.views import best, many_rows, what_if


def show(analysis: Analysis) -> None:
    # An experiment is run to find its best settings, so they come first.
    parts = [what_if.one_prediction, what_if.honesty, what_if.solving]
    parts.insert(0 if analysis.spec.question.of_set_runs else len(parts), best.show)
    for part in parts:
        part(analysis)
    many_rows.predictions(analysis)
    many_rows.formula(analysis)


frame.analysis_page("Predict", show)
