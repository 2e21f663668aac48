"""What a Spec asks. The questions themselves are in `core.questions`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, Self

from core.errors import SpecError
from core.spec.setting import Setting

if TYPE_CHECKING:
    from core.questions.answerer import Answerer
    from core.spec.spec import Spec


@dataclass(frozen=True)
class Question:
    """A question with the settings that only it has. Other code asks it, and never tests which one it is."""

    name: ClassVar[str]  # that of its folder in `core.questions`, and of its file in `ui.questions`
    settings: ClassVar[tuple[Setting, ...]] = ()  # the first one asks the question
    by_regression: ClassVar[bool] = True  # it is answered from an `Analysis`: one regression on the table's rows
    judged_by_score: ClassVar[bool] = True  # its answer is better if the model predicts better
    of_set_runs: ClassVar[bool] = False  # it takes the rows for the runs of a designed experiment

    @classmethod
    def of(cls, spec: "Spec") -> Self:
        """Returns the question of a Spec that is known to ask this one."""
        assert isinstance(spec.question, cls)
        return spec.question

    def instead_of(self, other: "Question") -> Self:
        """Returns itself, unless that would discard the settings of another question."""
        if other.settings and other.name != self.name:
            raise SpecError(f"One model answers one question; ask for the {other.name} or the {self.name}, not both.")
        return self

    @property
    def answerer(self) -> "Answerer":
        """What works out the answer. It is imported on first use, so that reading a link loads no statistics."""
        return import_module(f"core.questions.{self.name}.answerer").ANSWERER

    @property
    def features(self) -> tuple[str, ...]:
        """The features that are asked about. The model must keep them."""
        return ()

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that it names, other than features."""
        return ()

    def conflict(self, spec: "Spec", key: str) -> str:
        """Returns why this question cannot have the Spec's setting with this key, or an empty text."""
        return ""

    def for_features(self, features: Collection[str], sources: Collection[str]) -> "Question":
        """Returns what is left of it in a model of these features, which are computed from these sources."""
        return self

    def for_groups(self, groups: Collection[str]) -> "Question":
        """Returns it without the settings that hold values of any other groups' rows."""
        return self

    def renamed(self, names: Mapping[str, str]) -> "Question":
        """Returns it for a model in which new columns stand in for these."""
        return self
