"""The commands and their arguments."""

import argparse
import io
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from core.errors import SlopewiseError, SpecError
from core.spec.computed import Operation
from core.spec.goal import GOAL_SETTINGS
from core.spec.link import REPORT_SETTINGS
from core.spec.reading import READING_SETTINGS
from core.spec.setting import Setting
from core.spec.settings import FIT, MODEL, QUESTION, ROWS, SPLIT, TERMS
from core.spec.spec import Combine, PeriodName
from core.threads import use_one_thread

_COMMANDS = {
    "read": "print the table as it was read",
    "fit": "fit a model and print what it finds",
    "compare": "cross-validate other estimators and tree models",
    "store": "list, end or purge the shared links in SLOPEWISE_STORE",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SpecError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")


def run(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    try:
        _dispatch(argv)
    except SlopewiseError as error:
        print(f"{error} The option is {error.option}." if error.option else error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # or flushing at exit would complain again
    return 0


def _dispatch(argv: list[str]) -> None:
    # Each command imports only what it needs, so that --help and mistakes answer at once.
    if not argv or argv[0] not in _COMMANDS:
        options = _app_parser().parse_args(argv)
        from core.cli.serve import serve

        return serve(options)
    if argv[0] == "store":
        options = _store_parser().parse_intermixed_args(argv[1:])
        from core.cli.store import store

        return store(options)
    options = _command_parser(argv[0]).parse_args(argv[1:])
    if argv[0] == "read":
        from core.cli.read import read

        return read(options)
    use_one_thread()
    if getattr(options, "dask", None) is not None:
        from core.cli import large

        return large.fit(options)
    from core.cli import commands

    return getattr(commands, argv[0])(options)


def _app_parser() -> argparse.ArgumentParser:
    others = "\n".join(f"  slopewise {name:8} {purpose}" for name, purpose in _COMMANDS.items())
    parser = _Parser(
        "slopewise",
        description="Open the dashboard on 127.0.0.1.",
        epilog=f"other commands, each with its own --help:\n{others}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", nargs="?", help="a table to open it on")
    parser.add_argument("--port", metavar="N", type=int, help="by default 8501, or the next that is free")
    _add_dask(parser, "open a sample of a table that is larger than memory")
    _add_options(parser, "reading the file, with --dask", READING_SETTINGS)
    parser.set_defaults(link=None, shaping=None)
    return parser


def _store_parser() -> argparse.ArgumentParser:
    parser = _Parser("slopewise store", description="List, end or purge the shared links in SLOPEWISE_STORE.")
    add = parser.add_argument
    add("action", choices=["list", "end", "purge"], help="purge also removes the markers that ended links leave")
    add("links", metavar="LINK", nargs="*", help="with end: a name from the list or the log, or a whole address")
    add("--owner", metavar="ADDRESS", help="this account's links; purge ends them, and takes it off other links too")
    add("--json", action="store_true", help="with list: print JSON")
    return parser


def _command_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(f"slopewise {command}", description=_COMMANDS[command].capitalize() + ".")
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", help="may be left out if --link names a sample or shared data")
    add("--json", action="store_true", help="print JSON, at full precision")
    add("--link", metavar="URL", help="start from the settings of a link")

    _add_options(parser, "reading the file", READING_SETTINGS)
    _add_shaping(parser)
    if command != "read":
        add = parser.add_argument_group("the model").add_argument
        add("--target", metavar="COL", help="left out: the dashboard's guess")
        add("--features", metavar="COL", nargs="+", help="left out: the dashboard's first choice")
        add(
            "--compute",
            metavar="NAME=OP:ARG:ARG",
            action="append",
            help=f"a new column; may repeat. OP: {', '.join(Operation)}",
        )
        add("--no-counts", action="store_true", help="take no column for the number of cases that a row stands for")
        add("--improve", action="store_true", help="look for curves and pairs, and report the additive model found")
        groups = {
            "the question": QUESTION,
            "the kind of model": MODEL,
            "terms": TERMS,
            "rows": ROWS,
            "the split": SPLIT,
            "the fit": FIT,
        }
        for title, settings in groups.items():
            _add_options(parser, title, settings)
    if command == "fit":
        _add_dask(parser, "fit a table that is larger than memory")
        add = parser.add_argument_group("more output").add_argument
        add("--predict", metavar="NEW", type=Path, help="predict the rows of this file")
        add("--solve", metavar="COL", help="with --predict: NEW has the target and the other features; find COL")
        add("--shares", action="store_true", help="add each feature's share of R²")
        add("--previews", action="store_true", help="with --json: try each fix, and list only those that help")
        add("--report", metavar="OUT", type=Path, help="write a report: for Word if it ends in .docx, or else HTML")
        add("--workbook", metavar="OUT.xlsx", type=Path, help="write the coefficients, the rows and a calculator")
        add(
            "--row-labels", action="store_true", help="let the report name rows by their labels, not just their numbers"
        )
        add("--script", metavar="OUT.py", type=Path, help="write a Python script that reproduces the numbers")
        _add_options(parser, "the best settings", GOAL_SETTINGS)
        _add_options(parser, "the report", REPORT_SETTINGS)
    return parser


class _InOrder(argparse.Action):
    """Collects the options that shape the table in one list, since their order matters."""

    def __call__(self, parser: Any, options: argparse.Namespace, values: Any, flag: str | None = None) -> None:
        options.shaping = [*(options.shaping or ()), (self.option_strings[0].removeprefix("--"), values)]


def _add_shaping(parser: argparse.ArgumentParser) -> None:
    add = partial(
        parser.add_argument_group("shaping the table, in order").add_argument, action=_InOrder, dest="shaping"
    )
    combine: dict[str, Any] = {"nargs": 1, "metavar": "sum|mean", "choices": list(map(str, Combine))}
    add("--join", nargs=1, metavar="FILE", help="add another table's columns")
    add("--on", nargs=1, metavar="COL[=COL]", help="after --join: its key; may repeat. Left out, it is found")
    add("--join-sheet", nargs=1, metavar="NAME", help="after --join: a sheet of that file")
    add("--repeats", **combine, help="after --join: what is done with its rows that share a key")
    add("--stack", nargs=1, metavar="FILE", help="add another table's rows; may repeat")
    add("--stack-sheets", nargs=0, help="add the rows of the workbook's other sheets")
    add("--unpivot", nargs=2, metavar=("FIRST", "LAST"), help="turn the columns from FIRST to LAST into rows")
    add("--date-from", nargs="+", metavar="COL", help="make a date from a year and a month, quarter, week or day")
    add("--each", nargs="+", metavar="COL", help="make one row for each value of these columns")
    add("--how", **combine, help="after --each: by default, sum")
    add("--per", nargs=1, metavar="PERIOD", choices=list(map(str, PeriodName)), help="after --each: cut a date to this")


def _add_dask(parser: argparse.ArgumentParser, purpose: str) -> None:
    about = f"{purpose}, on a local Dask cluster or the one at ADDRESS; FILE may be a folder or a glob, also on S3"
    parser.add_argument("--dask", metavar="ADDRESS", nargs="?", const="", help=about)


def _add_options(parser: argparse.ArgumentParser, title: str, settings: Iterable[Setting]) -> None:
    """Each option collects a list of its arguments under its setting's key."""
    group = parser.add_argument_group(title)
    for setting in settings:
        if not (option := setting.option):
            continue
        how: dict[str, Any] = {"action": "append_const", "const": option.const}
        if option.metavar:
            how = {"action": "append", "metavar": option.metavar, "choices": option.choices, "nargs": option.nargs}
        about = f"{option.help}; may repeat" if option.repeats else option.help
        group.add_argument(option.flag, dest=setting.key, help=about, **how)
