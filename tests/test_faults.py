"""Made-up files that once gave a wrong answer, each run on the command line. The right values are model-labelled."""

import json
from pathlib import Path

import pytest

from core.cli.main import run

FOLDER = Path(__file__).with_name("faults")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def value_at(found, path):
    """A list is indexed by position, or by its entries' name or term."""
    for step in path.split("."):
        if isinstance(found, dict):
            found = found[step]
        elif step.isdecimal():
            found = found[int(step)]
        else:
            (found,) = (each for each in found if step in (each.get("name"), each.get("term")))
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_answer_is_right(case, capsys):
    verb, *arguments = case["command"]
    assert run([verb, str(FOLDER / case["file"]), *arguments, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    for path, right in case["right"].items():
        if isinstance(right, list):
            assert right[0] <= value_at(found, path) <= right[1], case["why"]
        else:
            assert value_at(found, path) == (pytest.approx(right, rel=1e-3) if isinstance(right, float) else right)
