"""The blocks of a design: the sets of its columns that can share a penalty."""

import numpy as np

from core.design.design import Design
from core.estimators.base import Block


def blocks_of(design: Design, means: np.ndarray) -> list[Block]:
    """Returns the intercept's block, each encoder's, and each pair's. `means` are those of the terms.

    Where an effect is asked for, only the controls' curves and pairs take a penalty. One on the feature itself, on a
    control's line or on its levels would let the confounding back in.
    """
    terms, asked = np.eye(len(design.terms)), set(design.asked)
    blocks = [Block((), terms[:, :1], free=True)] if design.intercept else []
    for place, encoder in enumerate(design.encoders):
        own = terms[:, [term for (owner, _), term in design.main_terms.items() if owner == place]]
        for curved, basis in enumerate(encoder.bases(own.shape[1])):
            free = encoder.column in asked or bool(asked and not curved)
            blocks.append(Block((encoder.column,), own @ basis, free, bool(curved)))
    pairs: dict[tuple[str, ...], list[tuple[int, int, int]]] = {}
    for places in design.products():
        pairs.setdefault(design.terms[places[0]].features, []).append(places)
    for features, found in pairs.items():
        product, a, b = np.array(found).T
        centred = terms[:, product] - terms[:, a] * means[b] - terms[:, b] * means[a]
        first, second = (design.encoder(name).interacting_basis() for name in features)
        blocks.append(Block(features, centred @ np.kron(second, first), not asked.isdisjoint(features)))
    return blocks
