"""The answer to "how well can this column be predicted?"."""

from dataclasses import replace

from core.analysis import Analysis
from core.checks.finding import Threat
from core.checks.run import CHECKS, Checklist, findings
from core.explain import performance, shares
from core.explain.effects import Effects
from core.explain.notes import model_notes
from core.explain.rows import what_a_row_is, who_is_scored
from core.explain.sentences import gist
from core.predict.predictor import coverage
from core.questions.regression import ALARM, APPENDIX, CARDS, COEFFICIENTS, SHARES, RegressionAnswerer
from core.sections import checks, fit, line
from core.sections.blocks import Medium, Memo, Section
from core.sections.brief import LEADING, Brief, checked, first_picture
from core.words import listing, percent

_PREDICTIONS = Threat("the predictions", True)
_AT_STAKE = {
    "counts": Threat("every number", True),
    "leakage": Threat("the score", True),
    "linearity": _PREDICTIONS,
    "lack_of_fit": _PREDICTIONS,
    "influence": _PREDICTIONS,
    "independence": Threat("the score and the intervals", True),
    "overfit": _PREDICTIONS,
    "missing": Threat("the predictions for rows like those", True),
    "collinearity": Threat("single coefficients, but not the predictions", False),
    "family": _PREDICTIONS,
    "separation": Threat("the size of those coefficients", False),
    "events": Threat("the score and the coefficients", True),
    "calibration": Threat("the chances, but not their order", True),
}


class PredictAnswerer(RegressionAnswerer):
    checklist = Checklist(CHECKS, _AT_STAKE)
    sections = (
        Section(fit.headline),
        ALARM,
        Section(fit.what_is_scored, media=Medium.WRITTEN),  # the page has a chooser for this
        Section(fit.basis),
        Section(fit.scores, in_short=True),
        Section(checks.one_line),
        SHARES,
        COEFFICIENTS,
        replace(CARDS, suits=lambda analysis: not line.is_one_line(analysis)),
        *APPENDIX,
    )

    def brief(self, result: Analysis, memo: Memo) -> Brief:
        effects, names = memo(Effects, result), result.spec.feature_names
        found = memo(shares.shares, result)
        whole, what = shares.shared_out(result, found)

        def named(feature: str) -> str:
            return f"{feature} ({percent(found.by_feature[feature] / whole)} of {what})" if names[1:] else feature

        source = listing(names) if len(names) <= 4 else f"{len(names)} other columns"
        trust = [
            " ".join([what_a_row_is(result.table, result.spec), *who_is_scored(result.table, result.spec)]),
            *performance.score_details(result)[:1],
            *performance.doubts(result),
            *filter(None, [memo(coverage, result)]),
            performance.rows_used(result),
            *memo(model_notes, result),
            checked(memo(findings, result)),
            "These are patterns in the data. They do not show what causes what.",
        ]
        return Brief(
            f"How well can {result.design.target.name} be predicted from {source}?",
            " ".join(sentence for block in fit.headline(result, memo) for sentence in block.sentences),
            first_picture(fit.scores(result, memo)),
            [(named(name), gist(result, effects.of(name))) for name in list(found.by_feature)[:LEADING]],
            trust,
        )


ANSWERER = PredictAnswerer()
