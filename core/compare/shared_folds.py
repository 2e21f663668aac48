"""The rows and folds that every compared model shares, and scoring a model on them."""

from dataclasses import dataclass, replace

import numpy as np

from core.analysis import Analysis
from core.computed.table import with_computed
from core.design.moments import moments
from core.errors import SpecError
from core.evaluate.cross_validation import CrossValidation, cross_validate
from core.evaluate.folds import Folds, Tick, enough, unwatched
from core.evaluate.scores import Scores, mean_scores
from core.evaluate.trainer import Trainer
from core.spec.spec import Spec
from core.words import count

_MOST_ROWS = 20_000
_CELLS = 160_000
_ROWS_A_TERM = 25


@dataclass(frozen=True)
class ModelScores:
    """One model's scores in each fold."""

    folds: tuple[Scores, ...] = ()  # none if the model could not be fitted
    note: str = ""  # why it was not fitted, or what held it back
    training_rmse: float = np.nan

    @classmethod
    def of(cls, cv: CrossValidation, note: str = "") -> "ModelScores":
        return cls(cv.folds, note if cv.converged else "It did not converge in every fold.", cv.training_rmse)

    @property
    def scores(self) -> Scores:
        return mean_scores(self.folds) if self.folds else Scores(np.nan, np.nan, np.nan)

    @property
    def rmses(self) -> np.ndarray:
        return np.array([fold.rmse for fold in self.folds])


@dataclass(frozen=True, eq=False)
class SharedFolds(Folds):
    """An analysis's folds, on its training rows or a sample of them."""

    spec: Spec
    usable: np.ndarray  # all the rows that the analysis uses
    available: int  # how many rows the sample was drawn from
    terms: int

    @property
    def rows(self) -> int:
        return len(self.split.rows)

    @property
    def sampled(self) -> bool:
        return self.rows < self.available

    def score(self, rows: np.ndarray, residuals: np.ndarray) -> Scores:
        """The few rows of a small table's fold may hardly differ, so its R² is taken against the spread of all rows."""
        scores = super().score(rows, residuals)
        if not self.spec.leave_one_out:
            return scores
        every = self.split.rows
        spread = moments(self.design.target.actual(self.table, every), self.design.weights(self.table, every))[1]
        return replace(scores, r2=1 - (scores.rmse / spread) ** 2 if spread else np.nan)

    def sizes(self) -> np.ndarray:
        """Returns, for each fold, the number of rows learnt from and the number held out."""
        return np.array(self.map(lambda fold: (self.split.sizes[list(fold.learn)].sum(), self.split.sizes[fold.held])))


def sample_size(terms: int) -> int:
    return max(min(_MOST_ROWS, _CELLS // terms), _ROWS_A_TERM * terms)


def shared_folds(analysis: Analysis, rival: Analysis | None = None) -> SharedFolds:
    """Returns the analysis's own folds. With a rival, they keep only the rows and folds that it can use too."""
    table, analyses = analysis.table, [analysis, rival] if rival else [analysis]
    training = analysis.split.only(analysis.split.train)
    if rival:
        training = training.only(rival.split.rows)
    terms = max(len(each.design.terms) for each in analyses)
    split = training.sample(sample_size(terms))
    trainers = (Trainer(each.table, each.spec, split, each.split.rows) for each in analyses)
    same = len(split.rows) == len(analysis.split.train) and not rival
    usable = [analysis.folds.folds] if same else [trainer.folds.folds for trainer in trainers]
    folds = enough(split, [fold for fold in usable[0] if fold in usable[-1]])
    rows = analysis.split.rows
    return SharedFolds(table, analysis.design, split, folds, analysis.spec, rows, len(training.rows), terms)


def linear_result(
    shared: SharedFolds, spec: Spec, tick: Tick = unwatched, usable: np.ndarray | None = None
) -> ModelScores:
    """Scores a regression. `usable` are the rows that it can use, if they are not those of the analysis."""
    shared = replace(shared, table=with_computed(shared.table, spec))
    trainer = Trainer(shared.table, spec, shared.split, shared.usable if usable is None else usable)
    if not trainer.can_learn_from(fewest := int(shared.sizes()[:, 0].min())):
        raise SpecError(f"A fold's {count(fewest, 'row')} cannot determine {count(len(trainer.design.terms), 'term')}.")
    return ModelScores.of(cross_validate(shared, trainer.on, tick, training=True))
