"""The answer, as lists of sections that the Model page, the reports and the command line all render.

A section is a function that yields the blocks of `blocks.py`: sentences, pictures and tables. To add one, write it
beside those in `fit.py`, `features.py`, `effect.py` or `forecast.py`, and give it a place below.
"""

from core.sections import checks, effect, features, fit, forecast
from core.sections.blocks import Medium, Result, Section

_SHARES = Section(features.shares, "What matters most", ("shares",))
_COEFFICIENTS = Section(fit.coefficients, "Coefficients", ("coefficient", "standardized"))
_CARDS = Section(features.effects, "What each feature does")
_CHECKS = Section(checks.in_full, "The checks", media=Medium.WRITTEN)  # the app has a page for these
_EQUATION = Section(fit.formula, "The equation", folded=True)
_SUMMARY = Section(fit.classical_summary, "Classical summary", media=Medium.DRAWN, folded=True)

PREDICTION = (
    Section(fit.headline),
    Section(fit.scores),
    Section(checks.one_line),
    _SHARES,
    _COEFFICIENTS,
    _CARDS,
    Section(fit.threshold, "Acting on the chances", media=Medium.WRITTEN),  # the page has a slider for this
    Section(
        features.ranking,
        "What each feature is worth",
        ("cross-validation",),
        Medium.DRAWN,
        features.ranking_cost,
        folded=True,
    ),
    _EQUATION,
    _CHECKS,
    _SUMMARY,
)
EFFECT = (
    Section(effect.headline),
    Section(effect.controls),
    Section(checks.one_line),
    Section(effect.by_partner, "Where it is larger and smaller"),
    Section(effect.levels, "Level by level"),
    Section(effect.survival, "Would it survive?", cost=effect.survival_cost),
    _COEFFICIENTS,
    Section(fit.scores_apart, "How well the model predicts"),
    _SHARES,
    _CARDS,
    _EQUATION,
    _CHECKS,
    _SUMMARY,
)


FORECAST = (
    Section(forecast.headline),
    Section(forecast.picture),
    Section(forecast.components, "Trend and season"),
    Section(forecast.scores, "How well it would have done"),
    Section(forecast.one_line),
    Section(forecast.coefficients, "Coefficients", ("coefficient", "standardized")),
    Section(forecast.groups, "Group by group"),
    Section(forecast.by_period, "The forecast as a table", folded=True),
    Section(forecast.checks, "The checks", media=Medium.WRITTEN),
)


def sections_for(result: Result, medium: Medium) -> list[Section]:
    question = FORECAST if result.spec.ahead else EFFECT if result.spec.effect else PREDICTION
    return [section for section in question if medium in section.media]
