"""The answer to "what is the effect of X?"."""

from dataclasses import replace
from typing import Any

from core.analysis import Analysis
from core.checks.run import findings
from core.data.table import Table
from core.explain import performance
from core.explain.notes import model_notes
from core.explain.rows import what_a_row_is
from core.explain.sentences import gist
from core.questions.effect import sections as own
from core.questions.effect import sentences
from core.questions.effect.alternatives import alternatives
from core.questions.effect.balance import compares_two_groups
from core.questions.effect.checks import CHECKLIST
from core.questions.effect.controls import screen
from core.questions.effect.decomposition import explained
from core.questions.effect.estimate import Answer
from core.questions.effect.fragility import fragility
from core.questions.effect.means import adjusted_means
from core.questions.effect.record import effect_record, estimate_record
from core.questions.effect.sensitivity import sensitivity
from core.questions.regression import ALARM, APPENDIX, CARDS, COEFFICIENTS, SHARES, RegressionAnswerer
from core.search.first_model import FirstModel, first_model
from core.sections import checks, fit
from core.sections.blocks import Memo, Section
from core.sections.brief import LEADING, Brief, checked, first_picture, lead
from core.spec.spec import Spec


class EffectAnswerer(RegressionAnswerer):
    checklist = CHECKLIST
    sections = (
        Section(own.headline),
        ALARM,
        Section(own.basis),
        Section(own.controls),
        Section(checks.one_line),
        Section(own.differences, "How the two groups differ", folded=True, suits=compares_two_groups),
        Section(own.by_partner, "Where it is larger and smaller", in_short=True),
        Section(own.levels, "Level by level", in_short=True),
        Section(own.survival, "Would it survive?", cost=own.survival_cost),
        COEFFICIENTS,
        Section(fit.scores_apart, "How well the model predicts"),
        Section(own.each_control, "What each control changes", folded=True, suits=own.has_controls),
        replace(SHARES, folded=True, suits=own.has_controls, in_short=False),
        replace(CARDS, folded=True, suits=own.has_controls, in_short=False),
        *APPENDIX,
    )

    def first_features(self, table: Table, spec: Spec) -> FirstModel:
        return first_model(table, spec, screen)

    def record(self, result: Analysis) -> dict[str, Any]:
        return super().record(result) | {"effect": effect_record(result)}

    def of_coefficients(self, result: Analysis) -> tuple[str, dict[str, Any]]:
        said = Answer(result)
        record = estimate_record(Answer(result, derivative=True), said)
        return sentences.headline(said, adjusted_means(said)), {"effect": record}

    def brief(self, result: Analysis, memo: Memo) -> Brief:
        answer = memo(Answer, result)
        feature = answer.estimand.feature
        trust = [
            f"{what_a_row_is(result.table, result.spec)} {sentences.allowed_for(answer)}",
            f"The range in brackets is the {100 * result.spec.confidence:g}% interval: the values that the data "
            "leave plausible.",
            *sentences.grouped(answer),
            performance.rows_used(result),
            *memo(model_notes, result),
            checked(memo(findings, result)),
            sentences.what_it_shows(answer),
        ]
        return Brief(
            f"What is the effect of {feature} on {result.design.target.name}?",
            lead(own.headline(result, memo)),
            first_picture(own.controls(result, memo)),
            _what_matters(answer),
            trust,
        )


def _what_matters(answer: Answer) -> list[tuple[str, str]]:
    matters, undecided = [], answer.stands and answer.estimate.spans_zero
    if undecided:
        matters.append(("No clear answer", sentences.UNDECIDED))
    if answer.stands and (parts := answer.once(explained)):
        matters.append(("What is allowed for", sentences.unadjusted(answer, parts)))
    for partner, contrasts in answer.once(Answer.by_partner).items() if answer.stands else ():
        if reversal := sentences.reversal_by(answer, partner, contrasts):
            matters.append((f"By {partner}", reversal))
    if answer.stands and not undecided and not own.survival_cost(answer.analysis):
        if not answer.randomised and (sensitive := answer.once(sensitivity)):
            matters.append(("What is not in the table", sentences.hidden_factor(answer, sensitive)))
        if (fragile := answer.once(fragility)) and fragile.path[1:]:
            matters.append(("Single rows", sentences.few_rows(answer, fragile)))
        if sentences.is_upset_by(answer, tried := answer.once(alternatives)):
            matters.append(("Other choices", sentences.other_choices(answer, tried)))
    others = [name for name in answer.effects.largest_first if name != answer.estimand.feature]
    return matters + [
        (name, gist(answer.analysis, answer.effects.of(name))) for name in others[: max(0, LEADING - len(matters))]
    ]


ANSWERER = EffectAnswerer()
