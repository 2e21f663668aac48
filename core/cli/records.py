"""The parts of the JSON output that every question has."""

from collections.abc import Sequence
from typing import Any

from core.checks.finding import Finding, Fix
from core.cli.inputs import note
from core.errors import LimitError
from core.evaluate.coefficients import Coefficient
from core.spec.link import Link


def check_record(finding: Finding, fixes: Sequence[Fix]) -> dict[str, Any]:
    return {
        "name": finding.name,
        "status": finding.status,
        "message": finding.message,
        "at_stake": finding.threat and finding.threat.what,
        "changes_answer": bool(finding.threat and finding.threat.to_answer),
        "statistics": dict(finding.statistics),
        "fixes": [fix.label for fix in fixes],
    }


def coefficient_record(coefficient: Coefficient) -> dict[str, Any]:
    raw, standardized = coefficient.raw, coefficient.standardized
    return {
        "term": coefficient.term.name,
        "estimate": raw.value,
        "std_error": raw.error,
        "p_value": raw.p,
        "ci_low": raw.low,
        "ci_high": raw.high,
        "standardized": standardized.value,
        "standardized_ci_low": standardized.low,
        "standardized_ci_high": standardized.high,
        "beta": coefficient.beta,
    }


def query(link: Link) -> str | None:
    """Returns the link's text, unless it is too long for one."""
    try:
        return link.query()
    except LimitError as error:
        note(str(error))
        return None
