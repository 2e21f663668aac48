"""The sections that answer "what is the effect of X?"."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.charts.intervals import band_plot, interval_plot
from core.charts.waterfall import waterfall_chart
from core.explain import notes, performance
from core.explain.effects import Contrast
from core.fit.covariance import Estimate
from core.questions.effect import sentences
from core.questions.effect.alternatives import alternatives
from core.questions.effect.balance import balance
from core.questions.effect.decomposition import explained
from core.questions.effect.estimate import Answer
from core.questions.effect.fragility import fragility
from core.questions.effect.means import adjusted_means
from core.questions.effect.sensitivity import sensitivity
from core.sections import fit, pictures
from core.sections.blocks import Block, Grid, Memo, Picture, Rows, SideBySide, Text, Tone
from core.spec.conflicts import conflict
from core.words import NO_NUMBER, count, decimals, listing, number, p_value, percent

_WIDE_GAP = 0.25  # in standard deviations
_MOST_CONTROLS, _MOST_BOUNDS = 6, 3


def headline(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    answer = memo(Answer, analysis)
    yield Text([sentences.headline(answer, answer.once(adjusted_means))], Tone.LEAD)


def basis(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    rows = [performance.rows_used(analysis)]
    if set(dict(analysis.selection.gaps)) & set((answer := memo(Answer, analysis)).controls):
        rows.append(conflict(analysis.spec, "fill"))
    yield Text([*rows, *sentences.grouped(answer)], Tone.ASIDE)
    yield from fit.left_out(analysis)
    yield Text(memo(notes.model_notes, analysis), Tone.NOTE)


def controls(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    answer = memo(Answer, analysis)
    reminder, feature = Text([sentences.what_it_shows(answer)], Tone.ASIDE, ("effect",)), answer.estimand.feature
    if not answer.stands:
        yield reminder
        return
    means, parts = answer.once(adjusted_means), answer.once(explained)
    widest = means and answer.many_levels and answer.estimand.levels and means.between(*answer.estimand.levels)
    estimates = [Contrast("The estimate", widest or answer.estimate)]
    if parts:
        estimates.append(Contrast("With nothing allowed for", answer.unadjusted))
    caption = Text(["The dot is the estimate, and its line the plausible range. Zero is no difference."], Tone.CAPTION)
    if parts:
        beside: list[Block] = [Text([sentences.unadjusted(answer, parts)]), reminder]
        yield SideBySide([[_intervals(answer, estimates, 44), caption], beside])
    else:
        own = pictures.of_feature(feature, next(iter(answer.effects.partners(feature)), None))
        yield SideBySide([[_intervals(answer, estimates, 44), caption, reminder], [own]])


def has_controls(analysis: Analysis) -> bool:
    return len(analysis.spec.features) > 1


def each_control(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    answer = memo(Answer, analysis)
    if not answer.stands or not (parts := answer.once(explained)):
        return
    amounts, gap = sentences.amounts(answer), answer.unadjusted.value - answer.estimate.value
    start, end = (amounts.point("", answer.stepped(each))[1] for each in (answer.unadjusted, answer.estimate))
    rate = (
        (end - start) / gap if abs(gap) > 1e-9 * abs(answer.estimate.value) else -start / (answer.estimate.value or 1)
    )
    steps = tuple(sorted(((name, part * rate) for name, part in parts.items()), key=lambda step: -abs(step[1])))
    picture = pictures.of_data(
        waterfall_chart, ("Unadjusted", start), steps, "The estimate", amounts.axis, 3, _MOST_CONTROLS
    )
    caption = Text(["Each bar shows how much the estimate moves once that control is allowed for."], Tone.CAPTION)
    yield from (picture, caption)


def differences(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    answer = memo(Answer, analysis)
    if not (found := answer.once(balance)):
        return
    gaps = sorted(found.gaps, key=lambda gap: -abs(np.nan_to_num(gap.standardized, nan=np.inf)))
    wide = [gap.name for gap in gaps if not abs(gap.standardized) < _WIDE_GAP]
    said = f"The groups differ most in {listing(wide, 3)}." if wide else "The groups are much alike in every control."
    if wide and answer.randomised:
        said += " After a random assignment that is chance, and the estimate allows for it."
    yield Text([said, "The gap is in standard deviations; under 0.1 is small."], Tone.ASIDE)
    rows = [
        (
            gap.name,
            *(percent(each) if gap.is_share else number(each) for each in gap.means),
            decimals(gap.standardized, 2),
        )
        for gap in gaps
    ]
    feature = answer.estimand.feature
    headings = (f"{feature} = {name} ({size:,})" for name, size in zip(found.groups, found.sizes, strict=True))
    yield Grid(pd.DataFrame(rows, columns=["Control", *headings, "Gap"]))


def levels(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    answer = memo(Answer, analysis)
    if not (found := answer.once(adjusted_means)) or not answer.stands:
        return
    name, amounts = analysis.design.target.name, sentences.amounts(answer)
    unit, heading = (100, "Adjusted share (%)") if analysis.design.target.two_valued else (1, "Adjusted mean")
    scaled = {each.label: each.change.times(unit) for each in found.means}
    means = tuple((label, each.value, each.low, each.high) for label, each in scaled.items())
    rows = [(label, number(value), _span(number(low), number(high))) for label, value, low, high in means]
    left: list[Block] = [
        Text([f"What {name} would average if every row had that {answer.estimand.feature}."], Tone.ASIDE),
        pictures.of_data(interval_plot, means, f"{heading} of {name}", False),
    ]
    frame = pd.DataFrame(rows, columns=[answer.estimand.feature, heading, "Interval"])
    yield SideBySide([left, [Grid(frame.iloc[:, :2] if all(row[2] == NO_NUMBER for row in rows) else frame)]])
    if answer.many_levels:
        clear = sum(pair.difference.clear for pair in found.pairs)
        yield Text(
            [f"Of the {count(len(found.pairs), 'pair')}, {clear} differ clearly, allowing for their number (Tukey)."]
        )
        pairs = [
            (
                f"{p.a} less {p.b}",
                amounts.signed(d.value),
                NO_NUMBER if math.isnan(d.low) else amounts.span(d),
                p_value(d.p),
            )
            for p in found.pairs
            for d in [p.difference]
        ]
        yield Grid(pd.DataFrame(pairs, columns=["Pair", "Difference", "Interval", "p-value"]), {"p-value": "p-value"})


def _span(low: str, high: str) -> str:
    return NO_NUMBER if low == NO_NUMBER else f"{low} to {high}"


def by_partner(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    answer = memo(Answer, analysis)
    if not answer.stands:
        return
    for partner, contrasts in answer.once(Answer.by_partner).items():
        labelled = [Contrast(f"{partner} = {each.label}", each.change) for each in contrasts]
        phrases = (
            f"Where {each.label}: {sentences.amounts(answer).phrase(answer.stepped(each.change))}."
            for each in labelled
            if math.isfinite(each.change.value)
        )
        yield SideBySide([[_intervals(answer, labelled)], [Text([phrase]) for phrase in phrases]])


def _intervals(answer: Answer, contrasts: list[Contrast], step: int = 26) -> Picture:
    amounts = sentences.amounts(answer)
    points = tuple(amounts.point(each.label, answer.stepped(each.change)) for each in contrasts)
    return pictures.of_data(interval_plot, points, amounts.axis, True, step)


def survival(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    answer = memo(Answer, analysis)
    if not answer.stands:
        return
    amounts = sentences.amounts(answer)
    if answer.estimate.spans_zero:
        yield Text([sentences.UNDECIDED, "Nothing below can make the answer any firmer."])
    if not answer.randomised and (found := answer.once(sensitivity)):
        words: list[Block] = [Text(["A hidden factor"], Tone.TITLE), Text([sentences.hidden_factor(answer, found)])]
        bounds = [
            Contrast(f"With one as strong as {name}", Estimate(left))
            for name, left in list(found.bounds.items())[:_MOST_BOUNDS]
            if math.isfinite(left)
        ]
        if bounds:
            yield SideBySide([words, [_intervals(answer, [Contrast("As it stands", answer.estimate), *bounds])]])
        else:
            yield from words
    if (fragile := answer.once(fragility)) and fragile.path[1:]:
        words = [Text(["A few rows"], Tone.TITLE), Text([sentences.few_rows(answer, fragile)])]
        if rows := fragile.to_flip or fragile.to_unclear:
            words.append(Rows("Those rows", tuple(analysis.table.row_numbers(rows))))
        points = tuple((n, *amounts.point("", answer.stepped(each))[1:]) for n, each in fragile.path)
        yield SideBySide([words, [pictures.of_data(band_plot, points, "Rows left out", "The estimate")]])
    if tried := answer.once(alternatives):
        words = [Text(["Other choices"], Tone.TITLE), Text([sentences.other_choices(answer, tried)])]
        yield SideBySide([words, [_intervals(answer, [Contrast("As it stands", answer.estimate), *tried])]])


def survival_cost(analysis: Analysis) -> str:
    return "this refits many times" if len(analysis.in_sample.rows) * len(analysis.design.terms) > 2_000_000 else ""
