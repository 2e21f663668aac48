"""The controls of a prediction."""

from core.data.table import Table
from core.sections import checks, fit
from core.spec.spec import Spec
from ui.questions import Controls
from ui.views import all_rows, improve, model_controls, rows, what_if


class PredictControls(Controls):
    label = "predict"
    below_sections = {
        checks.alarm: [model_controls.overruling_fix],
        fit.basis: [model_controls.left_out, all_rows.show],
        fit.scores: [model_controls.threshold, what_if.solving_a_line, improve.show],
        checks.one_line: [model_controls.to_diagnostics],
        fit.coefficients: [model_controls.classical_errors],
    }

    def after_target(self, table: Table, spec: Spec) -> None:
        model_controls.within(table, spec, offered=False)

    def below_question(self, table: Table, spec: Spec) -> None:
        rows.sentence(table, spec)


CONTROLS = PredictControls()
