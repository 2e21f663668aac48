"""How well chances predict a yes/no target: its gains, its calibration, and what a threshold would do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from core.analysis import Analysis
from core.words import count, percent


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Rows that the model did not learn from, the likeliest first."""

    actual: np.ndarray
    chances: np.ndarray
    weights: np.ndarray
    cases: np.ndarray  # that each row stands for
    noun: str  # what one of the rows is called

    @property
    def total(self) -> int:
        return int(self.cases.sum())

    @property
    def base_rate(self) -> float:
        return float(np.average(self.actual, weights=self.weights))

    def gains(self, shares: np.ndarray) -> np.ndarray:
        """Returns the share of all yeses among each share of the rows. Rows of equal chance are taken evenly."""
        ends = np.flatnonzero(np.diff(self.chances, append=-1))
        rows, found = (np.r_[0, np.cumsum(values)[ends]] for values in (self.weights, self.weights * self.actual))
        return np.interp(shares, rows / rows[-1], found / (found[-1] or np.nan))

    def counts(self, threshold: float) -> tuple[int, int, int, int]:
        """Returns the rows that are caught, missed, falsely flagged and rightly passed over."""
        flagged, yes = self.chances >= threshold, self.actual > 0
        caught, flags, yeses = (int(self.cases[some].sum()) for some in (flagged & yes, flagged, yes))
        return caught, yeses - caught, flags - caught, self.total - yeses - flags + caught

    def calibration(self) -> pd.DataFrame:
        """Returns, for each slice of the chances, their mean beside the share of yeses and its 95% interval."""
        slices = int(np.clip(len(self.actual) // 25, 2, 10))
        # Most chances of a rare event are near zero, so the higher ones get slices of their own.
        cuts = np.union1d(np.quantile(self.chances, np.arange(1, slices, 2) / slices), np.arange(2, slices, 2) / slices)
        members = np.searchsorted(cuts, self.chances)
        rows, totals = np.bincount(members), np.bincount(members, self.weights)
        predicted, actual = (
            np.bincount(members, self.weights * v)[rows > 0] / totals[rows > 0] for v in (self.chances, self.actual)
        )
        rows = rows[rows > 0]
        low, high = special.betaincinv(rows * actual + 0.5, rows * (1 - actual) + 0.5, [[0.025], [0.975]])
        return pd.DataFrame(
            {
                "predicted": predicted,
                "actual": actual,
                "low": np.minimum(low, actual),
                "high": np.maximum(high, actual),
                "rows": rows,
            }
        )


def outcomes(analysis: Analysis, cross_validated: bool = False) -> Outcomes | None:
    """Returns the test rows or, without any or on request, the cross-validated ones."""
    scored = (None if cross_validated else analysis.test) or analysis.cv
    if scored is None:
        return None
    actual, weights = (
        analysis.design.target.actual(analysis.table, scored.rows),
        analysis.design.weights(analysis.table, scored.rows),
    )
    chances = np.round(actual - scored.residuals, 14)
    order, weights = np.argsort(-chances, kind="stable"), np.ones(len(actual)) if weights is None else weights
    frequencies, spec = analysis.table.frequencies, analysis.spec
    cases = np.ones(len(actual)) if frequencies is None else frequencies[scored.rows]
    noun = "trial" if spec.out_of else "case" if spec.counts else "row"
    return Outcomes(actual[order], chances[order], weights[order], cases[order], noun)


def headline(analysis: Analysis, found: Outcomes) -> str:
    target, rate, noun = analysis.design.target, found.base_rate, found.noun
    name = target.column if analysis.spec.out_of else f"{target.column} = {target.yes or 1}"
    if not 0 < rate < 1:
        return f"The model cannot be judged: {'all' if rate else 'none'} of the {count(found.total, noun)} have {name}."
    caught, missed, false, passed = found.counts(analysis.spec.threshold)
    sentence = (
        f"On {count(found.total, noun)} that it never saw, the model caught {caught:,} of the {caught + missed:,} with "
        f"{name}, and wrongly flagged {false:,} of the other {false + passed:,}."
    )
    if not (caught + false and missed + passed):  # it gives every row the same answer, so only the ranking tells
        top, bottom = found.gains(np.array(0.1)) * rate / 0.1, (1 - found.gains(np.array(0.9))) * rate / 0.1
        sentence = (
            f"On {count(found.total, noun)} that it never saw, {percent(top.item())} of the tenth that the model ranks "
            f"most likely have {name}, against {percent(bottom.item())} of the least likely tenth. "
            f"{'Every' if caught + false else 'No'} chance reaches {100 * analysis.spec.threshold:g}%."
        )
    if min(found.actual.sum(), (1 - found.actual).sum()) < 10:
        return f"{sentence} Too few of them have the rarer answer to judge by."
    if (test := analysis.test) and not (test.gain.low > 0 or (test.gain.value > 0 and _ranks_clearly(found))):
        return f"{sentence} Its chances are not shown to beat giving every row the same one."
    return sentence


def _ranks_clearly(found: Outcomes) -> bool:
    """Returns whether yeses get higher chances than noes, beyond luck: the Mann-Whitney test, at 1 in 1,000.

    On few rows that is often plain while the gain in squared error is still in doubt.
    """
    ranks = pd.Series(found.chances).rank()
    return bool(ranks.nunique() > 1 and ranks.corr(pd.Series(found.actual)) * np.sqrt(len(ranks) - 1) > 3.1)


def flag_rows(found: Outcomes, threshold: float) -> pd.DataFrame:
    """Accuracy flatters when one answer is common, so it never comes without that of always giving that answer."""
    caught, missed, false, passed = found.counts(threshold)
    yeses, noes = caught + missed, false + passed
    shares = {
        "Model": (caught / (yeses or np.nan), false / (noes or np.nan), (caught + passed) / found.total),
        "Always the commoner answer": (yeses > noes, yeses > noes, max(yeses, noes) / found.total),
    }
    rows = [
        (name, percent(own[0]), percent(own[1], int(0 < own[1] < 0.1)), percent(own[2], 1))
        for name, own in shares.items()
    ]
    return pd.DataFrame(rows, columns=["Score", "Caught", "Wrongly flagged", "Right"])
