"""Each feature's share of R², averaged over the orders in which features could be added (the LMG method)."""

from dataclasses import dataclass
from math import comb

import numpy as np

from core.analysis import Analysis
from core.words import listing, percent

_MOST_EXACT, _MOST_EXACT_TERMS = 15, 200
_MOST_ORDERS, _FEWEST_ORDERS, _WORK = 1_000, 60, 2e9  # each sampled order costs terms³
_NOTHING_LEFT = 1e-10


@dataclass(frozen=True)
class Shares:
    by_feature: dict[str, float]  # the largest first; they add up to least squares' R² on the fitted rows
    orders: int | None  # how many were sampled; `None` if all were counted

    @property
    def total(self) -> float:
        return sum(self.by_feature.values())


def shares(analysis: Analysis) -> Shares:
    """An interaction enters with the later of its two features."""
    design, solution, names = analysis.design, analysis.model.solution, analysis.spec.feature_names
    columns = np.zeros((solution.rank + 1, len(design.terms) + 1))
    columns[:-1, :-1][:, solution.kept] = solution.r
    columns[:-1, :-1][:, ~solution.kept] = -solution.r @ solution.null[solution.kept]
    columns[:, -1] = np.append(solution.r @ solution.coefficients[solution.kept], solution.residual_norm)
    # Below the intercept's row, the factor is that of the centred columns.
    first, whole = int(design.intercept), np.linalg.norm(columns, axis=0)
    centred = columns[first:, first:]
    lengths = np.linalg.norm(centred, axis=0)
    centred = centred / np.where(lengths > 1e-9 * whole[first:], lengths, np.inf)
    # Features of many terms go first, while there are few subsets to carry them through.
    order = sorted(names, key=lambda name: -design.terms_of(name).sum())
    owners = np.array([[name in term.features for name in order] for term in design.terms[first:]])
    exact = len(names) <= _MOST_EXACT and len(owners) <= _MOST_EXACT_TERMS
    orders = None if exact else int(np.clip(_WORK / len(owners) ** 3, _FEWEST_ORDERS, _MOST_ORDERS))
    values = _sampled(centred.T @ centred, owners, orders) if orders else _exact(centred.T @ centred, owners)
    return Shares(dict(sorted(zip(order, values.tolist(), strict=True), key=lambda pair: -pair[1])), orders)


def _exact(correlations: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Finds the R² of every subset.

    Each feature doubles the stack of matrices: one copy without it, one swept by it.
    """
    features = owners.shape[1]
    last = features - 1 - owners[:, ::-1].argmax(axis=1)
    terms = np.argsort(last, kind="stable")
    stack = correlations[np.ix_(*[np.append(terms, -1)] * 2)][None]
    needs = owners @ (1 << np.arange(features))  # a subset is a number whose bits are its features
    for feature in range(features):
        stack = np.concatenate([stack, stack])
        for term in terms[last[terms] == feature]:
            pivot, rest = stack[:, 0, 0], stack[:, 1:, 0]
            enters = (np.arange(len(stack)) & needs[term] == needs[term]) & (pivot > _NOTHING_LEFT)
            stack = stack[:, 1:, 1:] - (rest / np.where(enters, pivot, np.inf)[:, None])[:, :, None] * rest[:, None]
    left, subsets = stack[:, 0, 0], np.arange(len(stack))
    chances = np.array([1 / (features * comb(features - 1, size)) for size in range(features)])
    without = (subsets[subsets & (1 << feature) == 0] for feature in range(features))
    return np.array([chances[np.bitwise_count(s)] @ (left[s] - left[s | 1 << k]) for k, s in enumerate(without)])


def _sampled(correlations: np.ndarray, owners: np.ndarray, orders: int) -> np.ndarray:
    """Each seeded order is also taken backwards, which cancels much of the luck."""
    rng, totals = np.random.default_rng(0), np.zeros(owners.shape[1])
    steadied = correlations + _NOTHING_LEFT * np.eye(len(correlations))
    drawn = [rng.permutation(len(totals)) + 1 for _ in range(orders // 2)]
    for places in (*drawn, *(len(totals) + 1 - each for each in drawn)):
        entering = (owners * places).argmax(axis=1)
        terms = np.argsort(places[entering], kind="stable")
        gains = np.linalg.cholesky(steadied[np.ix_(*[np.append(terms, -1)] * 2)])[-1, :-1] ** 2
        totals += np.bincount(entering[terms], gains, len(totals))
    return totals / (2 * len(drawn))


def shared_out(analysis: Analysis, found: Shares) -> tuple[float, str]:
    """Returns the whole that a share is told as a part of, and its name."""
    if analysis.design.target.generalised:
        return found.total or 1, "what the model explains"
    return 1, f"the differences in {analysis.design.target.label} {analysis.design.intercepts.scope}".strip()


def shares_sentence(analysis: Analysis, found: Shares) -> str:
    (first, share), *rest = found.by_feature.items()
    if found.total < 0.005:
        return "No feature accounts for anything to speak of."
    whole, what = shared_out(analysis, found)
    sentence = f"{first} matters most: it accounts for {percent(share / whole)} of {what}."
    if runners_up := [f"{name} ({percent(own / whole)})" for name, own in rest[:2] if own >= 0.005 * whole]:
        sentence += f" Next {'come' if runners_up[1:] else 'comes'} {listing(runners_up)}."
    together = f" On the rows that it learnt from, all together account for {percent(found.total)}."
    return sentence + together * (whole == 1)
