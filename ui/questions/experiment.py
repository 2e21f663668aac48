"""The controls of a designed experiment."""

from core.analysis import Analysis
from core.data.table import Table
from core.questions.experiment.asking import design_of
from core.questions.experiment.question import ExperimentQuestion
from core.sections import checks
from core.spec.goal import Goal
from core.spec.spec import Spec
from ui import state
from ui.questions import Controls
from ui.views import model_controls


def _to_best(analysis: Analysis) -> None:
    from ui import frame  # it imports this package

    link = state.link()
    frame.page_link(
        "Predict", ":primary[Find the best settings]", link if link.goal.aim else link.but(goal=Goal("max"))
    )


class ExperimentControls(Controls):
    label = "see what matters"
    target_label = "for this result"
    features_label = "Factors and blocks"
    below_sections = {checks.one_line: [model_controls.to_diagnostics, _to_best]}

    def offered(self, table: Table, spec: Spec) -> bool:
        return bool(design_of(table, spec))

    def ask(self, table: Table, spec: Spec) -> Spec:
        return spec.but(question=ExperimentQuestion())


CONTROLS = ExperimentControls()
