"""Do rows come in runs or groups, so that they hold less information than their number suggests?"""

from dataclasses import replace

import numpy as np

from core import limits
from core.analysis import Analysis
from core.checks import serial
from core.checks.finding import Finding, Fix, Plot, Status, View
from core.checks.groups import Grouping, groupings, widening
from core.checks.verdict import EXACT, TOO_FEW, errors_fix, has_enough_rows, judge
from core.design.terms import SEASONS
from core.spec.computed import Computed, Operation
from core.spec.reading import Kind
from core.spec.spec import StandardErrorKind
from core.words import decimals, quoted, short

# Each is (caution, problem).
IN_TIME, IN_FILE = (0.2, 0.35), (0.2, 0.5)  # the correlation of each miss with the next
WIDER = (1.2, 1.5)  # clustered standard errors over unclustered ones
_ALIKE_AS_A_FEATURE = 0.2
_HARM = "The rows then say less than their number suggests: intervals are too narrow, and the score may flatter."
_WHY = "The score may get worse, and that is right: the model is now tested on {}, as it will be in real use."


def independence(analysis: Analysis) -> Finding:
    in_sample = analysis.in_sample
    if in_sample.dof < 3 or in_sample.exact:
        return Finding("independence", Status.NOT_APPLICABLE, TOO_FEW if in_sample.dof < 3 else EXACT)
    residuals = in_sample.weighted / in_sample.residual_sd
    steps = np.diff(residuals)
    return replace(_verdict(analysis), statistics={"durbin_watson": float(steps @ steps / (residuals @ residuals))})


def _verdict(analysis: Analysis) -> Finding:
    spec = analysis.spec
    timed = spec.time or spec.error_kind is StandardErrorKind.HAC
    if timed and analysis.nonstationary and has_enough_rows(analysis):
        message = (
            f"The misses drift slowly over time, so {quoted(spec.target)} and its features may only share a trend, "
            "and no interval holds. Model the changes from one time to the next."
        )
        plot = Plot(View.ORDER, (spec.time,) if spec.time else ())
        return Finding(
            "independence", Status.PROBLEM, message, _changes(analysis), plot, gist="the series may only share a trend"
        )

    if timed and analysis.time_pattern.period and has_enough_rows(analysis):
        return _season(analysis, analysis.time_pattern.column, analysis.time_pattern.period)

    # In a tie, a named cause comes before the mere order of the file.
    found: list[Finding] = []
    if not analysis.errors.cluster:
        groups = [] if spec.group else [_in_groups(analysis, grouping) for grouping in groupings(analysis)[:2]]
        found = sorted([*in_order(analysis), *groups], key=lambda each: not (each.plot and each.plot.columns))
    found += filter(None, [_overruled(analysis)])
    if raised := [finding for finding in found if finding.status.raised]:
        worst = min(raised, key=lambda finding: finding.status.rank)
        # Rows can be related in two ways, and taking one fix must not hide the other.
        fixes = {fix.label: fix for finding in (worst, *raised) for fix in finding.fixes}
        columns = dict.fromkeys(name for finding in (worst, *raised) for name in finding.columns)
        return replace(worst, fixes=tuple(fixes.values()), columns=tuple(columns))
    if column := analysis.errors.cluster or spec.group or spec.time:
        return Finding("independence", Status.OK, f"Rows related by {quoted(column)} are already allowed for.")
    if timed:
        return Finding("independence", Status.OK, "The order of the rows is already allowed for.")
    if not has_enough_rows(analysis):
        return Finding("independence", Status.NOT_APPLICABLE, TOO_FEW)
    return Finding("independence", Status.OK, "The misses show no runs in time, and no groups that miss alike.")


def in_order(analysis: Analysis) -> list[Finding]:
    """Returns the findings on runs in time, and then in the file, unless the model already allows for those."""
    spec = analysis.spec
    if spec.time or analysis.table.origin is not None:
        return []
    in_file = None if spec.group or spec.error_kind is StandardErrorKind.HAC else _in_file(analysis)
    return [*_in_time(analysis), *filter(None, [in_file])]


def _changes(analysis: Analysis) -> tuple[Fix, ...]:
    """Returns the fix that puts each number's change in its place. The trend itself then has no part to play."""
    spec, table = analysis.spec, analysis.table
    time = spec.time or getattr(serial.file_order_column(analysis), "name", None)
    numbers = [name for name in analysis.design.numbers if name != time and table[name].kind is Kind.NUMBER]
    if not time or not numbers or table[spec.target].kind is not Kind.NUMBER:
        return ()
    names = {name: f"change in {name}" for name in (spec.target, *numbers)}
    kept = [
        name for name in spec.feature_names if name != time and (name in names or name in analysis.design.categories)
    ]
    if any(name in table for name in names.values()) or len(spec.computed) + len(names) > limits.MAX_COMPUTED:
        return ()
    changes = spec.computing(*(Computed(new, Operation.CHANGE, (old, 1.0)) for old, new in names.items()))
    changes = changes.with_target(names[spec.target]).with_features(names.get(name, name) for name in kept)
    question = spec.question.for_features(kept, kept).renamed(names)
    why = (
        "A trend that two series only share is not in their changes, so what still goes together there is no accident."
    )
    return (Fix("Model their changes", changes.but(time=time, question=question), why),)


