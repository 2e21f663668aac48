"""From a table and what its user asked for to a complete Spec whose settings all apply.

The dashboard, the command line, a link and Dask all come through here, so the same wishes give the same answer.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from core.data.table import Table
from core.errors import SpecError
from core.questions.experiment.asking import as_experiment
from core.search.first_model import guess_target
from core.search.first_split import with_first_split
from core.spec.conflicts import Conflict, conflict, reconcile
from core.spec.link import Link, apply, in_order
from core.spec.setting import Pair
from core.spec.settings import SPEC_SETTINGS, SPLIT, TERMS
from core.spec.spec import Spec
from core.words import quoted

# The fields that the first choice of rows may set.
_OF_ROWS = ("counts", "group", "absorb", "errors", "cluster", "time", "shuffle", "together")
_TERMS = {setting.key: setting for setting in TERMS}
_SPLIT = {setting.key for setting in SPLIT}
_OPTIONS = {setting.key: setting.option.flag for setting in SPEC_SETTINGS if setting.option} | {"cluster": "--se"}


@dataclass(frozen=True)
class Wishes:
    start: Spec = field(default_factory=Spec)  # from a link or the screen; its settings give way where they must
    stated: tuple[Pair, ...] = ()  # more settings, as a link has them. These hold, or are refused
    choose_features: bool = True  # where neither names any
    choose_rows: bool = True  # which rows go together, where neither says. A link is never guessed at again
    choose_counts: bool = True  # with `choose_rows`
    file_name: str = ""  # a clue to the target
    unavailable: tuple[Pair, ...] = ()  # the keys of settings that this route cannot serve, each with why
    choose_question: bool = True  # with features and rows: a designed experiment is not taken for a prediction


@dataclass(frozen=True)
class Resolution:
    spec: Spec
    conflicts: tuple[Conflict, ...]  # the settings that gave way
    guessed_target: bool
    runners_up: tuple[str, ...]  # the next likeliest targets
    left_out: tuple[tuple[str, str], ...]  # the columns that were not chosen as features, each with why
    rows_chosen: bool  # what a row is was a choice of ours


def resolve(table: Table, wishes: Wishes) -> Resolution:
    """Makes the choices that the wishes leave open. A stated target or list of features replaces the earlier one."""
    features = [text for key, text in wishes.stated if key == "feature"]
    terms = [pair for pair in wishes.stated if pair[0] in _TERMS]
    others = [pair for pair in wishes.stated if pair[0] not in (*_TERMS, "target", "feature")]
    target = dict(wishes.stated).get("target")

    # The other settings are applied before each choice, which depends on them, and again after it, to overrule it.
    spec = _with(wishes.start, others)
    answerer = spec.question.answerer
    if target and target != spec.target:
        if spec.searched:
            spec, wishes = _with(_reopened(spec, False).start, others), replace(wishes, choose_features=True)
        spec = answerer.targeting(table, spec, target)
    spec = _with(spec.with_features(features) if features else spec, others)

    if wishes.choose_rows:
        spec = answerer.first_time(table, spec)
    guessing = not spec.target
    runners_up: tuple[str, ...] = ()
    if guessing:
        target, runners_up = guess_target(table, spec, wishes.file_name)
        spec = _with(answerer.targeting(table, spec, target), others)

    asked_for = spec
    if not spec.target:
        return Resolution(*_reconciled(spec, wishes), False, (), (), False)
    if wishes.choose_rows and wishes.choose_counts:
        spec = answerer.first_counts(table, spec)
    choosing = wishes.choose_features and not (features or set(spec.feature_names) - set(spec.question.features))
    if choosing and wishes.choose_rows and wishes.choose_question and not any(key in _SPLIT for key, _ in others):
        spec = _if_it_applies(as_experiment(table, spec), spec, wishes)
        answerer = spec.question.answerer
    unused: tuple[tuple[str, str], ...] = ()
    if choosing:
        first = answerer.first_features(table, spec)
        spec, unused = first.spec, first.left_out
    if not features:
        named = (name for key, text in terms for name in _TERMS[key].features(text))
        spec = spec.adding(*(name for name in named if name != spec.target))
    spec, conflicts = _reconciled(_with(spec, terms), wishes)

    if wishes.choose_rows:
        needed = {name for key, text in terms for name in _TERMS[key].features(text)}
        chosen = answerer.first_rows(table, spec, choosing)
        if not needed <= {*chosen.feature_names, spec.target}:
            chosen = answerer.first_rows(table, spec, False)
        if not reconcile(chosen, dict(wishes.unavailable))[1]:
            within = "it does not change within the rows that are compared"
            unused += tuple((name, within) for name in spec.feature_names if name not in chosen.columns)
            spec = chosen
        if _split_is_open(spec, wishes):
            spec = _if_it_applies(with_first_split(table, spec), spec, wishes)
    unused = tuple(pair for pair in unused if pair[0] not in spec.columns)
    return Resolution(spec, conflicts, guessing, runners_up, unused, _of_rows(spec) != _of_rows(asked_for))


def _if_it_applies(chosen: Spec, otherwise: Spec, wishes: Wishes) -> Spec:
    """Returns a choice of ours, unless it would cost a setting of the user's."""
    lost, lost_anyway = (reconcile(each, dict(wishes.unavailable))[1] for each in (chosen, otherwise))
    return chosen if lost == lost_anyway else otherwise


def _split_is_open(spec: Spec, wishes: Wishes) -> bool:
    """To ask for no test set leaves the kind of cross-validation open."""
    stated = {key for key, _ in wishes.stated} - ({"test"} if not spec.test_size else set())
    usual = spec.test_size in (0, Spec.test_size) and (spec.seed, spec.folds) == (Spec.seed, Spec.folds)
    return usual and stated.isdisjoint(("test", "seed", "folds", "train-only")) and not spec.from_training


def revised(table: Table, before: Spec, after: Spec, new_table: Table | None = None) -> Spec:
    """Returns a Spec whose question, target or table has just changed, with any first choice made again."""
    if not (before.question.by_regression and after.question.by_regression):
        return after
    if before.searched and before.target != after.target:  # Improve's choices were for the old target
        return resolve(new_table or table, _reopened(after, False)).spec
    for choose_rows in (True, False):
        if resolve(table, _reopened(before, choose_rows)).spec == before:
            return resolve(new_table or table, _reopened(after, choose_rows)).spec
    return after


def left_out(table: Table, spec: Spec) -> tuple[tuple[str, str], ...]:
    """Returns the columns that the first choice for this question and target leaves out, each with why."""
    return resolve(table, _reopened(spec, choose_rows=False)).left_out


def _reopened(spec: Spec, choose_rows: bool) -> Wishes:
    if spec.searched:
        spec = spec.with_estimator(Spec.estimator)
    spec = spec.with_features(spec.question.features).but(fill=False, blank_level=False, searched=False)
    if choose_rows:
        spec = spec.but(**{name: getattr(Spec, name) for name in _OF_ROWS})
        if spec.leave_one_out and not spec.test_size:
            spec = spec.but(leave_one_out=False, test_size=Spec.test_size)
    return Wishes(spec, choose_rows=choose_rows, choose_question=False)


def _of_rows(spec: Spec) -> tuple[object, ...]:
    """The kind of standard error is part of it only where it allows for rows that go together."""
    spec = spec if spec.error_kind.for_related_rows else spec.but(errors=None)
    return tuple(getattr(spec, name) for name in _OF_ROWS)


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
