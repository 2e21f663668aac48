"""Holidays and the user's own events, as columns for the model."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from core.data.table import as_date
from core.errors import SpecError
from core.questions.forecast.question import Event, ForecastQuestion
from core.rows.periods import Period
from core.spec.spec import Spec
from core.words import listing, quoted

if TYPE_CHECKING:
    from holidays import HolidayBase

_EPOCH = date(1970, 1, 1)
_AROUND = 3  # days to each side
_NO_DAY_OFF = ("unofficial", "optional", "half_day", "bank", "government")


@dataclass(frozen=True)
class SpecialDays:
    country: str = ""
    events: tuple[Event, ...] = ()

    @classmethod
    def of(cls, spec: Spec) -> Self:
        return cls(spec.holidays.upper(), ForecastQuestion.of(spec).events)

    def __bool__(self) -> bool:
        return bool(self.country or self.events)

    @property
    def in_words(self) -> str:
        country, _, region = self.country.partition("-")
        place = calendars().get(country, country) + (region and f" ({region})")
        events = (f"{e.name}, {e.first}" + (f" to {e.last}" if e.last > e.first else "") for e in self.events)
        return "; ".join([*([f"The holidays of {place}"] if place else []), *events])

    def days(self, period: Period, index: np.ndarray) -> pd.DataFrame:
        """Returns the `day` (since 1970), `name` and `kind` of each, in the years of these periods and those beside."""
        years = (as_date(day).year for day in period.start(index[[0, -1]]))
        found = _holidays(self.country, next(years) - 1, next(years) + 1) if self.country else []
        own = [
            (day, event.name, "event")
            for event in self.events
            for day in range((event.first - _EPOCH).days, (event.last - _EPOCH).days + 1)
        ]
        return pd.DataFrame([*found, *dict.fromkeys(own)], columns=["day", "name", "kind"])

    def names_of(self, period: Period, index: np.ndarray) -> np.ndarray:
        """Returns the name of each day's or hour's holiday, or an empty text."""
        names = self.days(period, index).query("kind != 'observed'").drop_duplicates("day").set_index("day")["name"]
        return names.reindex(np.floor(period.start(index)).astype(int), fill_value="").to_numpy(object)

    def latest(self, period: Period, index: np.ndarray) -> pd.Series:
        """Returns by name the last of these periods that has it; on a working day, where there is one."""
        if not self:
            return pd.Series([], dtype=int)
        days = self.days(period, index).query("kind != 'observed'")
        days = days.assign(period=period.index(days["day"].to_numpy() + 0.5))
        days = days[days["period"].isin(index)]
        if period.open:  # a day that is skipped belongs to no period
            days = days[np.floor(period.start(days["period"].to_numpy())) == days["day"]]
        days = days.assign(working=~((days["day"] + 3) % 7).isin(_weekend(self.country)))
        return days.sort_values(["working", "day"]).groupby("name")["period"].last().drop_duplicates()

    def columns(self, period: Period, index: np.ndarray) -> list[np.ndarray]:
        """Returns blocks of columns. Each block is shrunk by a variance of its own.

        They are what all days off share, each holiday's own effect, the days around it, and the user's events.
        """
        if not self:
            return []
        if not period.unit:
            raise SpecError("Holidays and events need a time column of dates; choose one, or leave them out.")
        days = self.days(period, index)
        own, days = days[days["kind"] == "event"], days[days["kind"] != "event"]
        off, named = days[days["kind"] != "marked"], days[days["kind"] != "observed"]
        weekend = _weekend(self.country)

        def by_weekday(some: pd.DataFrame) -> pd.DataFrame:
            """A holiday on a weekend has an effect of its own."""
            return some.assign(name=some["name"] + np.where(((some["day"] + 3) % 7).isin(weekend), " weekend", ""))

        def around(some: pd.DataFrame, reach: int) -> pd.DataFrame:
            steps = (step for step in range(-reach, reach + 1) if step)
            moved = pd.concat(some.assign(day=some["day"] + k, name=some["name"] + f" {k}") for k in steps)
            return moved[~moved["day"].isin(some["day"])]

        # A working day between a day off and the weekend is often taken off too.
        bridges = pd.concat(
            off[((off["day"] + 2 * k + 3) % 7).isin(weekend)].assign(day=off["day"] + k, name="bridge") for k in (-1, 1)
        )
        bridges = bridges[~((bridges["day"] + 3) % 7).isin(weekend) & ~bridges["day"].isin(off["day"])]
        observed = off[off["kind"] == "observed"].assign(name="observed")
        shared = pd.concat([by_weekday(off.assign(name="day off").drop_duplicates("day")), observed, bridges])
        blocks = (
            shared,
            by_weekday(days),
            by_weekday(around(named, _AROUND)),
            own,
            around(own, 1),
        )
        return [found for block in blocks if (found := _counted(block, period, index)).size]


def _counted(days: pd.DataFrame, period: Period, index: np.ndarray) -> np.ndarray:
    """Returns a column for each name, with how many of its days each period has."""
    codes, names = pd.factorize(days["name"])
    first = int(period.start(index[:1])[0])
    calendar = np.zeros((int(period.start(index[-1:] + 1)[0]) - first + 1, len(names)))
    inside = ((days["day"] >= first) & (days["day"] < first + len(calendar))).to_numpy()
    calendar[days["day"].to_numpy(int)[inside] - first, codes[inside]] = 1
    starts = np.floor(period.start(np.append(index, index[-1] + 1))).astype(int) - first
    if (period.size == 1 and period.unit != "M") or period.unit == "h":
        columns = calendar[starts[:-1]]
    else:
        columns = np.add.reduceat(calendar, starts)[:-1]
    if period.unit == "M":  # a holiday that stays in its month is a part of the season
        season = period.calendar(index).month
        columns = columns - pd.DataFrame(columns).groupby(season).transform("mean").to_numpy()
    return columns[:, np.abs(columns).max(axis=0, initial=0) > 1e-9]


def calendars() -> dict[str, str]:
    """Returns each country's name, by its code."""
    from holidays.registry import COUNTRIES

    return {code: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name) for name, code, *_ in COUNTRIES.values()}


