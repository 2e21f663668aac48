"""How much each feature's variance is inflated by the others: the generalised VIF (Fox and Monette 1992)."""

from dataclasses import dataclass

import numpy as np

from core.evaluate.model import FittedModel


@dataclass(frozen=True)
class Inflation:
    feature: str
    gvif: float  # as R's car::vif; infinite for a feature that the others determine
    terms: int
    partners: tuple[str, ...]  # the features that it overlaps most, the closest first

    @property
    def vif(self) -> float:
        """Per term, and so on the scale of an ordinary VIF."""
        return self.gvif ** (1 / self.terms)


def inflation(model: FittedModel) -> tuple[Inflation, ...]:
    """Among main effects only: a feature's own powers and products overlap it by construction."""
    design, solution = model.design, model.solution
    terms = [term for term, kept in zip(design.terms, solution.kept, strict=True) if kept]
    main = [place for place, term in enumerate(terms) if len(term.features) == 1]
    # Below the intercept's row, the factor is that of the centred columns.
    centred = solution.r[int(design.intercept) :, main]
    owners = np.array([terms[place].features[0] for place in main], dtype=object)
    frames = {name: np.linalg.qr(centred[:, owners == name])[0] for name in dict.fromkeys(owners)}
    if not frames:
        return ()
    # With each feature's own columns made orthonormal, its GVIF is a determinant of the inverse.
    stacked = np.hstack(list(frames.values()))
    inverse, overlap = np.linalg.inv(np.linalg.qr(stacked, mode="r")), (stacked.T @ stacked) ** 2
    results = []
    for name in dict.fromkeys(encoder.column for encoder in design.encoders):
        own = owners == name
        if not own.any():
            results.append(Inflation(name, np.inf, 1, ()))
            continue
        gvif = np.exp(min(np.linalg.slogdet(inverse[own] @ inverse[own].T)[1], 700))
        shared = overlap[own].sum(axis=0) * ~own
        closest = np.argsort(-shared)[:20]
        partners = dict.fromkeys(owners[closest[shared[closest] > max(0.5 * shared.max(), 1e-3)]])
        results.append(Inflation(name, float(gvif), int(own.sum()), tuple(partners)[:3]))
    return tuple(results)
