"""What `--improve` does and prints."""

from typing import Any

from core.analysis import Analysis, analyse
from core.cli.inputs import note
from core.explain.search import outcome, step_phrase
from core.search.improve import improve


def improved(start: Analysis) -> tuple[Analysis, dict[str, Any]]:
    """Returns the analysis of the best model found, and the search as JSON. The steps go to the notes."""
    *_, search = improve(start)
    best = analyse(start.table, search.best) if search.steps else start
    note(
        *(f"{place}. {step_phrase(step)}." for place, step in enumerate(search.steps, 1)), outcome(search, start, best)
    )
    steps = [{"changes": s.labels, "terms": s.terms, "cv_error": s.error, "gain": s.gain} for s in search.steps]
    return best, {"steps": steps, "rows": search.rows, "test_before": start.test and start.test.scores.by_name}