def regions(country: str) -> list[str]:
    return list(_calendar(country).subdivisions)


def _calendar(code: str, **options: Any) -> "HolidayBase":
    import holidays

    country, _, region = code.partition("-")
    country = {"UK": "GB"}.get(country, country)
    if country not in calendars():
        raise SpecError(f"There is no calendar for {quoted(code)}; give a country's code, such as US or DE.")
    known = holidays.country_holidays(country)
    regions = {name.upper(): name for name in known.subdivisions}
    if region and region not in regions:
        raise SpecError(f"{country} has no region {quoted(region)}; choose from {listing(regions, 60) or 'none'}.")
    language = "en_US" if "en_US" in known.supported_languages else known.default_language
    return holidays.country_holidays(country, regions.get(region), language=language, **options)


def _weekend(code: str) -> list[int]:
    return list(_calendar(code).weekend) if code else [5, 6]


@lru_cache(16)
def _holidays(code: str, first_year: int, last_year: int) -> list[tuple[int, str, str]]:
    """A holiday's kind is 'public', 'observed' on a working day in its place, or only 'marked', as Halloween is."""
    years = range(max(first_year, 1800), min(last_year, 2100) + 1)
    public = _calendar(code, years=years, observed=False)
    found = {(day, name): "public" for day in public for name in public.get_list(day)}
    for day, name in _calendar(code, years=years).items():
        if day not in public:
            found[day, re.sub(r"\s*\(.*", "", name)] = "observed"
    if others := [each for each in _NO_DAY_OFF if each in public.supported_categories]:
        marked = _calendar(code, years=years, observed=False, categories=others)
        found |= {(day, marked.get_list(day)[0]): "marked" for day in marked if day not in public}
    return [((day - _EPOCH).days, name, kind) for (day, name), kind in sorted(found.items())]
