"""The answer, as one list of sections that the Model page, the report and the command line all render.

A section is a function that yields the blocks of `blocks.py`: sentences, pictures and tables. To add one, write it
beside those in `fit.py` or `features.py`, and give it a place below.
"""

from core.sections import checks, features, fit
from core.sections.blocks import Medium, Section

SECTIONS = (
    Section(fit.headline),
    Section(fit.scores),
    Section(checks.one_line),
    Section(features.effects, "What each feature does"),
    Section(features.ranking, "Which features matter most", ("cross-validation",), Medium.DRAWN, features.ranking_cost),
    Section(fit.coefficients, "Coefficients", ("coefficient", "standardized")),
    Section(checks.in_full, "Can it be trusted?", media=Medium.WRITTEN),  # the app has a page for these
    Section(fit.classical_summary, "Classical summary", media=Medium.DRAWN, folded=True),
)
