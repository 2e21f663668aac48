"""What is already known about how to read one column."""

from dataclasses import dataclass

from core.data.remarks import Log
from core.data.table import Notation
from core.spec.reading import Kind


@dataclass(frozen=True)
class ColumnRules:
    """The user's overrides and, for new rows, how the model's own column was read. `None` means: work it out."""

    kind: Kind | None
    missing: list[str]
    kept_codes: list[str]
    day_first: bool | None
    last_year: int | None
    minutes_first: bool | None
    like: Notation | None


def rules_for(name: str, log: Log) -> ColumnRules:
    asked, like = log.asked, log.like.get(name, Notation())

    def codes(pairs: tuple[tuple[str, str], ...]) -> list[str]:
        return [code.strip() for column, code in pairs if column in ("", name)]

    return ColumnRules(
        kind=dict(asked.kinds).get(name),
        missing=[*codes(asked.missing), *like.missing],
        kept_codes=codes(asked.kept_codes),
        day_first=like.day_first if asked.day_first is None else asked.day_first,
        last_year=asked.last_year or like.last_year,
        minutes_first=like.minutes_first if asked.minutes_first is None else asked.minutes_first,
        like=log.like.get(name),
    )
