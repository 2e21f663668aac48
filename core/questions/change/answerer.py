"""The answer to "did the change work?"."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from core import limits, memory
from core.checks.finding import Finding
from core.checks.run import findings
from core.computed.table import with_computed
from core.data.table import Table
from core.evaluate.folds import Tick, unwatched
from core.questions.answerer import Answerer, Script
from core.questions.change import asking, script, sentences, tables
from core.questions.change import sections as own
from core.questions.change.answer import Change, change
from core.questions.change.checks import change_findings
from core.questions.change.panel import MOST_PERIODS, Method, usable
from core.roles.roles import counts_for
from core.rows.select import selection_of
from core.search.first_model import FirstModel, targeting
from core.sections import checks
from core.sections.blocks import Medium, Memo, Section
from core.sections.brief import Brief, checked, first_picture
from core.share import sheets
from core.share.records import check_record, coefficient_record
from core.spec.spec import Spec

if TYPE_CHECKING:
    from core.share.report.sheet import Book

_METHODS = {
    Method.GROUPS: "The imputation estimator of Borusyak, Jaravel and Spiess, with a jackknife over the groups",
    Method.ROWS: "A difference in differences, with robust (HC3) errors",
    Method.PLACEBO: "The imputation estimator of Borusyak, Jaravel and Spiess, with placebo groups for the interval",
    Method.SERIES: "A state-space regression with a drifting level, a trend, seasons, and a step that may grow",
}


class ChangeAnswerer(Answerer):
    working = "Comparing"
    more_tables = {"By period": (tables.by_period, "CSV, with the effect in each period since the change.")}
    sections = (
        Section(own.headline),
        Section(own.picture),
        Section(checks.one_line),
        Section(own.over_time, "Period by period", in_short=True),
        Section(own.coefficients, "Coefficients", ("coefficient",)),
        Section(own.by_period, "The effect as a table", folded=True),
        Section(own.checks, "The checks", media=Medium.WRITTEN),
    )

    def targeting(self, table: Table, spec: Spec, name: str) -> Spec:
        return targeting(table, spec, name)

    def first_time(self, table: Table, spec: Spec) -> Spec:
        table = with_computed(table, spec)
        time = spec.time or next((name for name in asking.likely_times(table) if name != spec.target), None)
        return asking.along(table, spec, time) if time else spec

    def first_counts(self, table: Table, spec: Spec) -> Spec:
        counts = counts_for(table, spec)
        return spec.counting(counts) if counts and counts not in spec.feature_names else spec

    def first_features(self, table: Table, spec: Spec) -> FirstModel:
        """A column that the change itself moves would hide its effect, so none is taken unasked."""
        return FirstModel(spec, ())

    def first_rows(self, table: Table, spec: Spec, features_open: bool) -> Spec:
        return asking.with_group(with_computed(table, spec), spec)

    def answer(self, table: Table, spec: Spec, tick: Tick = unwatched) -> Change:
        return change(table, spec)

    def memory(self, table: Table, spec: Spec) -> int:
        """The jackknife holds a few matrices of groups by periods, and a single series a few of periods by periods."""
        times, groups = (table[name].values.nunique() if name in table.names else 1 for name in (spec.time, spec.group))
        side = min(times, MOST_PERIODS) + memory.terms_at_most(table, spec)
        cells = min(max(groups, side) * side, limits.sizes().matrix_cells)
        return 30 * limits.MB + 100 * cells + memory.of_analysis(table, spec) + 200 * len(table)

    def findings(self, result: Change) -> tuple[Finding, ...]:
        return change_findings(result)

    def notes(self, result: Change) -> list[str]:
        return list(sentences.notes(result))

    def rows_used(self, table: Table, spec: Spec) -> np.ndarray:
        """The rows of a group that always had the change count too, since a check speaks of them."""
        used = np.zeros(len(table.base or table), bool)
        used[table.in_file(usable(table, spec, selection_of(table, spec)))] = True
        return used

    def brief(self, result: Change, memo: Memo) -> Brief:
        found = memo(findings, result)
        judged = (each for each in found if each.name in ("drift", "earlier_date") and each.statistics)
        return Brief(
            f"Did {sentences.subject(result)} move {result.target}?",
            sentences.headline(result),
            first_picture(own.picture(result, memo)),
            [(each.title, each.message) for each in found if each.status.raised],
            [
                f"{sentences.who_and_when(result)} {sentences.method(result)}",
                sentences.interval(result),
                *(each.message for each in judged if not each.status.raised),
                sentences.rows_used(result),
                *sentences.notes(result),
                checked(found),
            ],
        )

    def facts(self, result: Change) -> Iterator[tuple[str, str]]:
        spec = result.spec
        yield "Target", result.panel.design.target.label
        kind = f"{result.panel.noun.capitalize()}s, by" if result.panel.period else "The values of"
        yield "Periods", f"{kind} the column {spec.time}"
        yield "Kind of model", _METHODS[result.panel.method]
        if spec.weights:
            yield "Weights", spec.weights

    def record(self, result: Change) -> dict[str, Any]:
        effect, found, panel = result.effect, result.found, result.panel
        return {
            "rows": {"read": len(result.table.base or result.table), "used": result.table.cases(panel.rows)},
            "target": result.spec.target,
            "family": result.spec.family,
            "change": {
                "estimate": effect.value,
                "std_error": effect.error,
                "low": effect.low,
                "high": effect.high,
                "p_value": effect.p,
                "confidence": found.confidence,
                "share": found.share,
                "total": sentences.total(result),
                "on_log": found.effect.value if found.on_log else None,
                "method": panel.method,
                "by_period": tables.by_period(result).to_dict("records"),
            },
            "coefficients": list(map(coefficient_record, found.coefficients)),
            "checks": [check_record(finding, finding.fixes) for finding in change_findings(result)],
        }

    def coefficients(self, result: Change) -> pd.DataFrame:
        return sheets.coefficients(result.found.coefficients, result.found.confidence).dropna(axis=1, how="all")

    def rows(self, result: Change) -> pd.DataFrame:
        return tables.rows_used(result)

    def script(self, result: Change, table_name: str, own_file: bytes | None) -> Script:
        return Script(script.script(result, table_name), lambda: script.table(result))

    def calculator(self, book: "Book", result: Change, inputs: Mapping[str, str]) -> None:
        """The two lines of the first picture, with a formula for the gap between them."""
        paths, panel = result.found.paths, result.panel
        when = paths.index if result.staggered else [panel.when(int(number)) for number in paths.index]
        first = f"{panel.noun}s since the change" if result.staggered else panel.noun
        frame = pd.DataFrame(
            {
                first: when,
                "what happened": paths["actual"].to_numpy(),
                "without the change": paths["without"].to_numpy(),
            }
        )
        sheet = book.table("What would have happened", frame.assign(gap=np.nan), frame.columns[1:])
        gaps = (paths["actual"] - paths["without"]).tolist()
        style = book.rounded(float(np.median(np.abs(gaps))))
        for row, gap in enumerate(gaps, 1):
            sheet.write_formula(row, 3, f"=B{row + 1}-C{row + 1}", style, gap)


ANSWERER = ChangeAnswerer()
