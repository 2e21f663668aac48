"""How a penalised estimator's coefficients shrink as the penalty grows."""

from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.compare.shared_folds import shared_folds
from core.design.basis import to_standardized
from core.estimators.base import Estimator
from core.evaluate.blocks import TableBlocks
from core.evaluate.penalty import choose_penalty, linearised
from core.evaluate.regression import SplitRegressions
from core.words import count, short


@dataclass(frozen=True, eq=False)
class CoefficientPath:
    terms: tuple[str, ...]  # without the intercept
    penalties: np.ndarray  # falling; the chosen one is among them
    coefficients: np.ndarray  # standardized, terms by penalties
    chosen: float
    sentence: str


def coefficient_path(analysis: Analysis, estimator: Estimator) -> CoefficientPath:
    """On the rows of the comparison. The analysis's own estimator has its own penalty marked."""
    table, rows, spec = analysis.table, shared_folds(analysis).split.rows, analysis.spec.with_estimator(estimator)
    own = analysis.model.penalty if analysis.spec.estimator == estimator else None
    design = linearised(analysis.design, table, spec, rows)
    regression = SplitRegressions(design, TableBlocks.of_rows(table, rows)).on((0,))
    design = regression.design
    chosen = own or choose_penalty(design, table, spec, rows)
    penalties = np.union1d(estimator.penalties, [chosen])[::-1]
    path = estimator.path(regression, penalties)
    coefficients = (to_standardized(design, table, rows).matrix @ path.coefficients)[design.intercept :]
    terms = tuple(term.name for term in design.terms if term.parts)

    how = "you set" if own and analysis.spec.penalty else "cross-validation picks"
    sentence = f"{estimator.label}: {how} a penalty of {short(chosen, 2)}"
    if chosen == estimator.penalties[-1]:
        sentence = f"{estimator.label}: {how} next to no penalty"
    if estimator.selects_terms:
        sizes = np.abs(coefficients[:, penalties == chosen])
        kept = int((sizes > 1e-9 * np.abs(coefficients).max()).sum())
        sentence += f", keeping {kept} of {count(len(terms), 'term')}"
    sentence += "." if path.converged else ". The fit did not converge at every penalty."
    return CoefficientPath(terms, penalties, coefficients, chosen, sentence)
