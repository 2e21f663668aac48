"""What the questions that are answered from one regression have in common."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from core import memory
from core.analysis import Analysis, analyse
from core.checks.finding import Finding
from core.checks.first_fixes import with_first_fixes
from core.checks.run import Checklist
from core.computed.table import with_computed
from core.data.table import Table
from core.evaluate.folds import Tick, unwatched
from core.explain.notes import dropped_terms, model_notes
from core.questions.answerer import Answerer, Script
from core.roles.roles import counts_for
from core.rows.select import selection_of
from core.search.first_model import FirstModel, first_model, targeting
from core.search.first_rows import is_open, with_unit
from core.sections import checks, features, fit
from core.sections.blocks import Medium, Section
from core.share import sheets
from core.share.records import regression_record
from core.share.settings import regression_facts
from core.spec.spec import Spec

if TYPE_CHECKING:
    from core.share.report.sheet import Book

ALARM = Section(checks.alarm)
SHARES = Section(features.shares, "What matters most", ("shares",), in_short=True)
COEFFICIENTS = Section(fit.coefficients, "Coefficients", ("coefficient", "standardized"), in_short=True)
CARDS = Section(features.effects, "What each feature does", in_short=True)
APPENDIX = (
    Section(fit.formula, "The equation", folded=True),
    Section(checks.in_full, "The checks", media=Medium.WRITTEN),  # the app has a page for these
    Section(fit.chances, "Scores of the chances", folded=True, suits=fit.predicts_chance),
    Section(fit.classical_summary, "Classical summary", media=Medium.DRAWN, folded=True),
)


class RegressionAnswerer(Answerer):
    checklist: ClassVar[Checklist]
    working = "Fitting"

    def targeting(self, table: Table, spec: Spec, name: str) -> Spec:
        return targeting(table, spec, name)

    def first_features(self, table: Table, spec: Spec) -> FirstModel:
        return first_model(table, spec)

    def first_counts(self, table: Table, spec: Spec) -> Spec:
        counts = counts_for(table, spec)
        return spec.counting(counts) if counts and counts not in spec.feature_names else spec

    def first_rows(self, table: Table, spec: Spec, features_open: bool) -> Spec:
        """A split by time changes what a score means, so a model that was spelt out to be scored keeps its split."""
        spec = with_unit(table := with_computed(table, spec), spec, features_open)
        if is_open(spec) and not (spec.time or spec.offsets) and (features_open or not spec.question.judged_by_score):
            return with_first_fixes(table, spec, features_open)
        return spec

    def answer(self, table: Table, spec: Spec, tick: Tick = unwatched) -> Analysis:
        return analyse(table, spec)

    def memory(self, table: Table, spec: Spec) -> int:
        return memory.of_analysis(table, spec)

    def findings(self, result: Analysis) -> tuple[Finding, ...]:
        return self.checklist.run(result)

    def notes(self, result: Analysis) -> list[str]:
        return [*model_notes(result), *dropped_terms(result)]

    def rows_used(self, table: Table, spec: Spec) -> np.ndarray:
        used = np.zeros(len(table.base or table), bool)
        used[table.in_file(selection_of(table, spec).rows)] = True
        return used

    def facts(self, result: Analysis) -> Iterator[tuple[str, str]]:
        return regression_facts(result)

    def record(self, result: Analysis) -> dict[str, Any]:
        return regression_record(result)

    def coefficients(self, result: Analysis) -> pd.DataFrame:
        return sheets.coefficients(result.coefficients, result.spec.confidence)

    def rows(self, result: Analysis) -> pd.DataFrame:
        return sheets.rows(result)

    def script(self, result: Analysis, table_name: str, own_file: bytes | None) -> Script:
        from core.share.script import data, write  # most visits never need these

        if own_file and data.can_use_own_file(result, own_file):
            return Script(write.script(result, None), None)
        return Script(write.script(result, table_name), partial(data.rows_used, result))

    def calculator(self, book: "Book", result: Analysis, inputs: Mapping[str, str]) -> None:
        from core.share.report import calculator  # slow to import

        calculator.write(book, result, inputs)
