"""What a setting is: one choice, as it is written in a link and given on the command line."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from core.errors import SpecError
from core.spec import fields

Pair = tuple[str, str]  # a setting's key and its value, as in a link
SplitArgument = Callable[[str], tuple[str, str | None]]  # parts COL=VALUE, knowing the table's columns


@dataclass(frozen=True)
class Option:
    """A setting's command-line option. With no `metavar` it is a switch that stands for the value `const`."""

    flag: str
    metavar: str | None
    help: str
    const: str = "yes"
    choices: Sequence[str] | None = None
    repeats: bool = False
    nargs: int | None = None
    # From the arguments of all its uses to link settings. Without this, an argument is the link's value.
    to_pairs: Callable[[list[Any], SplitArgument], Iterable[Pair]] | None = None


@dataclass(frozen=True)
class Setting:
    """One row of the table of settings. Its record is a Spec, a Reading or a Link."""

    key: str
    apply: Callable[[Any, str], Any]  # the record with this value; ValueError or LookupError for a bad one
    values: Callable[[Any], Iterable[str]]  # what a link holds for a record: nothing, where it has the default
    option: Option | None = None
    features: Callable[[str], Sequence[str]] = lambda text: ()  # those that a value refers to
    conflict: Callable[[Any], str] = lambda record: ""  # why the record's other settings leave no room for this one


def field_setting(
    key: str,
    field: str,
    parse: Callable[[str], Any],
    option: Option | None = None,
    conflict: Callable[[Any], str] = Setting.conflict,
) -> Setting:
    """Returns the setting for a field of the record that holds a single value."""

    def apply(record: Any, text: str) -> Any:
        if not text:
            raise SpecError("It has no value.")
        return replace(record, **{field: parse(text)})

    def values(record: Any) -> list[str]:
        value = getattr(record, field)
        return [fields.written(value)] if value != getattr(type(record), field) else []

    return Setting(key, apply, values, option, conflict=conflict)


def unless(holds: Callable[[Any], object], reason: str) -> Callable[[Any], str]:
    """Returns the `conflict` of a setting that can apply only where `holds(record)`."""
    return lambda record: "" if holds(record) else reason


def to_pairs(settings: Iterable[Setting], record: Any) -> list[Pair]:
    """Returns the settings in which a record differs from the default one."""
    return [(setting.key, text) for setting in settings for text in setting.values(record)]


def applied(settings: Iterable[Setting], record: Any, key: str, text: str) -> Any:
    """Returns the record with one more setting. Raises ValueError or LookupError for a bad key or value."""
    return {setting.key: setting for setting in settings}[key].apply(record, text)
