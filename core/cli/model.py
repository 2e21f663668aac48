"""From command-line options to the model that they ask for."""

from argparse import Namespace

from core.cli.inputs import applied, given, note
from core.computed.table import with_computed
from core.data.table import Table
from core.errors import SpecError
from core.forecast.asking import planned_features
from core.search.first_model import first_model
from core.search.guess.ranking import target_guesses
from core.search.target import targeting
from core.spec import fields
from core.spec.computed import Computed
from core.spec.link import REPORT_SETTINGS, Link
from core.spec.settings import FIT, FORECAST, QUESTION, ROWS, SPLIT, TERMS
from core.spec.spec import Spec
from core.words import quoted


def with_model(link: Link, table: Table, options: Namespace) -> Link:
    for text in options.compute or ():
        link = link.but(spec=link.spec.computing(_computed(text, table, link.spec)))
    link = applied(
        link, given(options, (*REPORT_SETTINGS, *FORECAST, *ROWS, *SPLIT, *FIT), with_computed(table, link.spec))
    )
    spec, table = link.spec, with_computed(table, link.spec)
    if options.target and options.target != spec.target:
        # A line keeps the level that it has always counted as yes.
        spec = spec.with_target(options.target) if options.family else targeting(table, spec, options.target)
    if options.features:
        spec = spec.with_features(options.features)
    terms, asked = list(given(options, TERMS, table)), list(given(options, QUESTION, table))
    unchosen, effect = not spec.features, dict(asked).get("effect")
    spec = applied(link.but(spec=spec.adding(*filter(None, [effect]))), asked).spec
    file_name = options.file or ""
    if spec.ahead:
        spec = _for_forecast(table, spec, unchosen and not options.link, file_name)
    elif not spec.target or unchosen:
        first = first_model(table, spec, file_name)
        if first.spec.target and not spec.target:
            note(f"The target is a guess: {quoted(first.spec.target)}. Choose another with --target.")
        if unchosen:
            note(*(f"Left out {quoted(name)}: {reason}." for name, reason in first.left_out))
        spec = first.spec if unchosen else targeting(table, spec, first.spec.target)
        spec = applied(link.but(spec=spec), asked).spec
    if not options.features:
        named = (name for each in TERMS for key, text in terms if key == each.key for name in each.features(text))
        spec = spec.adding(*(name for name in named if name != spec.target))
    return applied(link.but(spec=spec), terms)


def _for_forecast(table: Table, spec: Spec, unchosen: bool, file_name: str) -> Spec:
    if not spec.target:
        guesses = (name for name in target_guesses(table, file_name) if name not in (spec.time, spec.group))
        spec = spec.with_target(next(guesses, ""))
        note(f"The target is a guess: {quoted(spec.target)}. Choose another with --target.")
    return spec.with_features(planned_features(table, spec)) if unchosen and spec.target else spec


def _computed(text: str, table: Table, spec: Spec) -> Computed:
    name, _, how = text.partition("=")
    try:
        computed = Computed.parse(name, fields.split(how), with_computed(table, spec).__contains__)
    except SpecError as error:
        raise SpecError(f"{quoted(text)} is not valid for --compute NAME=OP:ARG:ARG. {error}") from error
    for source in computed.sources:
        with_computed(table, spec)[source]  # refuses a column that is not there
    return computed
