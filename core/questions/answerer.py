"""What every question's `answerer.py` provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from core.checks.finding import Finding
from core.data.table import Table
from core.errors import SpecError
from core.evaluate.folds import Tick, unwatched
from core.search.first_model import FirstModel
from core.sections.blocks import Medium, Memo, Section
from core.sections.brief import Brief
from core.spec.spec import Spec
from core.spec.steps import ShapingStep

if TYPE_CHECKING:
    from core.share.report.sheet import Book


@dataclass(frozen=True)
class Script:
    text: str
    table: Callable[[], bytes] | None  # makes the table that it reads; `None` if it reads the user's own file


class Answerer(ABC):
    """A `result` is always what this answerer's own `answer` returned."""

    sections: ClassVar[tuple[Section, ...]]
    working: ClassVar[str]  # what a progress bar says
    # By name, the tables that it offers beside the coefficients and the rows: how to make each, and what it holds.
    more_tables: ClassVar[Mapping[str, tuple[Callable[[Any], pd.DataFrame], str]]] = {}

    # Choosing

    @abstractmethod
    def targeting(self, table: Table, spec: Spec, name: str) -> Spec:
        """Returns the Spec with this target, and the choices that follow from it."""

    @abstractmethod
    def first_features(self, table: Table, spec: Spec) -> FirstModel:
        """Returns a Spec that has a target with the first choice of features."""

    def shaping(self, table: Table, spec: Spec) -> ShapingStep | None:
        """Returns a step without which this table cannot answer the question."""
        return None

    def first_time(self, table: Table, spec: Spec) -> Spec:
        """Returns the Spec with a time column, if the question needs one."""
        return spec

    def first_counts(self, table: Table, spec: Spec) -> Spec:
        """Returns the Spec with the column that says how many cases a row stands for, if it can use one."""
        return spec

    def first_rows(self, table: Table, spec: Spec, features_open: bool) -> Spec:
        """Returns a Spec that has features with the first choice of which rows go together."""
        return spec

    # Answering

    @abstractmethod
    def answer(self, table: Table, spec: Spec, tick: Tick = unwatched) -> Any:
        """Returns the result, a pure function of the table and a reconciled Spec."""

    @abstractmethod
    def memory(self, table: Table, spec: Spec) -> int:
        """Returns the bytes that `answer` and the pages may take."""

    @abstractmethod
    def findings(self, result: Any) -> tuple[Finding, ...]:
        """Returns what the checks find, worst first."""

    @abstractmethod
    def notes(self, result: Any) -> list[str]:
        """Returns what changes how every number reads."""

    def of_coefficients(self, result: Any) -> tuple[str, dict[str, Any]] | None:
        """Returns a headline and a record that rest on the coefficients and their covariance alone, if it has them.

        That is all that a table past memory gives.
        """
        return None

    def sections_for(self, result: Any, medium: Medium) -> list[Section]:
        return [section for section in self.sections if medium in section.media and section.suits(result)]

    # Handing on

    @abstractmethod
    def rows_used(self, table: Table, spec: Spec) -> np.ndarray:
        """Returns a mask of the rows that the answer depends on."""

    def columns_used(self, table: Table, spec: Spec) -> list[str]:
        """Returns the file's columns that the answer depends on."""
        return spec.without_unused().file_columns

    def unused_cells(self, spec: Spec) -> dict[str, list[int]]:
        """Returns, by column, the rows whose value plays no part although the row is used."""
        return {}

    @abstractmethod
    def brief(self, result: Any, memo: Memo) -> Brief:
        """Returns the page that opens a report."""

    @abstractmethod
    def facts(self, result: Any) -> Iterator[tuple[str, str]]:
        """Yields the target and the kind of model in words, each under a heading."""

    @abstractmethod
    def record(self, result: Any) -> dict[str, Any]:
        """Returns what `slopewise fit --json` prints."""

    @abstractmethod
    def coefficients(self, result: Any) -> pd.DataFrame:
        """Returns the coefficients at full precision."""

    @abstractmethod
    def rows(self, result: Any) -> pd.DataFrame:
        """Returns the rows and columns that are used, with the model's predictions."""

    def script(self, result: Any, table_name: str, own_file: bytes | None) -> Script:
        """Returns Python that repeats the answer, or raises why there is none. It may read `own_file`."""
        raise SpecError(f"There is no script for a {result.spec.question.name}.")

    @abstractmethod
    def calculator(self, book: "Book", result: Any, inputs: Mapping[str, str]) -> None:
        """Adds a sheet of live formulas to a workbook. `inputs` are those set on the Predict page."""
