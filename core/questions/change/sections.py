"""The sections that answer "did the change work?"."""

from collections.abc import Iterator

from core.checks.finding import Status
from core.checks.run import findings
from core.questions.change import charts, sentences, tables
from core.questions.change.answer import Change
from core.questions.change.panel import Method
from core.sections import pictures
from core.sections.blocks import Block, Grid, Memo, Text, Tone
from core.sections.checks import verdict
from core.sections.fit import COEFFICIENT_TIPS


def headline(change: Change, memo: Memo) -> Iterator[Block]:
    yield Text([sentences.headline(change)], Tone.LEAD)
    if problems := [each.gist for each in memo(findings, change) if each.shown is Status.PROBLEM]:
        yield Text([f"Do not rely on this answer: {problems[0]}."], Tone.WARNING)
    yield Text([sentences.who_and_when(change), sentences.method(change)], tips=("change",))
    yield Text([sentences.interval(change), sentences.rows_used(change)], Tone.ASIDE)
    yield Text(list(sentences.notes(change)), Tone.NOTE)


def picture(change: Change, memo: Memo) -> Iterator[Block]:
    yield pictures.of_result(charts.happened)
    caption = ["The gap between the lines after the change is the estimate."]
    if change.effect.spans_zero:
        caption.append("A gap of that size could come by chance.")
    if change.panel.method is Method.SERIES:
        caption.append(
            "The dashed line keeps the later ups and downs, which the model does not put down to the change."
        )
    elif change.panel.is_changed.sum() > 1:
        caption.append("Both lines are averages over the groups that got it.")
    yield Text(caption, Tone.CAPTION)


def over_time(change: Change, memo: Memo) -> Iterator[Block]:
    if len(change.by_period) < 2:
        return
    yield pictures.of_result(charts.by_period)
    against = (
        f"its forecast of a {change.panel.noun} before"
        if change.panel.method is Method.SERIES
        else "still earlier ones"
    )
    before = f" Grey points are before it, against {against}, and should lie near zero."
    yield Text(["Blue is the effect after the change." + before * (min(change.by_period) < 0)], Tone.CAPTION)


def by_period(change: Change, memo: Memo) -> Iterator[Block]:
    yield Grid(tables.period_rows(change))


def coefficients(change: Change, memo: Memo) -> Iterator[Block]:
    if change.found.coefficients:
        yield Grid(tables.coefficient_rows(change), COEFFICIENT_TIPS)
        scale = f"the log of {change.target}" if change.found.on_log else change.target
        yield Text([f"Each is the change in {scale} when the term rises by 1."], Tone.ASIDE)


def checks(change: Change, memo: Memo) -> Iterator[Block]:
    return (verdict(found, list) for found in memo(findings, change))
