"""The option `--best`."""

from argparse import Namespace
from typing import Any

from core.analysis import Analysis
from core.errors import SpecError
from core.predict.best import Best, best_settings
from core.predict.what_if import input_fields
from core.spec.link import Link
from core.spec.reading import Kind
from core.words import quoted


def find(analysis: Analysis, link: Link, options: Namespace) -> Best | None:
    if not link.goal.aim:
        if options.hold or options.bound:
            raise SpecError("--hold and --bound go with --best; add that.")
        return None
    fields, given = {field.column: field for field in input_fields(analysis)}, dict(link.inputs)
    for name in link.goal.held if options.hold else ():
        if name not in fields:
            raise SpecError(f"{quoted(name)} is no feature of the model, so it cannot be held.")
        fields[name].parse(given.get(name, fields[name].typical))
    for bound in link.goal.bounds if options.bound else ():
        if bound.column not in fields or fields[bound.column].kind is not Kind.NUMBER:
            raise SpecError(f"{quoted(bound.column)} is no number among the features, so it has no range.")
    return best_settings(analysis, link.goal, link.inputs)


def record(best: Best) -> dict[str, Any]:
    numbers, found = {field.column for field in best.space.inputs if field.kind is Kind.NUMBER}, best.prediction
    return {
        "settings": {name: float(text) if name in numbers else text for name, text in best.settings.items()},
        "estimate": float(found.estimate[0]),
        "low": float(found.low[0]),
        "high": float(found.high[0]),
        "average_low": float(found.average_low[0]),
        "average_high": float(found.average_high[0]),
        "try_next": {name: "higher" if higher else "lower" for name, higher in best.onward.items()},
        "leeway": dict(best.leeway),
    }
