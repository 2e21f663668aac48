"""The sections on the model as a whole: how well it predicts, and its coefficients."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import limits
from core.analysis import Analysis
from core.charts.classification import calibration_plot, gains_curve
from core.charts.model import by_importance, coefficient_plot, predicted_against_actual
from core.explain import classification, notes, performance, tables
from core.explain.effects import Effects
from core.explain.equation import equation
from core.explain.folded import folded_coefficients
from core.explain.rows import what_a_row_is, who_is_scored
from core.explain.sentences import describe
from core.sections import line, pictures
from core.sections.blocks import Block, Figure, Grid, Memo, Rows, SideBySide, Text, Tone
from core.words import percent

COEFFICIENT_TIPS = {
    "Raw": "coefficient",
    "Raw interval": "interval",
    "Standard error": "standard error",
    "p-value": "p-value",
    "Standardized": "standardized",
    "Standardized interval": "interval",
    "Beta": "beta",
}


def headline(analysis: Analysis, memo: Memo) -> Iterator[Text]:
    if formula := memo(line.headline, analysis):
        yield Text([formula], Tone.LEAD)
    yield Text([_verdict(analysis, memo)], Tone.PLAIN if formula else Tone.LEAD)


def what_is_scored(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    if scored := who_is_scored(analysis.table, analysis.spec):
        yield Text([what_a_row_is(analysis.table, analysis.spec), *scored], Tone.ASIDE)


def basis(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    yield Text([*performance.doubts(analysis), performance.rows_used(analysis)], Tone.ASIDE)
    yield from left_out(analysis)
    yield Text(memo(notes.model_notes, analysis), Tone.NOTE)


def left_out(analysis: Analysis) -> Iterator[Block]:
    if len(rows := analysis.selection.left_out) and analysis.table.withheld is None:
        yield Rows("The rows left out by hand", tuple(analysis.table.row_numbers(rows)))


def predicts_chance(analysis: Analysis) -> bool:
    return analysis.design.target.family.predicts_chance


def _outcomes(analysis: Analysis, memo: Memo) -> classification.Outcomes | None:
    return memo(classification.outcomes, analysis) if predicts_chance(analysis) else None


def _verdict(analysis: Analysis, memo: Memo) -> str:
    found = _outcomes(analysis, memo)
    return classification.headline(analysis, found) if found else performance.headline(analysis)


def scores(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    if found := _outcomes(analysis, memo):
        yield from _flags(analysis, found)
        return
    test, cv, figures = analysis.test, analysis.cv, []
    if pair := (test and (test.scores, test.baseline)) or (
        cv and analysis.cv_baseline and (cv.scores, analysis.cv_baseline)
    ):
        ours, theirs = map(tables.score_texts, pair)
        figures = [Figure(label, ours[label], f"Baseline {theirs[label]}", tables.SCORE_TIPS[label]) for label in ours]
        if line.headline(analysis):  # it has the fit's own R², which this must not be taken for
            figures[-1] = replace(figures[-1], label="Predicted R²")
    table = Grid(tables.score_rows(analysis), figures=figures)
    details = Text(performance.score_details(analysis), Tone.ASIDE, ("baseline", "cross-validation"))
    if line.is_one_line(analysis):
        (name,) = analysis.spec.predictors
        caption = Text(["The points are the rows, and the band is where the true line plausibly lies."], Tone.CAPTION)
        words = Text([describe(analysis, memo(Effects, analysis).of(name))])
        yield SideBySide([[pictures.of_line(name), caption], [words, table, details]])
        return
    rows = "a test row" if test else "a row that was left out" if cv else "a row that the model learnt from"
    caption = Text([f"Each point is {rows}; the dashed line is a perfect prediction."], Tone.CAPTION)
    yield SideBySide([[pictures.of_result(predicted_against_actual), caption], [table, details]])


def _flags(analysis: Analysis, found: classification.Outcomes) -> Iterator[Block]:
    frame = classification.flag_rows(found, analysis.spec.threshold)
    figures = [Figure(name, frame[name][0], f"Baseline {frame[name][1]}", name.lower()) for name in frame.columns[1:]]
    rule = Text([f"A row is flagged if its chance is {100 * analysis.spec.threshold:g}% or more."], Tone.ASIDE)
    held = f"The likeliest tenth holds {percent(found.gains(np.array(0.1)).item())} of them."
    caption = Text(["The further above the dashed line, the sooner the ranking finds them.", held], Tone.CAPTION)
    yield SideBySide([[pictures.of_result(gains_curve), caption], [Grid(frame, figures=figures), rule]])


def chances(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    if _outcomes(analysis, memo):
        yield Grid(tables.score_rows(analysis), tables.SCORE_TIPS)
        yield Text(performance.score_details(analysis), Tone.ASIDE, ("baseline", "cross-validation"))
        yield pictures.of_result(calibration_plot)
        yield Text(["Near the dashed line, the chances can be taken at their word."], Tone.CAPTION, ("calibration",))


def scores_apart(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    yield Text(
        ["This is no verdict on the estimate: a model can predict poorly and still measure an effect well."], Tone.ASIDE
    )
    if found := _outcomes(analysis, memo):
        yield Grid(classification.flag_rows(found, analysis.spec.threshold))
    elif len(frame := tables.score_rows(analysis)):
        yield Grid(frame)
    else:
        yield Text([performance.headline(analysis)])


def coefficients(analysis: Analysis, memo: Memo, drawn: bool = True) -> Iterator[Block]:
    terms = sum(1 for c in memo(folded_coefficients, analysis) if c.term.parts and math.isfinite(c.raw.value))
    optional = ("Standardized interval", "Beta", "Ratio interval")
    yield Grid(
        memo(tables.coefficient_rows, analysis), COEFFICIENT_TIPS, optional, by_importance=memo(by_importance, analysis)
    )
    if drawn and terms > 1:
        yield pictures.of_result(coefficient_plot)
    if drawn and terms > limits.MAX_BARS:
        yield Text([f"The plot shows the {limits.MAX_BARS} leading terms."], Tone.CAPTION)
    yield Text([notes.coefficient_basis(analysis), *notes.coefficient_notes(analysis)], Tone.ASIDE)


def formula(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    yield Text([memo(equation, analysis)], Tone.CODE)


def classical_summary(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    about = f"These describe the fit of {analysis.design.target.label} on its own rows, not how well it predicts."
    yield Text([about], Tone.ASIDE, ("adjusted r2", "aic"))
    yield Grid(tables.summary_rows(analysis))
    if analysis.summary.joint:
        yield Text(["Joint tests use the same standard errors as the coefficients."], Tone.ASIDE, ("joint test",))
        yield Grid(tables.joint_test_rows(analysis), {"p-value": "p-value"})
