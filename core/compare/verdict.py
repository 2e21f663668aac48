"""The one sentence: which model is the simplest that nothing clearly beats."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.compare.models import BASELINE, LABELS, TREES, label_for
from core.compare.paired_test import PairedTest
from core.compare.shared_folds import ModelScores, SharedFolds
from core.estimators import ESTIMATORS, OLS
from core.words import count, percent, sentence_case

_NOTABLE = 0.03
_USUAL_FOLDS = 5


@dataclass(frozen=True)
class Verdict:
    sentence: str
    choice: str | None = None  # the model preferred; none without folds
    missing: bool = False  # trees do, or may, find what the line does not


def saving(result: ModelScores, other: ModelScores) -> str:
    """The share of the other's RMSE that `result` removes."""
    share = 1 - result.scores.rmse / other.scores.rmse
    return "over 99%" if share > 0.99 else percent(share)


def without_folds(shared: SharedFolds) -> Verdict:
    more = "times" if shared.spec.time else "groups" if shared.spec.group else "rows"
    return Verdict(
        f"There are too few {more} to cross-validate {count(shared.terms, 'term')}, so nothing can be compared; "
        f"use fewer terms, a smaller test share or more {more}."
    )


def judge(shared: SharedFolds, results: Mapping[str, ModelScores]) -> Verdict:
    paired, current = PairedTest(shared), shared.spec.estimator.name
    scored = {name: results[name] for name in LABELS if name in results and results[name].folds}
    unbeaten = [name for name, result in scored.items() if not any(paired.beats(r, result) for r in scored.values())]
    if not any(paired.leads(result, scored[BASELINE]) for result in scored.values()):
        return Verdict("No model is shown to beat guessing the average here, yours included.", BASELINE)
    if current not in scored:
        return Verdict(f"Your model could not be scored; of the others, prefer {_named(unbeaten[0])}.", unbeaten[0])

    ours = scored[current]
    if winners := [name for name, result in scored.items() if paired.beats(result, ours)]:
        best = min(winners, key=lambda name: scored[name].scores.rmse)
        choice = next((name for name in winners if name in unbeaten), best)
        cut = f"{_named(choice, True)} cuts the error by {saving(scored[choice], ours)}"
        wild = (
            "" if paired.difference(scored[choice], ours).clear else " Your line's error swings widely between folds."
        )
        return Verdict(f"{cut}: {_lesson(choice, current)}.{wild}", choice, choice in TREES)

    if current != OLS.name and OLS.name in unbeaten and not shared.spec.searched:
        return Verdict(
            f"{label_for(shared.spec, OLS.name)} is simpler than {_named(current)}, and no model clearly beats it.",
            OLS.name,
        )
    rival = min((name for name in scored if name != current), key=lambda name: scored[name].scores.rmse)
    if ours.scores.rmse > paired.floor and scored[rival].scores.rmse < (1 - _NOTABLE) * ours.scores.rmse:
        lower = f"{_named(rival, True)} errs {saving(scored[rival], ours)} less than your line"
        missing = rival in TREES and paired.leads(scored[rival], ours)
        upshot = "the line may be missing something" if missing else "it is not shown to be better"
        more = " More folds would tell more." if shared.spec.folds < _USUAL_FOLDS else ""
        return Verdict(f"{lower}, but that is within the noise: {upshot}.{more}", current, missing)
    trees = ", not even boosted trees" if "boosting" in scored and not scored["boosting"].note else ""
    return Verdict(f"No other model predicts better than your line here{trees}.", current)


def _named(name: str, opening: bool = False) -> str:
    """As it reads in a sentence."""
    words = {BASELINE: "guessing the average", "tree": "a decision tree", "forest": "a random forest"}
    text = ESTIMATORS[name].phrase if name in ESTIMATORS else words.get(name, name)
    return sentence_case(text) if opening else text


def _lesson(choice: str, current: str) -> str:
    if choice in TREES:
        return "the line is missing something"
    if choice == BASELINE:
        return "your line follows noise"
    return ESTIMATORS[choice].advantage if current == OLS.name else f"it suits these rows better than {_named(current)}"
