"""The sections that answer "what comes next?"."""

from collections.abc import Iterator

from core.checks.run import findings
from core.questions.forecast import charts, sentences, tables
from core.questions.forecast.components import patterns
from core.questions.forecast.forecast import Forecast
from core.sections import pictures
from core.sections.blocks import Block, Cards, Grid, Memo, SideBySide, Text, Tone
from core.sections.checks import verdict
from core.sections.fit import COEFFICIENT_TIPS


def headline(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield Text([sentences.headline(forecast)], Tone.LEAD)
    yield Text(list(sentences.scope(forecast)), Tone.ASIDE)
    yield Text([*sentences.narrow_band(forecast), *memo(sentences.notes, forecast)], Tone.NOTE)


def picture(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield pictures.of_result(charts.past_and_forecast)
    yield Text(["Blue is what happened, and orange is the forecast with its band."], Tone.CAPTION, ("forecast",))


def components(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    if forecast.outlooks[1:]:
        return
    (only,) = forecast.outlooks
    words = [Text([each]) for each in (sentences.trend_sentence(forecast, only), *sentences.season_sentences(only))]
    clear = (place for place, pattern in enumerate(patterns(only)) if pattern.clear)
    bars = [pictures.of_result(charts.season_bars, only.group, place) for place in clear]
    yield from [SideBySide([words, bars])] if bars else words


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
        yield Grid(tables.group_rows(forecast))


def scores(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    yield Text([sentences.against_naive(forecast, tried := forecast.backtest)], tips=("backtest",))
    if tried:
        of = forecast.largest.group and f" for {forecast.largest.group}"
        caption = Text([f"Each orange line is a forecast{of} made from an earlier date."], Tone.CAPTION)
        details = Text(sentences.backtest_details(forecast, tried), Tone.ASIDE)
        yield SideBySide(
            [[pictures.of_result(charts.from_earlier_dates), caption], [Grid(tables.score_rows(tried)), details]]
        )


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
    noun = forecast.period.noun
    yield Text(
        [f"Each point is how far a {noun} was from its forecast of a {noun} before. Most should lie within 2 of zero."],
        Tone.CAPTION,
    )


def checks(forecast: Forecast, memo: Memo) -> Iterator[Block]:
    return (verdict(found, list) for found in memo(findings, forecast))
