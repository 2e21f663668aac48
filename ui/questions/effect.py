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
from core.questions.effect.question import EffectQuestion, asking_effect_of, with_randomised
from core.questions.effect.sentences import brief
from core.resolve import left_out, revised
from core.roles.columns import is_amount
from core.search.first_model import possible_features, with_first_terms
from core.sections import checks, fit
from core.spec.reading import Kind
from core.spec.spec import Spec
from ui import cache, controls, current, text
from ui.questions import WIDTH, Controls
from ui.views import all_rows, improve, model_controls, rows


def _two_lists(analysis: Analysis) -> None:
    """The controls, and the columns that are kept out. Adding a column to one list takes it out of the other."""
    table, spec = analysis.table.base or analysis.table, analysis.spec
    feature = EffectQuestion.of(spec).feature
    before = [name for name in spec.feature_names if name != feature]
    outside = {name: why for name, why in cache.result(left_out, table, spec) if name not in spec.columns}
    after = [name for name in cache.result(possible_features, table, spec) if name not in before]
    options = [*before, *after]
    if not options:
        return
    left, right = st.columns(2, gap="large")
    with left:
        controls.on_spec(
            st.multiselect,
            text.literal(f"Allowed for, as if settled before {feature}"),
            "before",
            before,
            _with_controls,
            options=options,
            placeholder="Nothing",
            select_all=False,
            wrap=True,
        )
    with right:
        controls.on_spec(
            st.multiselect,
            text.literal(f"May have come after {feature}, or not used"),
            "after",
            after,
            lambda spec, names: _with_controls(spec, [name for name in options if name not in names]),
            options=options,
            placeholder="Nothing",
            select_all=False,
            wrap=True,
        )
    text.aside(
        f"Check the list: allowing for another result that {feature} could change would hide part of the effect.",
        *([f"Our guess left out {model_controls.with_reasons(outside)}."] if outside else []),
    )


def _with_controls(spec: Spec, names: list[str]) -> Spec:
    """A column that comes in is used as the first choice would use it."""
    table, kept = current.table(), {*names, *spec.question.features}
    spec = spec.with_features(name for name in spec.feature_names if name in kept)
    return with_first_terms(table, spec, [name for name in names if name not in spec.feature_names])


def _asking(table: Table, spec: Spec, feature: str) -> Spec:
    return revised(table, spec, asking_effect_of(spec, feature))


class EffectControls(Controls):
    label = "know the effect of"
    target_label = "on"
    features_label = "Controls, and the feature itself"
    below_sections = {
        checks.alarm: [model_controls.overruling_fix],
        sections.basis: [all_rows.show],
        sections.controls: [_two_lists],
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
        edit = current.editing(_asking)
        controls.on_spec(st.selectbox, "this column", "effect", feature, edit, options=options, width=WIDTH)

    def after_target(self, table: Table, spec: Spec) -> None:
        model_controls.within(table, spec, offered=True)

    def below_question(self, table: Table, spec: Spec) -> None:
        question = EffectQuestion.of(spec)
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            rows.sentence(table, spec)
            label = text.literal(f"Was {question.feature} assigned at random?")
            controls.on_spec(st.toggle, label, "randomised", question.randomised, with_randomised, width="content")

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
