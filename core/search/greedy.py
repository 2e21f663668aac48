"""The greedy search behind Improve: screen every move, refit the best, and take it if the refit agrees."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.design.validate import validate_rows
from core.errors import SlopewiseError, SpecError
from core.evaluate.cross_validation import cross_validate
from core.evaluate.folds import Folds, Tick, enough
from core.evaluate.scores import dense_codes
from core.evaluate.trainer import Trainer
from core.search.moves import Move, Moves
from core.search.screen import Neighbours, Screen
from core.spec.spec import Spec

LEAST_GAIN = 0.003  # as a share of the error
_STANDARD_ERRORS = 0.5  # taken off a gain before it is judged
_LUCK = 2.6  # the risk inflation criterion has 2, but cross-validation is noisier than the fit itself
_SIZE_COST = 0.3  # of two moves, the better has the larger gain / (terms added) to this power
_ABOUT_AS_GOOD = 0.01
_MOST_STEPS, _MOST_ROWS, _MOST_TERMS, _ROWS_A_TERM = 20, 10_000, 400, 3
_RESCREENED, _REFITTED = 12, 3  # how many of the moves that looked best
_LOOKAHEAD = 3

Taken = tuple[list[str], "Scored"]  # what was done, and the model that it led to


@dataclass(frozen=True, eq=False)
class Scored:
    spec: Spec
    terms: int
    residuals: np.ndarray  # held out
    losses: np.ndarray  # one for each held-out row; they add up to the mean squared error

    @property
    def error(self) -> float:
        return math.sqrt(self.losses.sum())


class Greedy:
    def __init__(self, analysis: Analysis, tick: Tick) -> None:
        table, spec, self._tick, self._done = analysis.table, analysis.spec, tick, 0.0
        split = analysis.split.only(analysis.split.train).sample(_MOST_ROWS)
        judging = enough(split, [fold for fold in analysis.folds.folds if fold in split.folds])
        if not judging:
            raise SpecError("There are too few rows to cross-validate this model; use fewer features, then try again.")
        self.folds = Folds(table, analysis.design, split, judging)
        self._screen = screen = Screen(self.folds, spec, analysis.split.rows)
        self._moves, self._exact = Moves(table, spec, analysis.split.rows), analysis.in_sample.exact
        self._most_terms = min(_MOST_TERMS, int((screen.learns @ split.sizes).min()) // _ROWS_A_TERM)
        # Rows of one group or one time are not separate pieces of evidence.
        self._held, column = screen.rows[screen.scored], spec.group or spec.time
        self._units = dense_codes(table[column].levels.codes[self._held] if column else self._held)
        self.start = self._refit(spec)

    def path(self) -> Iterator[Taken]:
        """Yields each move that is taken, on the scale of the target that looks the more promising."""
        if self._exact:
            return
        move = self._moves.rescaled(spec := self.start.spec)
        yield from self._path_after(move if move and self._outlook(move.spec) < 0.99 * self._outlook(spec) else None)

    def paths_above_zero(self, reached: Scored) -> Iterator[list[Taken]]:
        """If a model predicts below zero for a target that never is, yields a search on each scale that cannot."""
        if self._exact or not (moves := self._moves.above_zero(self.start.spec)):
            return
        if (self._screen.table[reached.spec.target].numbers[self._held] < reached.residuals).any():
            for move in moves:
                with suppress(SlopewiseError):  # the target's values may not suit the family
                    yield list(self._path_after(move))

    def clearly_better(self, model: Scored, rival: Scored) -> bool:
        return self._merit(rival.losses, model.losses) > _ABOUT_AS_GOOD

    def _path_after(self, opening: Move | None) -> Iterator[Taken]:
        present, merits = self.start, dict[str, float]()
        if opening and opening.spec != present.spec:
            present = self._refit(opening.spec)
            yield [opening.label], present
        for _ in range(_MOST_STEPS):
            self._done += 0.15 * (0.9 - self._done)
            neighbours = Neighbours(self._screen, present.spec)
            moves = list(self._moves.every(present.spec, neighbours.strongest()))
            # A move that gained little before seldom gains much now, so those wait until the others have failed.
            moves.sort(key=lambda move: -merits.get(move.label, math.inf))
            likely = sum(move.label not in merits for move in moves) + _RESCREENED
            for some in (moves[:likely], moves[likely:]):
                merits |= {move.label: self._screened(neighbours, move.spec, len(moves)) for move in some}
                if taken := self._confirmed(neighbours, present, some, merits):
                    break
            else:
                return
            yield taken
            present = taken[1]

    def _merit(self, before: np.ndarray, after: np.ndarray, rivals: int = 1) -> float:
        """Returns the share of the error that a move can be trusted to save.

        The best of many useless terms gains something by luck. So one of several `rivals` must also save as much as
        the risk inflation criterion asks (Foster and George 1994). That matters only in a small table.
        """
        with np.errstate(all="ignore"):  # under a log target, one far row can have a loss too large to square
            saved = np.bincount(self._units, before - after) / before.sum()
            doubt = max(_STANDARD_ERRORS * math.sqrt(len(saved)) * saved.std(), _LUCK * math.log(rivals) / len(before))
            return float(np.nan_to_num((saved.sum() - doubt) / 2, nan=-1.0))

    def _screened(self, neighbours: Neighbours, spec: Spec, rivals: int) -> float:
        self._tick(self._done)
        try:
            grows = (terms := neighbours.terms_of(spec)) > neighbours.terms
            if grows and terms > self._most_terms:
                return -1.0
            near = neighbours if spec.penalty == neighbours.spec.penalty else Neighbours(self._screen, spec)
            with np.errstate(all="ignore"):
                return self._merit(neighbours.own_losses, near.losses(spec), rivals if grows else 1)
        except (SlopewiseError, np.linalg.LinAlgError):
            return -1.0

    def _confirmed(
        self, neighbours: Neighbours, present: Scored, moves: list[Move], merits: dict[str, float]
    ) -> Taken | None:
        """Returns the best of the moves that still gains when it is refitted. One that does not loses its merit."""

        def worth(move: Move) -> float:
            return merits[move.label] / max(1, neighbours.terms_of(move.spec) - neighbours.terms) ** _SIZE_COST

        for move in sorted((m for m in moves if merits[m.label] > LEAST_GAIN), key=worth, reverse=True)[:_REFITTED]:
            merits[move.label] = 0
            try:
                labels, scored = self._steadied(move)
            except SlopewiseError:
                continue
            if self._merit(present.losses, scored.losses) > LEAST_GAIN / 2:
                return labels, scored
        return None

    def _steadied(self, move: Move) -> Taken:
        """Refits a move. Products of curves can swing wildly where rows are sparse, which the mildest ridge stops.

        A ridge costs the coefficients their intervals, so it is added only if it changes some prediction a good deal.
        """
        plain = self._refit(move.spec)
        if steadying := self._moves.steadying(move.spec):
            steady = self._refit(steadying.spec)
            if np.abs(steady.residuals - plain.residuals).max() > steady.error / 2:
                return [move.label, steadying.label], steady
        return [move.label], plain

    def _refit(self, spec: Spec) -> Scored:
        """Scores a model by the same cross-validation as the Model page."""
        screen = self._screen
        validate_rows(screen.table, spec, screen.usable)
        trainer = Trainer(screen.table, spec, self.folds.split, screen.usable)
        cv = cross_validate(self.folds, trainer.on, lambda share: self._tick(self._done))
        residuals, weights = cv.residuals[np.searchsorted(cv.rows, self._held)], screen.weights[screen.scored]
        return Scored(spec, len(trainer.design.terms), residuals, residuals**2 * weights / weights.sum())

    def _outlook(self, spec: Spec) -> float:
        """Returns the error after a few quick steps. A log of the target often pays only once a feature has one too."""
        leading = Neighbours(self._screen, spec).strongest()[:_RESCREENED]
        moves = list(self._moves.shapes(spec, leading))
        for _ in range(_LOOKAHEAD):
            neighbours = Neighbours(self._screen, spec)
            merits = {move.label: self._screened(neighbours, move.spec, len(moves)) for move in moves}
            moves.sort(key=lambda move: -merits[move.label])
            if not moves or merits[moves[0].label] <= LEAST_GAIN:
                break
            spec, runners_up = moves[0].spec, {move.label for move in moves[1 : 3 * _RESCREENED]}
            moves = [move for move in self._moves.shapes(spec, leading) if move.label in runners_up]
        return math.sqrt(Neighbours(self._screen, spec).own_losses.sum())

    def pruned(self, best: Scored) -> Taken:
        """Drops whatever costs least for its terms, for as long as the model stays about as good."""
        self._done, spec, taken = 0.9, best.spec, list[Move]()
        neighbours, most = Neighbours(self._screen, spec), (1 + _ABOUT_AS_GOOD) ** 2
        ceiling = neighbours.own_losses.sum() * most
        while True:
            self._tick(self._done)
            loss, terms = neighbours.losses(spec).sum(), neighbours.terms_of(spec)
            losses = {move: neighbours.losses(move.spec).sum() for move in self._moves.removals(spec)}
            costs = {m: (own - loss) / max(1, terms - neighbours.terms_of(m.spec)) for m, own in losses.items()}
            before = len(taken)
            # Several go in each round, the cheapest first: scoring all of them again after each would take too long.
            for cheap in sorted(costs, key=costs.__getitem__)[: len(costs) // 4 + 1]:
                move = next((move for move in self._moves.removals(spec) if move.label == cheap.label), None)
                if move and neighbours.losses(move.spec).sum() <= ceiling:
                    taken.append(move)
                    spec = move.spec
            if len(taken) == before:
                break
            neighbours = Neighbours(self._screen, spec)
        for kept in filter(None, dict.fromkeys([len(taken), len(taken) * 9 // 10, len(taken) // 2])):
            if (small := self._refit(taken[kept - 1].spec)).error ** 2 <= best.error**2 * most:
                return [move.label for move in taken[:kept]], small
        return [], best
