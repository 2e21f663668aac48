"""The controls of the effect question."""

import streamlit as st

from core.analysis import Analysis, analyse
from core.checks.finding import Fix
from core.data.table import Table
from core.data.yes_no import is_two_valued
from core.errors import SlopewiseError
from core.evaluate.evaluation import evaluate
from core.questions.effect import sections
from core.questions.effect.estimate import Answer
from core.questions.effect.question import EffectQuestion, asking_effect_of
from core.questions.effect.sentences import brief
from core.roles.columns import is_amount
from core.sections import checks, fit
from core.spec.reading import Kind
from core.spec.spec import Spec
from ui import cache, controls, text
from ui.questions import WIDTH, Controls
from ui.views import all_rows, improve, model_controls


class EffectControls(Controls):
    label = "know the effect of"
    target_label = "on"
    features_label = "Controls, and the feature itself"
    below_sections = {
        sections.headline: [model_controls.left_out, all_rows.show],
        fit.scores_apart: [improve.show],
        checks.one_line: [model_controls.to_diagnostics],
        fit.coefficients: [model_controls.classical_errors],
    }

    def ask(self, table: Table, spec: Spec) -> Spec:
        """People mostly ask about a yes or no, such as a treatment or one of two groups, and else about an amount."""
        names = spec.feature_names or [name for name in table.names if name != spec.target]
        ranked = sorted(names, key=lambda name: (not is_two_valued(table[name]), not is_amount(table[name])))
        return asking_effect_of(spec, ranked[0]) if ranked else spec

    def before_target(self, table: Table, spec: Spec) -> None:
        feature = EffectQuestion.of(spec).feature
        usable = [name for name in table.named(Kind.NUMBER, Kind.CATEGORY, Kind.DATE) if name != spec.target]
        options = controls.including(usable, feature)
        controls.on_spec(st.selectbox, "this column", "effect", feature, asking_effect_of, options=options, width=WIDTH)

    def after_target(self, table: Table, spec: Spec) -> None:
        model_controls.within(table, spec, offered=True)

    def above_fixes(self, analysis: Analysis) -> None:
        text.say(f"As it stands, {brief(cache.result(Answer, analysis))}.")

    def outcome(self, analysis: Analysis, fix: Fix) -> list[str]:
        return [cache.result(_effect_after, analysis, fix.spec)]


def _effect_after(analysis: Analysis, spec: Spec) -> str:
    try:
        return f"With it, {brief(Answer(analyse(analysis.table, spec, evaluate(analysis.table, spec, scored=False))))}."
    except SlopewiseError as error:
        return str(error)


CONTROLS = EffectControls()