def _season(analysis: Analysis, column: str | None, period: float) -> Finding:
    spec, fixes = analysis.spec, []
    every = f"{short(period, 3)} steps of {quoted(column)}" if column else f"{short(period, 3)} rows"
    if column and analysis.table[column].kind is Kind.DATE:
        every = f"{short(period, 3)} days"
        for name, kind in SEASONS.items():
            if period == kind.cycle_days:
                added = spec.adding(column).with_feature(column, **{name: True})
                if added != spec:
                    fixes.append(Fix(f"Add the {name} of {quoted(column)}", added))
    message = (
        f"The misses rise and fall about every {every}: a steady season that the model does not follow. Until it "
        "does, its predictions are worse than they could be, and its intervals may be off."
    )
    plot, gist = Plot(View.ORDER, (column,) if column else ()), "the misses follow a season"
    return Finding("independence", Status.CAUTION, message, tuple(fixes), plot, gist=gist)


def _overruled(analysis: Analysis) -> Finding | None:
    """A time or group column is set, but the standard errors were chosen by hand and ignore it."""
    spec = analysis.spec
    if not (column := spec.group or spec.time) or spec.error_kind.for_related_rows:
        return None
    message = f"The split allows for {quoted(column)}, but the standard errors chosen do not, and may be too small."
    plot = Plot(View.GROUPS if spec.group else View.ORDER, (column,))
    gist = f"the standard errors ignore {quoted(column)}"
    return Finding("independence", Status.CAUTION, message, tuple(errors_fix(analysis)), plot, gist=gist)


def _outside(analysis: Analysis, column: str) -> tuple[str, ...]:
    return () if column in analysis.spec.columns else (column,)


def _time_fix(analysis: Analysis, column: str) -> Fix:
    spec = analysis.spec.but(time=column, errors=None, cluster=None, independent=False)
    return Fix(f"Use {quoted(column)} as the time column", spec, _WHY.format("later rows"))


def _in_time(analysis: Analysis) -> list[Finding]:
    candidates, found = serial.time_columns(analysis), []
    for times in candidates:
        if run := serial.in_time(analysis, times, len(candidates)):
            each = f"the average miss of each {quoted(times.name)}" if run.averaged else "each miss"
            message = (
                f"In the order of {quoted(times.name)}, the model runs too high for a while and then too low ({each} "
                f"goes with the next, at a correlation of {decimals(run.correlation, 2)}). {_HARM}"
            )
            status, plot = judge(analysis, run.correlation, run.p, *IN_TIME), Plot(View.ORDER, (times.name,))
            fixes, columns = (_time_fix(analysis, times.name),), _outside(analysis, times.name)
            gist = f"rows close in {quoted(times.name)} are missed in the same direction"
            found.append(Finding("independence", status, message, fixes, plot, columns=columns, gist=gist))
    return found


def _in_file(analysis: Analysis) -> Finding | None:
    run, spec = serial.in_file_order(analysis), analysis.spec
    if not run or not (status := judge(analysis, run.correlation, run.p, *IN_FILE)).raised:
        return None
    message = (
        f"Rows next to each other in the file miss alike (a correlation of {decimals(run.correlation, 2)}), as when "
        f"they are close in time or place. {_HARM}"
    )
    if times := serial.file_order_column(analysis):
        fix, columns = _time_fix(analysis, times.name), _outside(analysis, times.name)
    else:
        unshuffled = spec.but(shuffle=False, errors=StandardErrorKind.HAC)
        fix, columns = Fix("Respect the order of the file", unshuffled, _WHY.format("whole stretches of the file")), ()
        if feature := serial.arranged_by(analysis):
            message += f" The file is sorted by {quoted(feature)}, so a bend or an interaction would look the same."
            status = Status.CAUTION
    gist = "rows next to each other miss alike"
    return Finding("independence", status, message, (fix,), Plot(View.ORDER), columns=columns, gist=gist)


def _in_groups(analysis: Analysis, grouping: Grouping) -> Finding:
    spec, column = analysis.spec, grouping.column
    message = f"Rows with the same {quoted(column)} miss alike"
    if not grouping.is_unit:
        status = judge(analysis, grouping.alike, grouping.p, _ALIKE_AS_A_FEATURE, np.inf)
        message += ", so that column knows something that the model does not."
        fix = Fix(f"Add {quoted(column)} as a feature", spec.adding(column).with_feature(column, category=True))
    else:
        ratios = widening(analysis, grouping)
        statuses = [judge(analysis, ratio, grouping.p, *WIDER) for ratio in ratios]
        status, ratio = min(zip(statuses, ratios, strict=True), key=lambda pair: pair[0].rank)
        message += (
            f", so these {len(grouping.codes):,} rows in {grouping.groups:,} groups say less than as many unrelated "
            f"rows would. Intervals should be up to {decimals(ratio, 2)} times as wide, and the score may flatter."
        )
        grouped = spec.by_new_units(column)
        why = (
            _WHY.format("groups that it has never seen") if not spec.time else "This widens the intervals as it should."
        )
        fix = Fix(f"Use {quoted(column)} as the group column", grouped, why)
    gist = f"rows with the same {quoted(column)} miss alike"
    return Finding("independence", status, message, (fix,), Plot(View.GROUPS, (column,)), columns=(column,), gist=gist)
