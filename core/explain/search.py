"""A search in words: what each step gained, and what the test rows make of the result."""

from core.analysis import Analysis
from core.search.improve import Improvement, Search
from core.words import count, listing, number, percent, sentence_case

_UNCONFIRMED = "So the gain is not confirmed, and the simpler model from before the search is as good a choice."


def step_phrase(step: Improvement) -> str:
    return f"{sentence_case('; '.join(step.labels))}: {percent(step.gain, int(step.gain < 0.095))} off the error"


def smallest_phrase(search: Search, step: Improvement) -> str:
    terms = f" in place of {search.steps[-1].terms:,}" if search.steps else ""
    return (
        f"The smallest model that is about as good, with {count(step.terms, 'term')}{terms}: {listing(step.labels, 4)}"
    )


def outcome(search: Search, start: Analysis, chosen: Analysis) -> str:
    """Returns the test rows' verdict on one of the search's models, beside the one that it started from."""
    if chosen.spec == start.spec:
        if search.steps:
            return "This is the model that the search started from."
        found = "found nothing that" if search.finished else "was stopped before it found anything that"
        return f"The search {found} clearly predicts better, so the model stays as it is."
    if not (start.test and chosen.test):
        return "There are no test rows to judge the result, and the search's own gains are too hopeful."
    before, after = start.test.scores.rmse, chosen.test.scores.rmse
    verdict = f"That is {percent(1 - after / before)} less." if after < before else _UNCONFIRMED
    return (
        f"On the {count(len(chosen.test.rows), 'test row')}, which the search never saw, this model's "
        f"{chosen.design.target.family.error_name} is {number(after)}, against {number(before)} before. {verdict}"
    )
