"""A quick cross-validation of many models that each differ a little from one.

The present model's normal equations are inverted once for each fold. A rival's then follow by block elimination,
from the few columns that it drops and adds, so nothing is refitted. Knots and fills are learnt once, from all the
training rows. That makes the result close to `cross_validate`'s but not the same, so it only picks what to try.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from core.design.basis import to_standardized
from core.design.learn import learn
from core.design.target import Target
from core.design.working import Working
from core.evaluate.folds import Folds
from core.fit.matrix import Matrix
from core.spec.spec import Feature, Spec

Block = tuple[Feature, ...]  # a feature's own columns, or the products of two features'

MILDEST_PENALTY = 1e-5  # every model here has it, which also stands in for dropping redundant columns
_ROUNDS = 7
_CACHED_CELLS = 6_000_000


def blocks_of(spec: Spec) -> list[Block]:
    return [(f,) for f in spec.features] + [(spec.feature(a), spec.feature(b)) for a, b in spec.interactions]


class Screen:
    """The training rows of some folds, and the columns of any block on them."""

    def __init__(self, folds: Folds, spec: Spec, usable: np.ndarray) -> None:
        split, self.table, self.spec, self.usable = folds.split, folds.table, spec, usable
        order = np.argsort(split.parts, kind="stable")
        self.rows, ends = split.rows[order], np.r_[0, np.cumsum(split.sizes)]
        self.parts = [slice(start, stop) for start, stop in pairwise(ends)]
        self.learns = np.array(folds.map(lambda fold: np.isin(np.arange(len(self.parts)), fold.learn)), float)
        self.held = folds.map(lambda fold: self.parts[fold.held])
        self.scored = np.concatenate([np.arange(part.start, part.stop) for part in self.held])
        weights = folds.design.weights(self.table, self.rows)
        self.weights = np.ones(len(self.rows)) if weights is None else weights
        self.design, self.given_weights = folds.design, weights
        self._own = lru_cache(3 * len(spec.features) + _CACHED_CELLS // (8 * len(self.rows)))(self._feature_columns)

    def _feature_columns(self, feature: Feature) -> tuple[np.ndarray, np.ndarray]:
        """Returns a feature's standardized columns, which a penalty acts on, and those that interactions multiply."""
        spec = self.spec.but(features=(feature,), interactions=(), intercept=True, question=Spec.question)
        design = learn(self.table, spec, self.usable).refit(self.table, self.rows)
        change = to_standardized(design, self.table, self.rows).matrix
        columns = np.linalg.inv(change).T @ design.matrix(self.table, self.rows).T
        return columns[1:], columns[1 : 1 + len(design.encoders[0].interacting())]

    def width(self, block: Block) -> int:
        own = [self._own(feature) for feature in block]
        return len(own[0][1]) * len(own[1][1]) if own[1:] else len(own[0][0])

    def columns(self, blocks: list[Block]) -> np.ndarray:
        """Returns the blocks' columns as the rows of a matrix."""
        pieces = [np.empty((0, len(self.rows)))]
        for first, *other in blocks:
            own, factors = self._own(first)
            pieces.append((factors[:, None] * self._own(other[0])[1]).reshape(-1, len(self.rows)) if other else own)
        return self.demeaned(np.concatenate(pieces))

    def demeaned(self, columns: np.ndarray) -> np.ndarray:
        return self.design.residualized(self.table, self.rows, columns) if len(columns) else columns

    def products(self, left: np.ndarray, right: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """Returns the weighted cross products of two sets of columns, over each fold's training rows."""
        left = left if weights is None else left * weights
        return np.tensordot(self.learns, np.array([left[:, part] @ right[:, part].T for part in self.parts]), 1)

    def held_out(self, columns: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Returns the predictions for the rows `scored`, each from the coefficients of the fold that holds it out."""
        return np.concatenate([own[:, 0] @ columns[:, part] for own, part in zip(coefficients, self.held, strict=True)])


@dataclass(frozen=True, eq=False)
class _Elimination:
    """Solves the present model's normal equations as if the columns `gone` were not in it."""

    inverse: np.ndarray  # folds by terms by terms
    gone: list[int]

    def solve(self, right: np.ndarray) -> np.ndarray:
        whole, gone = self.inverse @ right, self.gone
        if not gone:
            return whole
        own = self.inverse[:, gone]
        return whole - own.mT @ np.linalg.solve(own[:, :, gone], whole[:, gone])


class Neighbours:
    """Gives the held-out losses of a model, and of others with the same target and penalty."""

    def __init__(self, screen: Screen, spec: Spec) -> None:
        self.screen, self.spec, self.blocks = screen, spec, blocks_of(spec)
        self.target = Target.learn(screen.table, spec, screen.usable)
        whole = self.target.centred(screen.table, screen.rows)[None]
        self._y = screen.demeaned(whole)
        self._offset = (whole - self._y + screen.design.offset(screen.table, screen.rows))[0, screen.scored]
        self._actual = self.target.actual(screen.table, screen.rows[screen.scored])
        self._x = np.concatenate([np.ones_like(self._y), screen.columns(self.blocks)])
        ends = np.cumsum([1, *map(screen.width, self.blocks)]).tolist()
        self._places = {block: range(*ends[k : k + 2]) for k, block in enumerate(self.blocks)}
        self.terms, self._weights, penalty = ends[-1], screen.given_weights, max(spec.penalty or 0, MILDEST_PENALTY)
        if self.target.generalised:
            self._y[0], self._weights = self._linearised(Working(self.target.generalised), penalty)
        gram = screen.products(self._x, self._x, self._weights)
        self._penalty = penalty * screen.products(self._x[:1], self._x[:1], screen.given_weights)
        self._inverse = np.linalg.inv(gram + self._penalty * np.diag(np.arange(self.terms) > 0))
        self._xy = screen.products(self._x, self._y, self._weights)
        self.own_losses = self.losses(spec)

    def _linearised(self, working: Working, penalty: float) -> tuple[np.ndarray, np.ndarray]:
        """Returns a generalised model's working response and weights. Each fold takes a Newton step from there."""
        screen, x = self.screen, self._x
        offset, ridge = screen.design.offset(screen.table, screen.rows), np.diag(np.arange(len(x)) > 0)
        for _ in range(_ROUNDS):
            response, weights = working.response_and_weights(Matrix.of(x), self._y[0], offset, screen.weights)
            gram = (x * weights) @ x.T + penalty * screen.weights.sum() * ridge
            working = replace(working, coefficients=np.linalg.solve(gram, x @ (weights * response)))
        return working.response_and_weights(Matrix.of(x), self._y[0], offset, screen.weights)

    def strongest(self) -> list[str]:
        """Returns the features, by how far their own terms move the predictions."""
        coefficients = (self._inverse @ self._xy).mean(axis=0)[:, 0]
        own = {block[0].column: places for block, places in self._places.items() if len(block) == 1}
        return sorted(own, key=lambda name: -np.std(coefficients[own[name]] @ self._x[own[name]]))

    def terms_of(self, spec: Spec) -> int:
        return 1 + sum(len(self._places.get(b, ())) or self.screen.width(b) for b in blocks_of(spec))

    def losses(self, spec: Spec) -> np.ndarray:
        """Returns each held-out row's squared error in the target's own units, times its share of the weight."""
        screen, blocks = self.screen, blocks_of(spec)
        gone = [place for block in self._places.keys() - set(blocks) for place in self._places[block]]
        kept, z = _Elimination(self._inverse, gone), screen.columns([b for b in blocks if b not in self._places])
        xz = screen.products(z, self._x, self._weights).mT
        solved, fitted = kept.solve(np.concatenate([self._xy, xz], axis=2)), np.zeros(1)
        coefficients, overlap = solved[:, :, :1], solved[:, :, 1:]
        if len(z):
            own = screen.products(z, np.concatenate([z, self._y]), self._weights)
            schur = own[:, :, :-1] + self._penalty * np.eye(len(z)) - xz.mT @ overlap
            added = np.linalg.solve(schur, own[:, :, -1:] - xz.mT @ coefficients)
            coefficients, fitted = coefficients - overlap @ added, screen.held_out(z, added)
        fitted = fitted + screen.held_out(self._x, coefficients)
        weights = screen.weights[screen.scored]
        factor = self.target.family.mean_factor(self._y[0, screen.scored] - fitted, weights)
        return (self._actual - self.target.back_transform(fitted + self._offset) * factor) ** 2 * (
            weights / weights.sum()
        )
