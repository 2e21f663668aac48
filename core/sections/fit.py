"""The sections on the model as a whole: how well it predicts, and its coefficients."""

from collections.abc import Iterator

from core import limits
from core.analysis import Analysis
from core.explain import notes, performance, tables
from core.explain.equation import equation
from core.sections import pictures
from core.sections.blocks import Block, Figure, Grid, Memo, Picture, SideBySide, Text, Tone
from core.words import decimals, number

_COEFFICIENT_TIPS = {
    "Raw": "coefficient",
    "Raw interval": "interval",
    "Standard error": "standard error",
    "p-value": "p-value",
    "Standardized": "standardized",
    "Standardized interval": "interval",
    "Beta": "beta",
}


def headline(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    yield Text([performance.headline(analysis)], Tone.LEAD)
    yield Text([performance.rows_used(analysis)], Tone.ASIDE)
    yield Text(memo(notes.model_notes, analysis), Tone.NOTE)


def scores(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    figures, rows = [], "a test row" if analysis.test else "a row that the model learnt from"
    if test := analysis.test:
        ours, theirs = test.scores, test.baseline
        figures = [
            Figure("Test RMSE", number(ours.rmse), f"Baseline {number(theirs.rmse)}", "rmse"),
            Figure("Test MAE", number(ours.mae), f"Baseline {number(theirs.mae)}", "mae"),
            Figure("Test R²", decimals(ours.r2, 3), f"Baseline {decimals(theirs.r2, 3)}", "r2"),
        ]
    caption = Text([f"Each point is {rows}. The closer to the dashed line, the better the prediction."], Tone.CAPTION)
    details = Text(performance.score_details(analysis), tips=("baseline", "cross-validation"))
    yield SideBySide(
        [[Picture(pictures.predictions), caption], [Grid(tables.score_rows(analysis), figures=figures), details]]
    )


def coefficients(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    terms = sum(1 for c in analysis.coefficients if c.term.parts and c.repeats is None)
    if terms:
        yield SideBySide([[Picture(pictures.coefficients, (standardized,))] for standardized in (False, True)])
    if terms > limits.MAX_BARS:
        yield Text([f"The plots show the {limits.MAX_BARS} largest terms."], Tone.CAPTION)
    yield Grid(memo(tables.coefficient_rows, analysis), _COEFFICIENT_TIPS, ("Standardized interval", "Beta"))
    yield Text([notes.coefficient_basis(analysis), *notes.coefficient_notes(analysis)], Tone.ASIDE)
    yield Text([memo(equation, analysis)], Tone.CODE)


def classical_summary(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    about = f"These describe the fit of {analysis.design.target.label} on its own rows, not how well it predicts."
    yield Text([about], Tone.ASIDE, ("adjusted r2", "aic"))
    yield Grid(tables.summary_rows(analysis))
    if analysis.summary.joint:
        yield Text(["Joint tests use the same standard errors as the coefficients."], Tone.ASIDE, ("joint test",))
        yield Grid(tables.joint_test_rows(analysis), {"p-value": "p-value"})
