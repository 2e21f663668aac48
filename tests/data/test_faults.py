"""Made-up files that were once misread, each through the command line with the result that it should give."""

import json
from pathlib import Path

import pytest

from core.cli.main import run

FOLDER = Path(__file__).with_name("faults")
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


def at_path(value, path):
    """Follows keys into the output. A list is indexed by position, or by its entries' name or term."""
    for key in path.split("."):
        if isinstance(value, list):
            value = {str(place): each for place, each in enumerate(value)} | {
                each.get("name", each.get("term")): each for each in value
            }
        value = value[key]
    return value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_file_gives_its_result(case, capsys):
    verb, *options = case["command"]
    assert run([verb, str(FOLDER / case["file"]), *options, "--json"]) == 0
    output = json.loads(capsys.readouterr().out)
    for path, right in case["right"].items():
        if isinstance(right, list):
            assert right[0] <= at_path(output, path) <= right[1], path
        else:
            assert at_path(output, path) == (pytest.approx(right, rel=1e-3) if isinstance(right, float) else right), (
                path
            )
