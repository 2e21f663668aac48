"""The rows and folds that every compared model shares, and scoring a model on them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.data.table import Table
from core.design.design import Design
from core.errors import SpecError
from core.evaluate.scores import Scores, mean_scores, score
from core.evaluate.trainer import Trainer
from core.rows.split import Fold, Split
from core.spec.spec import Spec
from core.words import count

_MOST_ROWS = 20_000
_CELLS = 160_000
_ROWS_A_TERM = 25

# Called before each fold with the share of the work that is done. It may raise, to abandon the work.
Tick = Callable[[float], object]


def unwatched(share: float) -> None:
    """The Tick of work that nobody follows."""


@dataclass(frozen=True)
class Result:
    folds: tuple[Scores, ...] = ()  # none if the model could not be fitted
    note: str = ""
    training_rmse: float = np.nan

    @property
    def scores(self) -> Scores:
        return mean_scores(self.folds) if self.folds else Scores(np.nan, np.nan, np.nan)

    @property
    def rmses(self) -> np.ndarray:
        return np.array([fold.rmse for fold in self.folds])


@dataclass(frozen=True, eq=False)
class SharedFolds:
    table: Table
    spec: Spec
    design: Design  # the analysis's, for its target and weights
    split: Split  # training rows only, or a sample of them
    folds: tuple[Fold, ...]  # none if the rows are too few
    available: int  # the rows that the sample was drawn from
    terms: int

    @property
    def rows(self) -> int:
        return len(self.split.rows)

    @property
    def sampled(self) -> bool:
        return self.rows < self.available

    def sizes(self) -> np.ndarray:
        """For each fold, the rows learnt from and the rows held out."""
        return np.array([(len(self.split.of(fold.learn)), len(self.split.of([fold.held]))) for fold in self.folds])

    def actual(self, rows: np.ndarray) -> np.ndarray:
        return self.design.target.own(self.table, rows)

    def weights(self, rows: np.ndarray) -> np.ndarray | None:
        return self.design.weights(self.table, rows)

    def score(self, rows: np.ndarray, misses: np.ndarray) -> Scores:
        return score(self.actual(rows), misses, self.weights(rows))


def sample_size(terms: int) -> int:
    return max(min(_MOST_ROWS, _CELLS // terms), _ROWS_A_TERM * terms)


def shared_folds(analysis: Analysis, rival: Analysis | None = None) -> SharedFolds:
    """The analysis's own folds; with a rival, on the rows that it can use too."""
    entrants = [analysis, rival] if rival else [analysis]
    training = analysis.split.only(analysis.split.train)
    if rival:
        training = training.only(rival.split.rows)
    terms = max(len(entrant.design.terms) for entrant in entrants)
    split = training.sample(sample_size(terms))
    trainers = [Trainer(entrant.table, entrant.spec, split) for entrant in entrants] if split.folds else []
    folds = tuple(f for f in split.folds if all(t.can_learn_from(len(split.of(f.learn))) for t in trainers))
    # As in the analysis: looking forward, early folds may drop out; other folds stand or fall together.
    if len(folds) < max(2, 0 if split.forward else len(split.folds)):
        folds = ()
    return SharedFolds(analysis.table, analysis.spec, analysis.design, split, folds, len(training.rows), terms)


def linear_result(shared: SharedFolds, spec: Spec, tick: Tick = unwatched) -> Result:
    table, split = shared.table, shared.split
    trainer, fewest = Trainer(table, spec, split), int(shared.sizes()[:, 0].min())
    if not trainer.can_learn_from(fewest):
        raise SpecError(f"A fold's {count(fewest, 'row')} cannot determine {count(len(trainer.design.terms), 'term')}.")
    scores, training, converged = [], [], True
    for done, fold in enumerate(shared.folds):
        tick(done / len(shared.folds))
        model, seen, held = trainer.on(fold.learn), split.of(fold.learn), split.of([fold.held])
        scores.append(shared.score(held, model.misses(table, held)))
        training.append(shared.score(seen, model.misses(table, seen)).rmse)
        converged &= model.converged
    return Result(tuple(scores), "" if converged else "Did not converge in every fold.", float(np.mean(training)))
