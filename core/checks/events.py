"""Does the rarer of two answers have enough rows: for the terms, and in the test set and every fold?"""

from core.analysis import Analysis
from core.checks.finding import Finding, Status
from core.checks.verdict import ridge_fix
from core.words import count, listing

CAUTION, PROBLEM = 10, 3  # rows of the rarer answer for each term, fewer than


def events(analysis: Analysis) -> Finding:
    target, table, split = analysis.design.target, analysis.table, analysis.split
    actual = target.actual(table, analysis.in_sample.rows)
    rarer, terms = int(min(actual.sum(), (1 - actual).sum())), max(1, analysis.in_sample.rank - analysis.spec.intercept)
    statistics, sentences = {"events_per_term": rarer / terms}, []
    too_few = rarer < CAUTION * terms and not analysis.spec.estimator.shrinks
    if too_few:
        sentences.append(
            f"The rarer answer has {count(rarer, 'row')} to determine {count(terms, 'term')}, so the "
            "coefficients would "
            f"change a good deal with other rows. {CAUTION} for each term is a safer number."
        )
    one_sided = sum(analysis.folds.map(lambda fold: len(set(target.actual(table, split.of([fold.held]))[:10_000])) < 2))
    places = ["the test set"] if analysis.test and analysis.test.actual.min() == analysis.test.actual.max() else []
    if one_sided:
        places.append(count(one_sided, "fold"))
    if places:
        sentences.append(
            f"{'It' if too_few else 'The rarer answer'} is absent from {listing(places)}, whose scores "
            "therefore say little."
        )
    if not sentences:
        return Finding(
            "events", Status.OK, f"The rarer answer has {count(rarer, 'row')}, which is enough.", statistics=statistics
        )
    status = Status.PROBLEM if too_few and rarer < PROBLEM * terms else Status.CAUTION
    message, fixes = " ".join(sentences), tuple(ridge_fix(analysis)) * too_few
    return Finding("events", status, message, fixes, statistics=statistics, gist="the rarer answer has few rows")
