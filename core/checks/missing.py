"""Were many rows lost to gaps, or was the target cut off at a cap?"""

from dataclasses import replace

import numpy as np
from scipy import special

from core.analysis import Analysis
from core.checks.finding import Finding, Fix, Plot, Status, View
from core.checks.verdict import judge
from core.rows.sampling import sample
from core.rows.select import required_columns
from core.words import count, percent, quoted, short

LOST = (0.10, 0.25)  # (caution, problem), as shares of the rows
PILED = (0.02, 0.08)
_TIMES_ITS_NEIGHBOURS = 3
_NEIGHBOURS = 10
_WHY = "This brings rows back, so that the model speaks for the whole table, whatever it does to the score."


def missing(analysis: Analysis) -> Finding:
    selection = analysis.selection
    share = selection.incomplete / (len(analysis.table) - selection.filtered - selection.awaiting)
    raised = [found for found in (_lost(analysis, share), _piled(analysis)) if found]
    statistics = {"share_lost": share}
    if raised:
        raised.sort(key=lambda found: found.status.rank)
        message, fixes = " ".join(f.message for f in raised), tuple(fix for f in raised for fix in f.fixes)
        return replace(raised[0], message=message, fixes=fixes, statistics=statistics)
    lost = f"Only {count(selection.incomplete, 'row')} had" if selection.incomplete else "No row had"
    message = f"{lost} to be dropped for a gap, and the target does not pile up at a cap."
    return Finding("missing", Status.OK, message, statistics=statistics)


def _lost(analysis: Analysis, share: float) -> Finding | None:
    if share < LOST[0]:
        return None
    spec, selection = analysis.spec, analysis.selection
    name, lacking = selection.gaps[0]
    where = "all" if lacking == selection.incomplete else f"{lacking:,} of them"
    message = (
        f"{count(selection.incomplete, 'row')} ({percent(share)}) could not be used, {where} for lack of "
        f"{quoted(name)}. If those rows differ from the others, the model does not speak for them."
    )
    fixes = []
    needed = set(required_columns(analysis.table, spec.but(fill=True)))
    fillable = [name for name, gaps in selection.gaps if name not in needed]
    if fillable and selection.incomplete > analysis.table.losses.incomplete:  # unshared rows cannot come back
        fixes.append(Fix("Fill the gaps with a typical value", spec.but(fill=True), _WHY))
        if len(spec.features) > 1:
            fixes.append(Fix(f"Drop {quoted(fillable[0])}", spec.without_feature(fillable[0]), _WHY))
    status, gist = Status.PROBLEM if share >= LOST[1] else Status.CAUTION, f"{percent(share)} of rows are lost to gaps"
    return Finding("missing", status, message, tuple(fixes), Plot(View.GAPS), gist=gist)


def _piled(analysis: Analysis) -> Finding | None:
    """The value at either end is far commoner than any near it. A rating or other short scale is spared."""
    target = analysis.design.target
    values = target.actual(analysis.table, analysis.split.rows)
    distinct, counts = np.unique(values[sample(len(values), 20_000)], return_counts=True)
    if len(distinct) <= _NEIGHBOURS or target.generalised:
        return None
    piles = []
    for step in (-1, 1):
        end, (pile, *near) = float(distinct[::step][0]), counts[::step][: _NEIGHBOURS + 1].tolist()
        if pile >= _TIMES_ITS_NEIGHBOURS * max(near):
            rows, p = int(np.count_nonzero(values == end)), float(special.bdtrc(pile - 1, pile + max(near), 0.5))
            if (status := judge(analysis, rows / len(values), p, *PILED)).raised:
                piles.append((rows, status, end, step))
    if not piles:
        return None
    rows, status, end, step = max(piles)
    side, limit, beyond = ("highest", "cap", "higher") if step < 0 else ("lowest", "floor", "lower")
    message = (
        f"{count(rows, 'row')} ({percent(rows / len(values))}) have {quoted(target.column)} at exactly {short(end)}, "
        f"its {side} value, which looks like a {limit}. A line cannot level off there; and if the real values were "
        f"{beyond}, the effects come out too small."
    )
    gist = f"{quoted(target.column)} piles up at a {limit}"
    return Finding("missing", status, message, plot=Plot(View.HISTOGRAM), gist=gist)
