"""The few distributions that every fit needs, under scipy.stats' names. That package takes half a second to import."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special


def norm_sf(z: ArrayLike) -> np.ndarray:
    return special.ndtr(np.negative(z))


def norm_isf(tail: ArrayLike) -> np.ndarray:
    return -special.ndtri(tail)


def t_sf(t: ArrayLike, dof: float) -> np.ndarray:
    return special.stdtr(dof, np.negative(t))


def t_isf(tail: float, dof: float) -> float:
    return -float(special.stdtrit(dof, tail))


def f_sf(f: float, numerator_dof: float, denominator_dof: float) -> float:
    return float(special.fdtrc(numerator_dof, denominator_dof, np.maximum(f, 0)))
