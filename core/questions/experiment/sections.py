"""The sections that answer "which factors matter?"."""

from collections.abc import Iterator

import pandas as pd

from core.analysis import Analysis
from core.charts.intervals import interval_plot
from core.evaluate import anova
from core.explain import notes, performance
from core.explain.amounts import Amounts
from core.questions.experiment import sentences
from core.questions.experiment.effects import FactorEffect, findings_of
from core.sections import fit, pictures
from core.sections.blocks import Block, Cards, Grid, Memo, Text, Tone
from core.words import NO_NUMBER, number, p_value

_MOST_DRAWN = 10


def headline(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    yield Text([sentences.headline(analysis, memo(findings_of, analysis))], Tone.LEAD)


def basis(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    found, whole = memo(findings_of, analysis), len(analysis.split.rows) == len(analysis.table)
    yield Text([*sentences.design(analysis, found), *([] if whole else [performance.rows_used(analysis)])], Tone.ASIDE)
    yield Text([*sentences.confounding(found), *memo(notes.model_notes, analysis)], Tone.NOTE)


def _label(effect: FactorEffect) -> str:
    low, high = effect.ends[0]
    return effect.name if effect.features[1:] else f"{effect.name}: {low.label} to {high.label}"


def effects(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    found, amounts = memo(findings_of, analysis), Amounts.of(analysis)
    if found.effects:
        points = tuple(amounts.point(_label(each), each.estimate) for each in found.effects[:_MOST_DRAWN])
        yield pictures.of_data(interval_plot, points, amounts.axis, True, 32)
        caption = ["Each effect is from the first setting to the second. A line that crosses zero may be noise."]
        if any(len(set(each.features)) == 2 for each in found.effects):
            caption.append("An interaction is drawn as half the gap between one factor's effects under the other.")
        if any(each.features[1:] == each.features[:1] for each in found.effects):
            caption.append("A square (²) is a bend: twice how far the middle setting falls below a straight line.")
        if found.effects[_MOST_DRAWN:]:
            caption.append(f"These are the largest {_MOST_DRAWN} of {len(found.effects)}.")
        yield Text([" ".join(caption)], Tone.CAPTION, ("interval",))  # as one, so that a report's first page has it all


def coefficients(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    """The effects have had their picture."""
    return fit.coefficients(analysis, memo, drawn=False)


def shapes(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    found = memo(findings_of, analysis)
    clear = {effect.name: effect for effect in found.clear if effect.features[1:]}

    def card(name: str) -> list[Block]:
        first, second = sorted(clear[name].features, key=lambda each: each in analysis.design.categories)
        picture = pictures.of_feature(first, None if first == second else second)
        title = first if first == second else name
        return [Text([title], Tone.TITLE), Text([sentences.card(analysis, clear[name])]), picture]

    if clear:
        yield Cards(list(clear), card)


def table(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    found, amounts = memo(findings_of, analysis), Amounts.of(analysis, 4)
    rows = [
        (
            _label(each),
            amounts.signed(each.estimate.value),
            amounts.span(each.estimate) if each.estimate.error > 0 else NO_NUMBER,
            p_value(each.p_value),
            ", ".join(each.aliases),
        )
        for each in found.effects
    ]
    frame = pd.DataFrame(rows, columns=["Effect", "Size", "Interval", "p-value", "Cannot be told from"])
    yield Grid(frame if frame.iloc[:, -1].any() else frame.iloc[:, :-1], {"p-value": "p-value"})


def effect_rows(analysis: Analysis) -> pd.DataFrame:
    """At full precision."""
    rows = [
        (_label(e), e.estimate.value, e.estimate.low, e.estimate.high, e.p_value) for e in findings_of(analysis).effects
    ]
    return pd.DataFrame(rows, columns=["effect", "estimate", "low", "high", "p_value"])


def sources(analysis: Analysis) -> list[anova.Source]:
    if analysis.design.target.generalised:
        return []
    replicated = anova.lack_of_fit(analysis.table, analysis.spec.inputs, analysis.in_sample)
    return [*anova.anova(analysis.model, analysis.in_sample), *(replicated or ())]


def variance(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    rows = [
        (s.name, str(s.df), number(s.sum_of_squares, 5), number(s.mean_square, 5), number(s.f, 4), p_value(s.p_value))
        for s in sources(analysis)
    ]
    if rows:
        yield Text(["The sums of squares are sequential, as in R's anova."], Tone.ASIDE)
        yield Grid(pd.DataFrame(rows, columns=["Source", "df", "Sum of squares", "Mean square", "F", "p-value"]))
