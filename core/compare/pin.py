"""A pinned model beside the current one."""

from dataclasses import dataclass

from core.analysis import Analysis, analyse
from core.compare.paired_test import PairedTest
from core.compare.shared_folds import ModelScores, SharedFolds, linear_result, shared_folds
from core.compare.verdict import saving
from core.data.table import Table
from core.errors import SlopewiseError, SpecError
from core.evaluate.folds import Tick, unwatched
from core.fit.covariance import Estimate
from core.spec.spec import Spec
from core.words import count, listing, number, quoted

_SPLIT = ("test_size", "seed", "folds", "shuffle", "time", "group", "together")


@dataclass(frozen=True, eq=False)
class SideBySide:
    sentence: str
    notes: tuple[str, ...] = ()
    results: tuple[ModelScores, ModelScores] | None = None  # pinned, current; `None` if they cannot be scored together


def analyse_pin(table: Table, pin: Spec) -> Analysis:
    if lacking := [name for name in pin.file_columns if name not in table]:
        names = listing(map(quoted, lacking))
        raise SpecError(f"The pinned model uses {names}, which this table lacks; unpin it, or pin this model instead.")
    if not pin.target:
        raise SpecError("The link's pinned model has no target; unpin it, or pin this model instead.")
    try:
        return analyse(table, pin)
    except SlopewiseError as error:
        raise SpecError(f"The pinned model cannot be fitted to this table. {error}") from error


def side_by_side(current: Analysis, pinned: Analysis, tick: Tick = unwatched) -> SideBySide:
    """Both are refitted on the current model's folds, within the rows that both can use."""
    ours, theirs = current.spec, pinned.spec
    if current.design.target.name != pinned.design.target.name:
        return SideBySide(
            f"The pinned model predicts {pinned.design.target.name} and this one {current.design.target.name},"
            " so their errors cannot be compared."
        )
    shared = shared_folds(current, pinned)
    if not shared.folds:
        common = count(shared.available, "training row")
        return SideBySide(f"The two models have {common} in common, which is too few to score them side by side.")

    resplit = theirs.but(**{name: getattr(ours, name) for name in _SPLIT})
    before = linear_result(shared, resplit, lambda share: tick(share / 2), pinned.split.rows)
    after = linear_result(shared, ours, lambda share: tick((1 + share) / 2))
    rows = f"{'a sample of ' + format(shared.rows, ',') + ' of ' if shared.sampled else ''}the"
    notes = [f"Both are cross-validated on {rows} {count(shared.available, 'training row')} that both can use."]
    if resplit != theirs:
        notes.append("The pinned model had another split; here it has this model's.")
    if ours.weights != theirs.weights:
        notes.append("Each is fitted with its own weights, and both are scored with this model's.")
    if (ours.log_target, ours.root_target) != (theirs.log_target, theirs.root_target):
        notes.append(
            f"Both errors are in the units of {ours.target}, but one model's coefficients are for its log or root."
        )
    notes += [f"{which}: {r.note}" for which, r in (("Pinned", before), ("Current", after)) if r.note]
    return SideBySide(_sentence(shared, before, after), tuple(notes), (before, after))


def _sentence(shared: SharedFolds, pinned: ModelScores, current: ModelScores) -> str:
    paired = PairedTest(shared)
    difference = paired.difference(current, pinned)
    if not difference.value and not difference.error:
        return "On the rows that they share, the two models predict alike."
    if paired.beats(current, pinned):
        claim = f"This model errs {saving(current, pinned)} less than the pinned one"
    elif paired.beats(pinned, current):
        claim = f"The pinned model errs {saving(pinned, current)} less than this one"
    else:
        claim = "Neither model is clearly better"
    return f"{claim}. The change in the error since the pin is {_with_interval(difference)}."


def _with_interval(estimate: Estimate) -> str:
    return f"{number(estimate.value)} (95% interval {number(estimate.low)} to {number(estimate.high)})"
