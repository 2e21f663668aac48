"""The Model page: does it beat guessing the average, and what does each feature do?"""

from core.analysis import Analysis
from core.sections import checks, fit
from ui import frame
from ui.views import improve, model_controls, sections


def show(analysis: Analysis) -> None:
    controls = {
        fit.headline: model_controls.first_choices,
        fit.scores: improve.show,
        checks.one_line: model_controls.to_diagnostics,
        fit.coefficients: model_controls.classical_errors,
    }
    sections.show(analysis, controls)


frame.analysis_page("Model", show)
