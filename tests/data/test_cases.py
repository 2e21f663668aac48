"""The made-up files in ../shared/cases, each through the command line with the result that it should give."""

import json

import pytest

from core.cli.main import run


def test_every_reading_case_gives_its_result(shared, capsys):
    def output(*arguments):
        assert run([*arguments]) == 0
        return capsys.readouterr()

    cases = json.loads((shared / "cases/cases.json").read_text("utf-8"))
    # The others are about the first model, the equation or standard errors.
    cases = [case for case in cases if case["command"][0] == "read" or {"coefficients", "says"} & set(case["right"])]
    assert len(cases) >= 25
    for case in cases:
        right, (command, *options) = case["right"], case["command"]
        arguments = [command, str(shared / "cases" / case["file"]), *options]
        shown, found = output(*arguments), json.loads(output(*arguments, "--json").out)
        said = " ".join(found["notes"]) if command == "read" else shown.out + shown.err
        columns = {column["name"]: column for column in found.get("columns", [])}
        terms = {term["term"]: term["estimate"] for term in found.get("coefficients", [])}
        got = {
            "rows": found["rows"],
            "names": list(columns),
            **{f"{key}s": {name: columns[name][key] for name in right.get(f"{key}s", ())} for key in ("kind", "count")},
            "sums": pytest.approx({name: columns[name]["sum"] for name in right.get("sums", ())}),
            "coefficients": pytest.approx({name: terms[name] for name in right.get("coefficients", ())}, rel=1e-3),
            "shows": [text for text in right.get("shows", ()) if text in shown.out],
            "says": [text for text in right.get("says", ()) if text in said],
            "never_shows": [text for text in right.get("never_shows", ()) if text not in shown.out],
            "never_says": [text for text in right.get("never_says", ()) if text not in said],
        }
        assert right == {key: got[key] for key in right}, case["file"]
