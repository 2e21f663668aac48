"""Which of a Spec's settings cannot apply. Each rule is declared with its setting, or with its question."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce

from core.spec.setting import applied, to_pairs
from core.spec.settings import SPEC_SETTINGS
from core.spec.spec import Spec

_SETTINGS = {setting.key: setting for setting in SPEC_SETTINGS}
_SUPERSEDED = {
    "se",
    "cluster",
    "together",
    "leave-one-out",
}  # where these cannot apply, another setting does their work


@dataclass(frozen=True)
class Conflict:
    key: str
    reason: str  # a sentence


def conflict(spec: Spec, key: str) -> str:
    """Returns why the Spec can have no such setting, or an empty text."""
    return spec.question.conflict(spec, key) or _SETTINGS[key].conflict(spec)


def reconcile(spec: Spec, unavailable: Mapping[str, str] | None = None) -> tuple[Spec, list[Conflict]]:
    """Returns the Spec without the settings that cannot apply, and those. `unavailable` has more, each with why."""
    found: list[Conflict] = []
    while first := _first_conflict(spec, unavailable or {}):
        found.append(first)
        spec = _without(spec, first.key)
    return spec, found


def admitted(spec: Spec) -> Spec | None:
    """Returns a proposed model as it would be fitted, or `None` if that would cost a setting that matters."""
    reconciled, found = reconcile(spec)
    return reconciled if {each.key for each in found} <= _SUPERSEDED else None


def lapsed(found: Iterable[Conflict]) -> list[str]:
    """Returns what to tell a user whose settings were reconciled."""
    reasons = list(dict.fromkeys(each.reason for each in found))
    if not reasons:
        return []
    return [" ".join([*reasons, "So those settings are off." if reasons[1:] else "So that setting is off."])]


def _first_conflict(spec: Spec, unavailable: Mapping[str, str]) -> Conflict | None:
    for key, setting in _SETTINGS.items():
        if (reason := unavailable.get(key) or conflict(spec, key)) and list(setting.values(spec)):
            return Conflict(key, reason)
    return None


def _without(spec: Spec, key: str) -> Spec:
    if key == "log":  # only the target's can conflict
        return spec.but(log_target=False)
    kept = (pair for pair in to_pairs(SPEC_SETTINGS, spec) if pair[0] != key)
    return reduce(lambda built, pair: applied(SPEC_SETTINGS, built, *pair), kept, Spec())
