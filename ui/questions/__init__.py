"""Each question's controls, in a file that is named as its folder in `core.questions` is."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any, ClassVar

from core.analysis import Analysis
from core.checks.finding import Fix
from core.checks.fixes import preview
from core.data.table import Table
from core.spec.question import Question
from core.spec.spec import Spec
from core.spec.steps import ShapingStep
from ui import cache

WIDTH = 174  # of a chooser in the question's line


class Controls:
    label: ClassVar[str]  # after "I want to"
    target_label: ClassVar[str] = "this column"
    features_label: ClassVar[str] = "Features"
    # By a section's function, what the Model page adds below it.
    below_sections: ClassVar[Mapping[Any, Iterable[Callable[[Any], None]]]]
    # By its title, each page that it draws in its own way.
    pages: ClassVar[Mapping[str, Callable[[Any], None]]] = {}

    def offered(self, table: Table, spec: Spec) -> bool:
        return True

    def shaping(self, table: Table) -> ShapingStep | None:
        """Returns a step that the table needs before this question can be asked of it."""
        return None

    def ask(self, table: Table, spec: Spec) -> Spec:
        """Returns the Spec with this question. The one that is given asks for a prediction."""
        return spec

    def leave(self, table: Table, spec: Spec) -> Spec:
        """Returns the Spec with a prediction in place of this question."""
        return spec.but(question=Spec.question)

    def before_target(self, table: Table, spec: Spec) -> None:
        """Draws choosers in the question's line."""

    def after_target(self, table: Table, spec: Spec) -> None:
        """Draws choosers at the end of that line."""

    def below_question(self, table: Table, spec: Spec) -> None:
        """Draws what the answer takes for granted, for the user to correct."""

    def above_fixes(self, analysis: Analysis) -> None:
        """Draws what the fixes on the Diagnostics page are to be compared with."""

    def outcome(self, analysis: Analysis, fix: Fix) -> list[str]:
        """Returns what a fix would do to the answer."""
        tried = cache.result(preview, analysis, fix.spec)
        tested = analysis.table.in_file(analysis.split.test).tolist() if fix.spec.left_out else []
        flatters = (
            "That takes rows out of the test, which flatters its score."
            if fix.spec.left_out.intersection(tested)
            else ""
        )
        return list(filter(None, [tried.sentence if tried else "", fix.reason, flatters]))


def controls_of(question: Question | type[Question]) -> Controls:
    return import_module(f"ui.questions.{question.name}").CONTROLS
