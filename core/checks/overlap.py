"""Do the groups that an effect compares have rows that are alike in the controls?"""

from itertools import combinations

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Finding, Plot, Status, View
from core.checks.verdict import sampled_places
from core.data.table import label
from core.words import percent, quoted

CAUTION, PROBLEM = 0.35, 0.6  # the share of a group that lies beyond nearly all of the other
_FEWEST_ROWS, _MOST_GROUPS = 15, 6


def group_scores(analysis: Analysis) -> dict[str, np.ndarray] | None:
    """Returns, for the two groups that the controls tell apart best, where the controls place each of their rows.

    That is the row's linear propensity score from a fit without it, so that many controls cannot part groups by chance.
    """
    design, rows = analysis.design, analysis.in_sample.rows[sampled_places(analysis)]
    (feature,) = analysis.spec.question.features
    if len(analysis.spec.features) < 2 or analysis.model.unlisted:
        return None
    values, codes, sizes = np.unique(
        design.encoder(feature).positions(analysis.table, rows), return_inverse=True, return_counts=True
    )
    category = design.categories.get(feature)
    if not category and len(values) > 2:
        return None
    names = [
        category.levels[k] if category else label(float(design.numbers[feature].back_transform(k))) for k in values
    ]
    controls = np.column_stack([np.ones(len(rows)), design.matrix(analysis.table, rows)[:, ~design.terms_of(feature)]])
    found = []
    for pair in combinations([k for k in np.argsort(-sizes)[:_MOST_GROUPS] if sizes[k] >= _FEWEST_ROWS], 2):
        u, s, _ = np.linalg.svd(controls[own := np.isin(codes, pair)], full_matrices=False)
        q, member = u[:, s > 1e-9 * s[0]], codes[own] == pair[0]
        leverage, centred = np.minimum((q**2).sum(axis=1), 0.99), member - member.mean()
        scores = (q @ (q.T @ centred) - (leverage - 1 / len(q)) * centred) / (1 - leverage + 1 / len(q))
        found.append({names[pair[0]]: scores[member], names[pair[1]]: scores[~member]})
    return max(found, key=lambda scores: _beyond(*scores.values()), default=None)


def _beyond(high: np.ndarray, low: np.ndarray) -> float:
    """Returns the larger of the two groups' shares that lie beyond 39 in 40 of the other group."""
    return float(max(np.mean(high > np.quantile(low, 0.975) + 1e-9), np.mean(low < np.quantile(high, 0.025) - 1e-9)))


def overlap(analysis: Analysis) -> Finding | None:
    if not (scores := group_scores(analysis)):
        return None
    share, (first, second) = _beyond(*scores.values()), map(quoted, scores)
    if share < CAUTION:
        return Finding("overlap", Status.OK, "The groups being compared have many rows that are alike in the controls.")
    message = (
        f"Rows with {first} and with {second} differ so much in the controls that {percent(share)} of one group has "
        "hardly a counterpart in the other. For those rows the model extrapolates, and does not compare like with "
        "like. Filter to a range that both groups share."
    )
    status, gist = Status.PROBLEM if share >= PROBLEM else Status.CAUTION, "the groups hardly overlap in the controls"
    return Finding("overlap", status, message, plot=Plot(View.OVERLAP), statistics={"share_beyond": share}, gist=gist)
