"""The answer to "which factors matter?"."""

from dataclasses import asdict, replace
from typing import Any

from core.analysis import Analysis
from core.checks.family import family
from core.checks.finding import Threat
from core.checks.influence import influence
from core.checks.linearity import linearity
from core.checks.missing import missing
from core.checks.normality import normality
from core.checks.replicates import replicates
from core.checks.run import Checklist, findings
from core.checks.separation import separation
from core.checks.variance import variance
from core.data.table import Table
from core.explain.notes import warnings
from core.questions.experiment import sections as own
from core.questions.experiment import sentences
from core.questions.experiment.asking import design_of, designed_model, with_all_runs
from core.questions.experiment.effects import findings_of
from core.questions.regression import APPENDIX, COEFFICIENTS, RegressionAnswerer
from core.search.first_model import FirstModel, first_model
from core.sections import checks, fit
from core.sections.blocks import Memo, Section
from core.sections.brief import LEADING, Brief, checked, first_picture, lead
from core.spec.spec import Spec

_EFFECTS = Threat("the size of the effects", True)


class ExperimentAnswerer(RegressionAnswerer):
    checklist = Checklist(
        (family, separation, linearity, replicates, influence, missing, variance, normality),
        dict.fromkeys(("family", "separation", "linearity", "influence", "missing"), _EFFECTS)
        | {"lack_of_fit": Threat("the predictions, and the best settings", True)},
    )
    more_tables = {"Effects": (own.effect_rows, "CSV, with each effect and its interval.")}
    sections = (
        Section(own.headline),
        Section(own.basis),
        Section(own.effects),
        Section(checks.one_line),
        Section(own.shapes, "The interactions and bends that matter", in_short=True),
        Section(fit.scores_apart, "How well the model predicts"),
        replace(COEFFICIENTS, blocks=own.coefficients, in_short=False),
        Section(own.table, "The effects as a table", folded=True, in_short=True),
        Section(own.variance, "Analysis of variance", folded=True, in_short=True),
        *APPENDIX,
    )

    def first_features(self, table: Table, spec: Spec) -> FirstModel:
        design = design_of(table, spec)
        return designed_model(table, spec, design) if design else first_model(table, spec)

    def first_counts(self, table: Table, spec: Spec) -> Spec:
        return spec

    def first_rows(self, table: Table, spec: Spec, features_open: bool) -> Spec:
        return with_all_runs(spec, len(table))

    def notes(self, result: Analysis) -> list[str]:
        return [*sentences.confounding(findings_of(result)), *super().notes(result)]

    def record(self, result: Analysis) -> dict[str, Any]:
        found = findings_of(result)
        effects = [
            {
                "name": each.name,
                "estimate": each.estimate.value,
                "std_error": each.estimate.error,
                "low": each.estimate.low,
                "high": each.estimate.high,
                "p_value": each.p_value,
                "aliases": each.aliases,
            }
            for each in found.effects
        ]
        own_record = {
            "factors": {name: [end.label for end in ends] for name, ends in found.ends.items()},
            "effects": effects,
            "aliased_with_blocks": found.with_blocks,
            "lenth": found.by_lenth,
            "anova": [asdict(source) for source in own.sources(result)],
        }
        return super().record(result) | {"experiment": own_record}

    def brief(self, result: Analysis, memo: Memo) -> Brief:
        found = memo(findings_of, result)
        trust = [
            *sentences.design(result, found),
            *sentences.confounding(found),
            *warnings(result),
            checked(memo(findings, result)),
            "These are causes if the runs were made in random order.",
        ]
        return Brief(
            f"Which factors matter for {result.design.target.name}?",
            lead(own.headline(result, memo)),
            first_picture(own.effects(result, memo)),
            [(each.name, sentences.card(result, each)) for each in found.clear[:LEADING]],
            trust,
        )


ANSWERER = ExperimentAnswerer()
