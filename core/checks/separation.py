"""Does some feature settle the answer outright, so that its coefficient would be infinite?"""

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Finding, Fix, Status
from core.words import listing, quoted

_WHY_DROP = "The score will get worse, and that is right if this value is known only once the answer is."


def separation(analysis: Analysis) -> Finding | None:
    if not analysis.model.firth:
        return None
    spec, causes = analysis.spec, _causes(analysis)
    subject = listing(causes.values(), 3) if causes else "Some features together"
    message = (
        f"{subject} {'leaves' if len(causes) == 1 else 'leave'} no doubt about {quoted(spec.target)} in some rows, "
        "so an ordinary fit would make a coefficient infinite. Firth's correction keeps it finite: trust its sign "
        "more than its size. If the value is known only once the answer is, drop it."
    )
    fixes = tuple(Fix(f"Drop {quoted(name)}", spec.without_feature(name), _WHY_DROP) for name in list(causes)[:2])
    gist = "a feature separates the answers perfectly"
    return Finding("separation", Status.CAUTION, message, fixes if spec.features[1:] else (), gist=gist)


def _causes(analysis: Analysis) -> dict[str, str]:
    """Returns the features that do it alone, each with the words for it."""
    design, table, rows = analysis.design, analysis.table, analysis.in_sample.rows
    actual, causes = design.target.actual(table, rows), {}
    chance = design.target.family.predicts_chance
    for name, number in design.numbers.items() if chance else ():
        values = number.positions(table, rows)
        yes, no = values[actual > 0], values[actual == 0]
        if len(yes) and len(no) and np.ptp(values) and (yes.min() >= no.max() or no.min() >= yes.max()):
            causes[name] = quoted(name)
    for name, category in design.categories.items():
        codes = category.positions(table, rows)
        sizes, totals = np.bincount(codes), np.bincount(codes, actual)
        settled = np.flatnonzero((sizes > 0) & ((totals == 0) | ((totals == sizes) & chance)))
        if len(settled):
            causes[name] = quoted(category.name(int(settled[sizes[settled].argmax()])))
    return causes
