"""The answer to "what comes next?"."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from core import limits, memory
from core.checks.finding import Finding
from core.checks.run import findings
from core.computed.table import with_computed
from core.data.table import Table
from core.errors import SlopewiseError
from core.evaluate.folds import Tick, unwatched
from core.questions.answerer import Answerer
from core.questions.forecast import sections as own
from core.questions.forecast import sentences, tables
from core.questions.forecast.asking import planned_features, with_balance_found, with_first_choices
from core.questions.forecast.checks import forecast_findings
from core.questions.forecast.decisions import decisions
from core.questions.forecast.forecast import Forecast, forecast
from core.questions.forecast.question import ForecastQuestion, changing
from core.questions.forecast.record import forecast_record
from core.questions.forecast.rows import groups_of, rows_of, target_columns
from core.questions.forecast.series import MOST_PERIODS
from core.questions.forecast.special_days import SpecialDays
from core.roles.columns import time_choices
from core.search.first_model import FirstModel
from core.sections import checks
from core.sections.blocks import Medium, Memo, Section
from core.sections.brief import LEADING, Brief, checked, first_picture
from core.shape.run import step_to_a_time
from core.share import sheets
from core.spec.spec import Spec
from core.spec.steps import DateFrom, ShapingStep

if TYPE_CHECKING:
    from core.share.report.sheet import Book


class ForecastAnswerer(Answerer):
    working = "Forecasting"
    more_tables = {"Forecast": (tables.for_download, "CSV, with each period and its band.")}
    sections = (
        Section(own.headline),
        Section(own.decided, media=Medium.REPORT),
        Section(own.decided_with_options, media=Medium.TERMINAL),
        Section(own.picture),
        Section(own.groups, "Group by group", in_short=True),
        Section(own.components, "What it is made of"),
        Section(own.scores, "How well it would have done", in_short=True),
        Section(checks.one_line),
        Section(own.coefficients, "Coefficients", ("coefficient", "standardized")),
        Section(own.by_period, "The forecast as a table", folded=True, in_short=True),
        Section(own.checks, "The checks", media=Medium.WRITTEN),
    )

    def targeting(self, table: Table, spec: Spec, name: str) -> Spec:
        return with_balance_found(table, changing(spec.with_target(name), combine=None))

    def shaping(self, table: Table, spec: Spec) -> ShapingStep | None:
        """A stated time stands, unless it is a mere month or week, which would add up every year's."""
        step = step_to_a_time(table)
        if isinstance(step, DateFrom):
            return step if not spec.time or spec.time in step.columns[1:] else None
        return step if spec.time not in table.names and spec.target not in table.names else None

    def first_time(self, table: Table, spec: Spec) -> Spec:
        choices = (name for name in time_choices(with_computed(table, spec)) if name != spec.target)
        return spec if spec.time else spec.but(time=next(choices, None))

    def first_features(self, table: Table, spec: Spec) -> FirstModel:
        return FirstModel(spec.with_features(planned_features(with_computed(table, spec), spec)), ())

    def first_rows(self, table: Table, spec: Spec, features_open: bool) -> Spec:
        return with_first_choices(table, spec)

    def answer(self, table: Table, spec: Spec, tick: Tick = unwatched) -> Forecast:
        return forecast(table, spec, tick)

    def memory(self, table: Table, spec: Spec) -> int:
        """Each of the two scales holds a square matrix of the periods, and a few of those are worked on at once."""
        times = table[spec.time].values.nunique() if spec.time in table.names else 0
        side = min(times, MOST_PERIODS) + ForecastQuestion.of(spec).ahead
        return 50 * limits.MB + 4 * 8 * side**2 + memory.of_table(table)

    def findings(self, result: Forecast) -> tuple[Finding, ...]:
        return forecast_findings(result)

    def notes(self, result: Forecast) -> list[str]:
        return list(sentences.notes(result))

    def rows_used(self, table: Table, spec: Spec) -> np.ndarray:
        """Every row that has a place in the periods is used, if only for its features."""
        used = np.zeros(len(table), bool)
        used[rows_of(table, spec).positions] = True
        return used

    def columns_used(self, table: Table, spec: Spec) -> list[str]:
        unit = None
        with suppress(SlopewiseError):  # a pin may not suit this table
            unit = groups_of(with_computed(table, spec), spec).unit
        return [*super().columns_used(table, spec), *spec.with_sources(filter(None, [unit]))]

    def unused_cells(self, spec: Spec) -> dict[str, list[int]]:
        return {name: sorted(spec.left_out) for name in target_columns(spec) if spec.left_out}

    def brief(self, result: Forecast, memo: Memo) -> Brief:
        band = sentences.narrow_band(result)
        if not band and result.backtest:
            band = sentences.backtest_details(result, result.backtest)[:1]
        trust = [
            next(sentences.scope(result)),
            " ".join(each.sentence for each in decisions(result)),
            sentences.against_naive(result, result.backtest),
            *band,
            *memo(sentences.notes, result),
            checked(memo(findings, result)),
        ]
        return Brief(
            f"What will {result.target} be over {sentences.horizon(result)}?",
            sentences.headline(result),
            first_picture(own.picture(result, memo) if result.has_total else own.scores(result, memo)),
            _what_matters(result),
            trust,
        )

    def facts(self, result: Forecast) -> Iterator[tuple[str, str]]:
        spec = result.spec
        logs = sorted({member.scale.log for each in result.outlooks for member in each.estimates})
        scales = " and on ".join("its log" if log else "the target's own scale" for log in logs)
        averaged, groups = ", averaged" if logs[1:] else "", f", for each {result.by}" if result.by else ""
        yield "Target", result.target
        yield "Periods", f"{result.period.noun.capitalize()}s, by the column {spec.time}{groups}"
        if special := SpecialDays.of(spec):
            yield "Holidays and events", special.in_words
        yield (
            "Kind of model",
            f"A state-space regression with a drifting level, a trend and seasons, on {scales}{averaged}",
        )

    def record(self, result: Forecast) -> dict[str, Any]:
        return forecast_record(result)

    def coefficients(self, result: Forecast) -> pd.DataFrame:
        frames = (
            sheets.coefficients(each.coefficients, result.spec.confidence).assign(
                scale="log" if each.on_log else "own units",
                **{"group": each.group} if each.group else {},
            )
            for each in result.outlooks
        )
        return pd.concat(frames, ignore_index=True)

    def rows(self, result: Forecast) -> pd.DataFrame:
        return tables.past(result)

    def calculator(self, book: "Book", result: Forecast, inputs: Mapping[str, str]) -> None:
        from core.questions.forecast import calculator  # slow to import

        calculator.write(book, result)


def _what_matters(found: Forecast) -> list[tuple[str, str]]:
    if found.outlooks[1:]:
        groups = [(each.group, sentences.answer(found, each.band)) for each in found.largest_first]
        if len(groups) <= LEADING + 1:
            return groups
        return [*groups[:LEADING], ("The rest", f"There are {len(groups) - LEADING:,} smaller ones.")]
    (only,) = found.outlooks
    matters = [("The trend", sentences.trend_sentence(found, only))]
    if only.seasons:
        matters.append(("The season", " ".join(sentences.season_sentences(only))))
    matters += [("Holidays and events", each) for each in sentences.holiday_sentences(found, only)]
    matters += [(c.term.name, sentences.effect_sentence(found, only, c)) for c in only.leading]
    if found.horizon > 1:
        matters.append((found.period.name(int(found.ahead[0])), sentences.next_period(found)))
    return matters[:LEADING]


ANSWERER = ForecastAnswerer()
