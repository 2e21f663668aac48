"""Improve: a search for better terms, as the steps that its user sees. docs/improve.md gives its rules."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from core.analysis import Analysis
from core.evaluate.folds import Tick, unwatched
from core.search.greedy import LEAST_GAIN, Greedy, Scored, Taken
from core.spec.conflicts import reconcile
from core.spec.spec import Spec


@dataclass(frozen=True)
class Improvement:
    labels: tuple[str, ...]  # a move that pays only together with the next is one step with it
    spec: Spec
    terms: int
    error: float  # cross-validated
    gain: float  # the share of the error before it that it removes

    @classmethod
    def of(cls, labels: list[str], after: Scored, before: Scored) -> "Improvement":
        gain = 1 - after.error / before.error if before.error else 0.0
        return cls(tuple(labels), reconcile(after.spec.but(searched=True))[0], after.terms, after.error, gain)


@dataclass(frozen=True)
class Search:
    """A search so far."""

    start: Spec
    rows: int  # that it looks at
    steps: tuple[Improvement, ...] = ()
    smallest: Improvement | None = None  # a model of fewer terms that is about as good as the last step's
    finished: bool = False

    @property
    def best(self) -> Spec:
        return self.steps[-1].spec if self.steps else self.start

    @property
    def specs(self) -> list[Spec]:
        """The models that the user can choose among."""
        return [self.start, *(step.spec for step in (*self.steps, self.smallest) if step)]


def improve(analysis: Analysis, tick: Tick = unwatched) -> Iterator[Search]:
    """Yields the search after each step, and once more when it has finished. `tick` may raise, to stop it."""
    greedy = Greedy(analysis, tick)
    search, best = Search(analysis.spec, len(greedy.folds.split.rows)), greedy.start
    for step, scored in _steps(greedy.path(), greedy.start):
        search, best = replace(search, steps=(*search.steps, step)), scored
        yield search
    for path in greedy.paths_above_zero(best):
        if (found := list(_steps(path, greedy.start))) and not greedy.clearly_better(best, rival := found[-1][1]):
            search, best = replace(search, steps=tuple(step for step, _ in found)), rival
            break
    labels, small = greedy.pruned(best)
    yield replace(search, smallest=Improvement.of(labels, small, best) if labels else None, finished=True)


def _steps(path: Iterable[Taken], last: Scored) -> Iterator[tuple[Improvement, Scored]]:
    """Gathers moves into steps that each lower the error."""
    waiting: list[str] = []
    for labels, scored in path:
        waiting += labels
        if scored.error < (1 - LEAST_GAIN / 2) * last.error:
            yield Improvement.of(waiting, scored, last), scored
            last, waiting = scored, []
