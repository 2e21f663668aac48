"""The Model page: the user's question, and its answer."""

from core.analysis import Analysis
from core.sections import checks, effect, fit
from ui import frame
from ui.views import improve, model_controls, question, sections


def show(analysis: Analysis) -> None:
    controls = {
        fit.headline: [model_controls.left_out],
        effect.headline: [model_controls.left_out],
        fit.scores: [model_controls.threshold, improve.show],
        fit.scores_apart: [improve.show],
        checks.one_line: [model_controls.to_diagnostics],
        fit.coefficients: [model_controls.classical_errors],
    }
    sections.show(analysis, controls)


frame.analysis_page("Model", show, above=question.show)
