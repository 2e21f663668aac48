"""How ridge's and the lasso's coefficients shrink as the penalty grows."""

from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.compare.shared_folds import shared_folds
from core.design.basis import to_standardized
from core.design.learn import learn, with_references
from core.evaluate.model import constrained_path, factor_of
from core.evaluate.penalty import penalty_curve
from core.fit.penalised import PENALTIES
from core.spec.spec import Estimator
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
    table, rows = analysis.table, shared_folds(analysis).split.rows
    spec = with_references(analysis.spec, analysis.design).with_estimator(estimator)
    own = analysis.model.penalty if analysis.spec.estimator is estimator else None
    chosen = own or penalty_curve(table, spec, rows).best
    penalties = np.union1d(PENALTIES[estimator], [chosen])[::-1]
    design = learn(table, spec, rows)
    path = constrained_path(design, table, rows, factor_of(design, table, rows), estimator, penalties)
    coefficients = (to_standardized(design, table, rows).matrix @ path.coefficients)[design.intercept :]
    terms = tuple(term.name for term in design.terms if term.parts)

    how = "you set" if own and analysis.spec.penalty else "cross-validation picks"
    sentence = f"{estimator.label}: {how} a penalty of {short(chosen, 2)}"
    if chosen == PENALTIES[estimator][-1]:
        sentence = f"{estimator.label}: {how} next to no penalty"
    if estimator is Estimator.LASSO:
        sizes = np.abs(coefficients[:, penalties == chosen])
        kept = int((sizes > 1e-9 * np.abs(coefficients).max()).sum())
        sentence += f", keeping {kept} of {count(len(terms), 'term')}"
    sentence += "." if path.converged else ". The fit did not converge at every penalty."
    return CoefficientPath(terms, penalties, coefficients, chosen, sentence)
