"""The season that a young group takes from the older ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.questions.forecast.ensemble import Member
from core.questions.forecast.model import TREND, Calendar
from core.questions.forecast.seasons import Season, seasons_of
from core.questions.forecast.series import Periods, Series
from core.questions.forecast.special_days import SpecialDays
from core.questions.forecast.zeros import always_zero

_LEAST = 0.05  # of an ordinary period


class Lender:
    """The older groups' average course, each as a share of its own mean. Their longest season is what is lent."""

    def __init__(self, periods: Periods, series: Sequence[Series], target: str) -> None:
        self.season: Season | None = None
        self._factors: dict[int, pd.Series | None] = {}
        if not series[1:] or target not in series[0].frame:
            return
        for season in seasons_of(periods.period):
            if older := [each for each in series if each.past >= 2 * season.naive_lag]:
                self.season, self._older = season, older
        self._target = target

    def factors(self, index: np.ndarray, start: int) -> np.ndarray | None:
        """Returns each period's size beside an ordinary one, as it was known before the period numbered `start`."""
        if start not in self._factors:
            self._factors[start] = self._learn(start)
        found = self._factors[start]
        return None if found is None else found.reindex(index, fill_value=1.0).to_numpy()

    def _learn(self, start: int) -> pd.Series | None:
        assert self.season
        frame = pd.DataFrame({k: s.frame[self._target] / s.covered.lengths for k, s in enumerate(self._older)})
        index, past = frame.index.to_numpy(), frame.loc[: start - 1]
        y = (past / past.mean()).mean(axis=1).to_numpy()
        if np.count_nonzero(~np.isnan(y)) < 2 * self.season.naive_lag or (past < 0).any(axis=None):
            return None
        closed = always_zero(y, self.season.period, index, SpecialDays())
        y = np.where(closed[: len(y)], np.nan, y)
        seasons = tuple(each for each in seasons_of(self.season.period) if each.length <= self.season.length)
        calendar = Calendar.of(self.season.period, index, seasons, SpecialDays())
        member = Member.of(y, calendar, [len(y)], 1, log=bool(np.nanmin(y) > 0))
        level = member.posterior.values(TREND, np.array([len(y)])).mean
        waves = calendar.seasons[self.season.name] @ member.posterior.coefficients(self.season.name, len(y)).mean
        usual, each = member.scale.own_units(level), member.scale.own_units(level + waves)
        return pd.Series(np.where(closed, 0, np.maximum(each / usual, _LEAST)), index) if usual[0] > 0 else None
