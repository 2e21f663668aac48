"""What Improve found, in words."""

from core.analysis import Analysis
from core.search.improve import Improvement
from core.spec.conflicts import conflict
from core.words import count, listing, number, percent


def line_kept(found: Improvement) -> str:
    if reason := conflict(found.spec, "searched"):
        return reason
    tried = f"saves only {percent(found.gain, 1)}, which could be luck" if found.gain > 0.0005 else "does no better"
    return f"The model stays as it is: in cross-validation, the best one with curves and pairs {tried}."


def choices(analysis: Analysis) -> str:
    """Returns what Improve chose, as the Spec shows it."""
    spec, numbers = analysis.spec, analysis.design.numbers
    curved = [name for name, number in numbers.items() if number.is_smooth and name not in spec.question.features]
    made = [f"fits {analysis.design.target.label}"] if spec.log_target or spec.root_target else []
    made += [f"lets {listing(curved, 4)} curve"] if curved else []
    made += [f"lets {count(len(spec.interactions), 'pair')} of features act together"] if spec.interactions else []
    return f"The improved model {listing([*made, 'holds back whatever the rows do not support'], 4)}."


def verdict(before: Analysis, after: Analysis) -> str:
    """Returns what the test rows make of an improved model, beside a plain line."""
    if not (before.test and after.test):
        return "There are no test rows to judge it, and its cross-validated score is a little hopeful."
    old, new = before.test.scores.rmse, after.test.scores.rmse
    judged = "So the gain is not confirmed, and the line is as good a choice."
    if new < old:
        judged = f"That is {percent(1 - new / old)} less."
    return (
        f"On the {count(len(after.test.rows), 'test row')}, which Improve never saw, its "
        f"{after.design.target.family.error_name} is {number(new)}, against {number(old)} for the plain line. {judged}"
    )
