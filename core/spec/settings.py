"""The table of a Spec's settings: each one's key in a link, its command-line option, its parser and its help."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from core.errors import SpecError
from core.estimators import ESTIMATORS
from core.questions.registry import QUESTIONS
from core.spec import fields
from core.spec.computed import Computed
from core.spec.question import Question
from core.spec.setting import Option, Pair, Setting, SplitArgument, field_setting, unless
from core.spec.spec import FamilyName, LevelFilter, PeriodName, RangeFilter, Spec, StandardErrorKind


def _per_column(key: str, metavar: str, help: str) -> Option:
    """Returns an option that is given once for each column, as COL or COL=VALUE."""

    def to_pairs(arguments: list[str], split: SplitArgument) -> Iterator[Pair]:
        for column, value in map(split, arguments):
            if "=" not in metavar and value is not None:
                raise SpecError(f"--{key} takes a column and nothing more.")
            yield key, fields.join(column, value or "") if "=" in metavar else column

    return Option(f"--{key}", metavar, help, repeats=True, to_pairs=to_pairs)


def _feature_switch(key: str, option: Option) -> Setting:
    """Returns the setting KEY=COL, which turns on the feature's field of the same name."""
    return Setting(
        key,
        lambda spec, column: spec.with_feature(column, **{key: True}),
        lambda spec: [feature.column for feature in spec.features if getattr(feature, key)],
        option,
        lambda column: [column],
    )


def _with_parts(apply: Callable[..., Spec], count: int) -> Callable[[Spec, str], Spec]:
    """Passes `apply` the `count` parts of a value such as COL:N."""

    def unpacked(spec: Spec, text: str) -> Spec:
        if len(parts := fields.split(text)) != count:
            raise ValueError(text)
        return apply(spec, *parts)

    return unpacked


def _curve(key: str, basis: str, metavar: str, help: str) -> Setting:
    """Returns the setting KEY=COL:N, which gives a feature a curve of N terms in this basis."""
    return Setting(
        key,
        _with_parts(lambda spec, column, size: spec.with_curve(column, int(size), basis), 2),
        lambda spec: [fields.join(f.column, f.degree) for f in spec.features if f.degree > 1 and f.basis == basis],
        _per_column(key, metavar, help),
        lambda text: fields.split(text)[:1],
    )


def _category_pairs(arguments: list[str], split: SplitArgument) -> Iterator[Pair]:
    for column, reference in map(split, arguments):
        yield "category", column
        if reference is not None:
            yield "reference", fields.join(column, reference)


def _interaction_pairs(arguments: list[list[str]], split: SplitArgument) -> list[Pair]:
    return [("interact", fields.join(*pair)) for pair in arguments]


def _keep_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
    kept: dict[str, list[str]] = {}
    for column, level in map(split, arguments):
        kept.setdefault(column, []).append(level or "")
    return [("keep", fields.join(column, *levels)) for column, levels in kept.items()]


def _range_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
    return [("range", f"{fields.join(column)}:{bounds}") for column, bounds in map(split, arguments)]


def _error_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
    kind, _, column = arguments[0].partition("=")
    if column and kind not in [each for each in StandardErrorKind if each.grouped]:
        raise SpecError(f"--se {kind} takes no column; only cluster and jackknife do.")
    return [("se", kind), ("cluster", column)] if column else [("se", kind)]


def _training_pairs(arguments: list[str], split: SplitArgument) -> list[Pair]:
    return [("train-only", fields.written(arguments[0] == "train"))]


def _with_levels(spec: Spec, text: str) -> Spec:
    column, *levels = fields.split(text)
    return spec.with_filter(LevelFilter(column, tuple(levels)))


def _with_range(spec: Spec, column: str, low: str, high: str) -> Spec:
    return spec.with_filter(RangeFilter(column, fields.bound(low), fields.bound(high)))


def _with_computed(spec: Spec, text: str) -> Spec:
    name, *parts = fields.split(text)
    return spec.computing(Computed.parse(name, parts))


def _of_question(question: type[Question], setting: Setting) -> Setting:
    """Returns the setting as one that a Spec with any other question does not have."""
    return replace(setting, values=lambda spec: setting.values(spec) if isinstance(spec.question, question) else ())


def _is_line(spec: Spec) -> bool:
    return spec.family is FamilyName.LINEAR


def _estimator_conflict(spec: Spec) -> str:
    if _is_line(spec) or spec.estimator.reweights:
        return ""
    return f"A {spec.family} model cannot be fitted by {spec.estimator.phrase}; only a line can."


def _errors_conflict(spec: Spec) -> str:
    if spec.estimator.no_intervals:
        return f"A fit by {spec.estimator.phrase} has no standard errors."
    if not spec.estimator.has_sandwich and spec.errors in (StandardErrorKind.HC1, StandardErrorKind.HC3):
        return f"A fit by {spec.estimator.phrase} has standard errors of its own."
    return ""


