"""The effect question's answer as JSON."""

from typing import Any

from core.analysis import Analysis
from core.fit.covariance import Estimate
from core.questions.effect.alternatives import alternatives
from core.questions.effect.decomposition import explained
from core.questions.effect.estimate import Answer
from core.questions.effect.fragility import fragility
from core.questions.effect.means import adjusted_means
from core.questions.effect.sensitivity import sensitivity


def _with_interval(estimate: Estimate, name: str = "estimate") -> dict[str, float]:
    return {name: estimate.value, "low": estimate.low, "high": estimate.high}


def _numbered(analysis: Analysis, rows: tuple[int, ...] | None) -> list[int] | None:
    """A row that stands for many is listed once for each of its cases."""
    return (analysis.table.in_file(rows) + 1).tolist() if rows else None


def estimate_record(answer: Answer, said: Answer) -> dict[str, Any]:
    """`answer` has the average slope, and `said` the change over the step that the sentences speak of."""
    return {
        **_with_interval(answer.estimate),
        "std_error": answer.estimate.error,
        "p_value": answer.estimate.p,
        "levels": answer.estimand.levels,
        "over_step": {"step": said.estimand.step.size, **_with_interval(said.stepped(said.estimate))},
    }


def effect_record(analysis: Analysis) -> dict[str, Any]:
    answer = Answer(analysis, derivative=True)
    sensitive, fragile, means = answer.once(sensitivity), fragility(answer), adjusted_means(answer)
    record = estimate_record(answer, Answer(analysis)) | {
        "unadjusted": answer.unadjusted.value,
        "explained": explained(answer),
        "robustness_value": sensitive and sensitive.robustness_value,
        "if_hidden_as_strong": sensitive and sensitive.if_hidden_as_strong,
        "rows_to_flip": fragile and _numbered(analysis, fragile.to_flip),
        "rows_to_make_unclear": fragile and _numbered(analysis, fragile.to_unclear),
        "alternatives": [{"choice": each.label, **_with_interval(each.change)} for each in alternatives(answer)],
        "within": [
            {"feature": partner, "at": each.label, **_with_interval(each.change)}
            for partner, contrasts in answer.by_partner().items()
            for each in contrasts
        ],
    }
    if means:
        record["means"] = [{"level": each.label, **_with_interval(each.change)} for each in means.means]
        record["pairs"] = [
            {"a": pair.a, "b": pair.b, **_with_interval(pair.difference, "difference"), "p_value": pair.difference.p}
            for pair in means.pairs
        ]
    return record
