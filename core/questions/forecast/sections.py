"""The sections that answer "what comes next?"."""

from collections.abc import Iterator

from core.checks.run import findings
from core.questions.forecast import charts, sentences, tables
from core.questions.forecast.decisions import decisions
from core.questions.forecast.forecast import Forecast
from core.sections import pictures
from core.sections.blocks import Block, Cards, Grid, Memo, SideBySide, Text, Tone
from core.sections.checks import verdict
from core.sections.fit import COEFFICIENT_TIPS
from core.words import short


def headline(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield Text([sentences.headline(forecast)], Tone.LEAD)
    yield Text(list(sentences.scope(forecast)), Tone.ASIDE)
    yield Text([*sentences.narrow_band(forecast), *memo(sentences.notes, forecast)], Tone.NOTE)


def decided(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield Text([each.sentence for each in decisions(forecast)], Tone.ASIDE)


def decided_with_options(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield Text([f"{each.sentence} The other way is {each.option}." for each in decisions(forecast)], Tone.ASIDE)


def picture(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    if not forecast.has_total:  # each group has a picture of its own
        return
    yield pictures.of_result(charts.past_and_forecast)
    yield Text(["Blue is what happened, and orange is the forecast with its band."], Tone.CAPTION, ("forecast",))


def components(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    if forecast.outlooks[1:]:
        return
    (only,) = forecast.outlooks
    cells: list[list[Block]] = [
        [Text([sentences.trend_sentence(forecast, only)]), pictures.of_result(charts.trend_line)]
    ]
    for place, (pattern, words) in enumerate(zip(only.patterns, sentences.season_sentences(only), strict=True)):
        if pattern.clear:
            cells.append([Text([words]), pictures.of_result(charts.season_bars, place)])
        else:
            cells[0].insert(-1, Text([words]))
    if words_on_holidays := sentences.holiday_sentences(forecast, only):
        cells.append(
            [Text(words_on_holidays), *([pictures.of_result(charts.holiday_bars)] if len(only.holidays) else [])]
        )
    if only.regressors:
        said = f"This is what the features add to each {forecast.period.noun} ahead, against their average values."
        cells.append([Text([said], Tone.CAPTION), pictures.of_result(charts.feature_part)])
    yield from (SideBySide([*cells, []][first : first + 2]) for first in range(0, len(cells), 2))


def groups(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    def card(group: str) -> list[Block]:
        own = forecast.of(group)
        words = [sentences.answer(forecast, own.band), sentences.trend_sentence(forecast, own)]
        return [
            Text([group], Tone.TITLE),
            Text([*words, *sentences.season_sentences(own)]),
            pictures.of_result(charts.past_and_forecast, group),
        ]

    if forecast.outlooks[1:]:
        yield Cards([each.group for each in forecast.largest_first], card)
        numbers = tables.group_rows(forecast)
        yield Grid(numbers.map(lambda cell: cell if isinstance(cell, str) else short(cell)), sortable=numbers)


def scores(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield Text([sentences.against_naive(forecast, tried := forecast.backtest)], tips=("backtest",))
    if tried:
        of = forecast.largest.group and f" for {forecast.largest.group}"
        caption = Text([f"Each orange line is a forecast{of} made from an earlier date."], Tone.CAPTION)
        details = Text(sentences.backtest_details(forecast, tried), Tone.ASIDE)
        table = [Grid(tables.score_rows(tried))] if forecast.has_total else []
        yield SideBySide([[pictures.of_result(charts.from_earlier_dates), caption], [*table, details]])


def coefficients(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    if len(rows := tables.coefficient_rows(forecast)):
        if not forecast.outlooks[1:]:
            only = forecast.outlooks[0]
            yield Text([sentences.effect_sentence(forecast, only, each) for each in only.leading[:3]])
        yield Grid(rows, COEFFICIENT_TIPS, ("Standardized interval",))
        yield Text(
            [f"Each is the change in {forecast.target} when the term rises by 1, after allowing for trend and season."],
            Tone.ASIDE,
        )


def by_period(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield Grid(tables.period_rows(forecast))


def surprises(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield pictures.of_result(charts.surprises)
    one = forecast.period.one
    yield Text(
        [f"Each point is how far {one} was from its forecast of {one} before. Most should lie within 2 of zero."],
        Tone.CAPTION,
    )


def checks(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    return (verdict(found, list) for found in memo(findings, forecast))