def _intercept_conflict(spec: Spec) -> str:
    if spec.absorb:
        return "Absorbed columns give each group an intercept, so the model needs one."
    return "The additive model shrinks toward the average, so it needs an intercept." if spec.estimator.by_block else ""


def _ranges(spec: Spec) -> list[str]:
    rules = (rule for rule in spec.filters if isinstance(rule, RangeFilter))
    return [fields.join(rule.column, fields.written(rule.low), fields.written(rule.high)) for rule in rules]


# The command line's --target and --features replace a link's choice rather than add to it, so it defines them itself.
COLUMNS = (
    Setting("target", Spec.with_target, lambda spec: [spec.target] if spec.target else []),
    Setting("feature", Spec.adding, lambda spec: spec.feature_names),
)
# It does so for --compute too, where only the table can tell a column's name from a number.
COMPUTED = (Setting("compute", _with_computed, lambda spec: [each.written() for each in spec.computed]),)
TERMS = (
    _curve("degree", "polynomial", "COL=N", "powers of a feature up to N"),
    _curve("spline", "spline", "COL=DF", "a smooth curve: a natural cubic spline, as R's ns(COL, DF)"),
    Setting(
        "log",
        Spec.with_log,
        lambda spec: spec.logged,
        _per_column("log", "COL", "the log of a feature or of the target"),
        lambda column: [column],
        unless(lambda spec: _is_line(spec) or not spec.log_target, "Only a line can be fitted to the target's log."),
    ),
    field_setting(
        "root",
        "root_target",
        fields.yes,
        Option("--root", None, "fit the target's square root"),
        unless(lambda spec: _is_line(spec) and not spec.log_target, "Only a line without a log can have a root."),
    ),
    _feature_switch(
        "category",
        Option("--category", "COL[=REFERENCE]", "treat a feature as levels", repeats=True, to_pairs=_category_pairs),
    ),
    Setting(
        "pool",
        _with_parts(lambda spec, column, rows: spec.with_feature(column, pool=int(rows)), 2),
        lambda spec: [fields.join(f.column, f.pool) for f in spec.features if f.pool],
        _per_column("pool", "COL=ROWS", "make one level of all those with fewer rows than this"),
        lambda text: fields.split(text)[:1],
    ),
    _feature_switch("month", _per_column("month", "COL", "add a date's month")),
    _feature_switch("weekday", _per_column("weekday", "COL", "add a date's day of the week")),
    Setting(
        "reference",
        _with_parts(lambda spec, column, level: spec.with_feature(column, reference=level), 2),
        lambda spec: [fields.join(f.column, f.reference) for f in spec.features if f.reference is not None],
    ),
    Setting(
        "interact",
        _with_parts(Spec.with_interaction, 2),
        lambda spec: [fields.join(*pair) for pair in spec.interactions],
        Option("--interact", "COL", "an interaction", repeats=True, nargs=2, to_pairs=_interaction_pairs),
        fields.split,
    ),
)
QUESTION = tuple(_of_question(question, setting) for question in QUESTIONS for setting in question.settings)
MODEL = (
    field_setting(
        "family",
        "family",
        FamilyName,
        Option("--family", "NAME", ", ".join(FamilyName), choices=list(map(str, FamilyName))),
    ),
    field_setting("yes", "yes", str, Option("--yes", "LEVEL", "the target's level that counts as yes")),
    field_setting(
        "threshold",
        "threshold",
        float,
        Option("--threshold", "F", "flag a row from this chance; default 0.5"),
        unless(lambda spec: spec.family is FamilyName.LOGISTIC, "Only a logistic model has a threshold."),
    ),
    field_setting(
        "exposure",
        "exposure",
        str,
        Option("--exposure", "COL", "with poisson: model a rate per this"),
        unless(lambda spec: spec.family is FamilyName.POISSON, "An exposure needs the Poisson family."),
    ),
    Setting(
        "absorb",
        lambda spec, column: spec.absorbing([*spec.absorb, column]),
        lambda spec: spec.absorb,
        _per_column("absorb", "COL", "fixed effects: compare only within each level"),
        conflict=unless(_is_line, "Only the linear family can have absorbed columns."),
    ),
    field_setting(
        "period",
        "period",
        PeriodName,
        Option("--period", "NAME", ", ".join(PeriodName), choices=list(map(str, PeriodName))),
        unless(
            lambda spec: spec.over_time or not spec.question.by_regression,
            "Only a forecast, a change, or a column that looks back has a period.",
        ),
    ),
    field_setting(
        "holidays",
        "holidays",
        str,
        Option("--holidays", "COUNTRY[-REGION]", "with --ahead or a change: allow for its holidays, as US or AU-VIC"),
        unless(lambda spec: not spec.question.by_regression, "Only a forecast or a change allows for holidays."),
    ),
)
ROWS = (
    field_setting(
        "counts",
        "counts",
        str,
        Option("--counts", "COL", "each row stands for this many rows"),
        unless(lambda spec: not spec.out_of, "Rows of trials have no count beside those trials."),
    ),
    Setting(
        "out-of",
        Spec.out_of_trials,
        lambda spec: filter(None, [spec.out_of]),
        Option("--out-of", "COL", "the target is a number of successes, or a share, of this many trials"),
        conflict=unless(
            lambda spec: spec.family is FamilyName.LOGISTIC and not spec.yes,
            "Successes out of trials need the logistic family, and no level as yes.",
        ),
    ),
    field_setting(
        "independent",
        "independent",
        fields.yes,
        Option("--independent", None, "the rows are independent: choose no group or time column"),
        unless(lambda spec: not spec.group, "Rows that have a group column are not independent."),
    ),
    Setting(
        "keep",
        _with_levels,
        lambda spec: [fields.join(r.column, *r.levels) for r in spec.filters if isinstance(r, LevelFilter)],
        Option("--keep", "COL=LEVEL", "keep only rows with the levels named", repeats=True, to_pairs=_keep_pairs),
    ),
    Setting(
        "range",
        _with_parts(_with_range, 3),
        _ranges,
        Option(
            "--range", "COL=LOW:HIGH", "keep only this range; an end may be blank", repeats=True, to_pairs=_range_pairs
        ),
    ),
    Setting(
        "leave-out",
        lambda spec, text: spec.leaving_out(fields.read_rows(text)),
        lambda spec: [fields.write_rows(spec.left_out)] if spec.left_out else [],
        Option("--leave-out", "ROWS", "row numbers, such as 3,7-9"),
    ),
    field_setting("weights", "weights", str, Option("--weights", "COL", "each row's precision")),
    field_setting("fill", "fill", fields.yes, Option("--fill", None, "fill missing features instead of dropping rows")),
    field_setting(
        "blank-level", "blank_level", fields.yes, Option("--blank-level", None, "a category's gaps are a level")
    ),
)
SPLIT = (
    field_setting("test", "test_size", float, Option("--test-size", "F", "default 0.2; 0 for none")),
    field_setting("seed", "seed", int, Option("--seed", "N", "default 42")),
    field_setting("folds", "folds", int, Option("--folds", "K", "default 5")),
    field_setting(
        "leave-one-out",
        "leave_one_out",
        fields.yes,
        Option("--leave-one-out", None, "cross-validate by leaving out each row in turn"),
        unless(lambda spec: not spec.time, "A split by time predicts only later rows, and cannot leave out each."),
    ),
    field_setting("shuffle", "shuffle", fields.yes, Option("--no-shuffle", None, "split in the file's order", "no")),
    field_setting("time", "time", str, Option("--time", "COL", "the latest rows are the test set")),
    field_setting("group", "group", str, Option("--group", "COL", "no group straddles a split")),
    field_setting(
        "together",
        "together",
        fields.yes,
        Option("--together", None, "keep identical rows on one side"),
        unless(
            lambda spec: not (spec.time or spec.group), "A split by time or by group takes no note of identical rows."
        ),
    ),
)
FIT = (
    field_setting(
        "intercept",
        "intercept",
        fields.yes,
        Option("--no-intercept", None, "fit through zero", "no"),
        _intercept_conflict,
    ),
    field_setting(
        "se",
        "errors",
        StandardErrorKind,
        Option(
            "--se", "KIND", ", ".join(f"{k}=COL" if k.grouped else k for k in StandardErrorKind), to_pairs=_error_pairs
        ),
        _errors_conflict,
    ),
    field_setting(
        "cluster",
        "cluster",
        str,
        conflict=unless(
            lambda spec: spec.error_kind.grouped, "Only grouped standard errors have a column of clusters."
        ),
    ),
    field_setting("confidence", "confidence", float, Option("--confidence", "F", "default 0.95")),
    field_setting(
        "train-only",
        "from_training",
        fields.yes,
        Option("--coefficients-from", "ROWS", "all or train", choices=["all", "train"], to_pairs=_training_pairs),
    ),
    field_setting(
        "estimator",
        "estimator",
        ESTIMATORS.__getitem__,
        Option("--estimator", "NAME", ", ".join(ESTIMATORS), choices=list(ESTIMATORS)),
        _estimator_conflict,
    ),
    field_setting(
        "penalty",
        "penalty",
        float,
        Option("--penalty", "F", "left out: chosen by cross-validation"),
        unless(lambda spec: spec.estimator.penalised, "Only ridge and the lasso have a penalty to set."),
    ),
    field_setting("searched", "searched", fields.yes),
)
# The other settings refer to these, so they are applied first.
LEADING_KEYS = ("target", "feature", *(question.settings[0].key for question in QUESTIONS if question.settings))
SPEC_SETTINGS = (*COLUMNS, *COMPUTED, *TERMS, *MODEL, *QUESTION, *ROWS, *SPLIT, *FIT)
