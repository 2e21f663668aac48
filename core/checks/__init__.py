"""Diagnostics: each check takes an analysis and returns a `Finding` (`finding.py`), with fixes that are only new Specs.

`run.py` lists the checks, and `variance.py` is a typical one. `verdict.py` holds the shared rule that turns a fault's
size and p-value into a status, and `fixes.py` tries a fix by cross-validation. See docs/diagnostics.md.
"""
