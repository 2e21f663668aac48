"""From a table and what its user asked for to a complete Spec whose settings all apply.

The dashboard, the command line, a link and Dask all come through here, so the same wishes give the same answer.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from core.computed.table import with_computed
from core.data.table import Table
from core.errors import SpecError
from core.spec.conflicts import Conflict, conflict, reconcile
from core.spec.link import Link, apply, in_order
from core.spec.setting import Pair
from core.spec.settings import SPEC_SETTINGS, TERMS
from core.spec.spec import Spec
from core.words import quoted

_TERMS = {setting.key: setting for setting in TERMS}
_OPTIONS = {setting.key: setting.option.flag for setting in SPEC_SETTINGS if setting.option} | {"cluster": "--se"}


@dataclass(frozen=True)
class Wishes:
    start: Spec = field(default_factory=Spec)  # from a link or the screen; its settings give way where they must
    stated: tuple[Pair, ...] = ()  # more settings, as a link has them. These hold, or are refused
    choose_features: bool = True  # where neither names any
    file_name: str = ""  # a clue to the target
    unavailable: tuple[Pair, ...] = ()  # the keys of settings that this route cannot serve, each with why


@dataclass(frozen=True)
class Resolution:
    spec: Spec
    conflicts: tuple[Conflict, ...]  # the settings that gave way
    guessed_target: bool
    runners_up: tuple[str, ...]  # the next likeliest targets
    left_out: tuple[tuple[str, str], ...]  # the columns that were not chosen as features, each with why


def resolve(table: Table, wishes: Wishes) -> Resolution:
    """Makes the choices that the wishes leave open. A stated target or list of features replaces the earlier one."""
    features = [text for key, text in wishes.stated if key == "feature"]
    terms = [pair for pair in wishes.stated if pair[0] in _TERMS]
    others = [pair for pair in wishes.stated if pair[0] not in (*_TERMS, "target", "feature")]
    target = dict(wishes.stated).get("target")

    # The other settings are applied before each choice, which depends on them, and again after it, to overrule it.
    spec = _with(wishes.start, others)
    table, answerer = with_computed(table, spec), spec.question.answerer
    if target and target != spec.target:
        spec = answerer.targeting(table, spec, target)
    spec = _with(spec.with_features(features) if features else spec, others)

    guessing = not spec.target
    choosing = wishes.choose_features and not (
        features or set(wishes.start.feature_names) - set(wishes.start.question.features)
    )
    runners_up: tuple[str, ...] = ()
    left_out: tuple[tuple[str, str], ...] = ()
    if guessing or choosing:
        first = answerer.first_choice(table, spec, wishes.file_name)
        runners_up, left_out = first.runners_up, first.left_out if choosing else ()
        spec = _with(first.spec if choosing else answerer.targeting(table, spec, first.spec.target), others)
    if not features:
        named = (name for key, text in terms for name in _TERMS[key].features(text))
        spec = spec.adding(*(name for name in named if name != spec.target))

    spec, conflicts = _reconciled(_with(spec, terms), wishes)
    return Resolution(spec, conflicts, guessing and bool(spec.target), runners_up, left_out)


def _with(spec: Spec, settings: Iterable[Pair]) -> Spec:
    link = Link(spec=spec)
    for key, text in in_order(settings):
        try:
            link = apply(link, key, text)
        except SpecError as error:
            raise SpecError(f"{quoted(text)} is not valid for {key}. {error}") from error
    return link.spec


def _reconciled(spec: Spec, wishes: Wishes) -> tuple[Spec, tuple[Conflict, ...]]:
    reconciled, conflicts = reconcile(spec, dict(wishes.unavailable))
    reasons = {each.key: each.reason for each in conflicts}
    for key, text in wishes.stated:
        if key == "log" and text != spec.target:
            continue
        # A stated setting may have its default value, and so not show in the Spec.
        if reason := reasons.get(key) or conflict(reconciled, key):
            raise SpecError(f"{reason} Leave out {_OPTIONS[key]}, or change the other settings.")
    return reconciled, tuple(conflicts)
