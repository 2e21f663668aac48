"""A model by feature and by pair: how many terms each is worth, and whether it could be nothing."""

import math
from dataclasses import dataclass

import numpy as np

from core.design.penalties import blocks_of
from core.distributions import f_sf
from core.evaluate.model import FittedModel
from core.fit.covariance import Covariance

_NOTHING = 1e-3  # effective terms


@dataclass(frozen=True)
class ModelPart:
    name: str
    features: tuple[str, ...]
    effective_terms: float  # mgcv's `edf`
    p_value: float


def model_parts(model: FittedModel, covariance: Covariance | None) -> dict[tuple[str, ...], ModelPart]:
    """Returns them by their features. A feature's own part is its average over the features that it is paired with."""
    design, x = model.design, model.r[:, :-1]
    blocks = blocks_of(design, x[0] / x[0, 0] if design.intercept else 0 * x[0])
    basis = np.hstack([block.basis for block in blocks])
    owners = [block.features for block in blocks for _ in range(block.basis.shape[1])]
    to_blocks, columns = np.linalg.inv(basis), x[int(design.intercept) :] @ basis
    smoother = to_blocks @ model.solution.bread @ (x.T @ x) @ basis
    once, twice = smoother.diagonal(), np.einsum("ij,ji->i", smoother, smoother)
    found = {}
    for features in filter(None, dict.fromkeys(owners)):
        own = np.array([each == features for each in owners])
        effective, p = float(once[own].sum()), math.nan
        if effective < _NOTHING:
            effective, p = 0.0, 1.0
        elif covariance:
            values = np.linalg.qr(columns[:, own], mode="r") @ to_blocks[own]
            p = _p_value(values, model.coefficients, covariance, math.ceil((2 * once - twice)[own].sum() - 0.05))
        found[features] = ModelPart(" × ".join(features), features, effective, p)
    return found


def _p_value(values: np.ndarray, coefficients: np.ndarray, covariance: Covariance, rank: int) -> float:
    """Wald's test that `values @ coefficients` is zero, in the `rank` directions that are least shrunk (Wood 2013)."""
    if np.isnan(covariance.errors(values)).any():
        return math.nan
    directions, errors, _ = np.linalg.svd(values @ covariance.inverse @ covariance.root, full_matrices=False)
    rank = min(max(rank, 1), int(np.count_nonzero(errors > 1e-7 * errors[0])))
    scores = (values @ coefficients) @ directions[:, :rank] / errors[:rank]
    return float(f_sf(scores @ scores / rank, rank, covariance.dof)) if rank else math.nan
