"""From command-line options to the model that they ask for."""

from argparse import Namespace

from core.cli.inputs import applied, given, note
from core.computed.table import with_computed
from core.data.table import Table
from core.errors import SpecError
from core.explain.rows import offered_trials, offered_weights, what_a_row_is
from core.resolve import Wishes, resolve
from core.spec import fields
from core.spec.computed import Computed
from core.spec.conflicts import lapsed
from core.spec.goal import GOAL_SETTINGS
from core.spec.link import REPORT_SETTINGS, Link, in_order
from core.spec.setting import Pair
from core.spec.settings import QUESTION, SPEC_SETTINGS, SPLIT
from core.spec.spec import Spec
from core.words import listing, quoted


def with_model(link: Link, table: Table, options: Namespace, unavailable: tuple[Pair, ...] = ()) -> Link:
    """Returns the link with the model that the options ask for, and prints a note on each choice that was made."""
    spec = link.spec
    for text in options.compute or ():
        spec = spec.computing(_computed(text, table, spec))
    stated = [("feature", name) for name in options.features or ()]
    if options.target:
        stated.append(("target", options.target))
    stated += given(options, SPEC_SETTINGS, with_computed(table, spec))
    is_open = not spec.is_complete
    wishes = Wishes(spec, tuple(stated), is_open, is_open, not options.no_counts, options.file or "", unavailable)
    found = resolve(table, wishes)
    note(*lapsed(found.conflicts))
    if found.guessed_target:
        note(f"The target is a guess: {quoted(found.spec.target)}. Choose another with --target.")
    note(*(f"Left out {quoted(name)}: {reason}." for name, reason in found.left_out))
    if found.rows_chosen:
        option = "--no-counts" if found.spec.counts else "--independent"
        note(f"{what_a_row_is(table, found.spec)} That is a guess, to which {option} says no.")
    if found.spec.question.of_set_runs and not (spec.question.of_set_runs or options.experiment):
        note("The table looks like a designed experiment, and gets the model of its design; --features overrules that.")
    elif found.spec.leave_one_out and not (spec.leave_one_out or getattr(options, "leave-one-out")):
        note("The rows are too few for a test set, so each is left out in turn; --test-size 0.2 takes one.")
    if trials := offered_trials(table, found.spec):
        note(f"{quoted(found.spec.target)} looks like successes out of {quoted(trials)}; --out-of fits it as that.")
    if weights := offered_weights(table, found.spec):
        note(f"This survey has weights, {listing(map(quoted, weights), last='or')}; --weights uses one.")
    return applied(link.but(spec=found.spec), given(options, [*REPORT_SETTINGS, *GOAL_SETTINGS], table))


def asked_for(link: Link, options: Namespace) -> Spec:
    """Returns the question, the target and the time that the options name, before any table is known."""
    time = (setting for setting in SPLIT if setting.key == "time")
    plain = (setting for setting in QUESTION if setting.option and not setting.option.to_pairs)
    spec = applied(link, in_order(given(options, [*plain, *time], Table(())))).spec
    return spec.with_target(options.target or spec.target)


def _computed(text: str, table: Table, spec: Spec) -> Computed:
    name, _, how = text.partition("=")
    try:
        computed = Computed.parse(name, fields.split(how), with_computed(table, spec).__contains__)
    except SpecError as error:
        raise SpecError(f"{quoted(text)} is not valid for --compute NAME=OP:ARG:ARG. {error}") from error
    for source in computed.sources:
        with_computed(table, spec)[source]  # refuses a column that is not there
    return computed
