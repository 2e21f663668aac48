"""Choosing a model for the user: the first one that a table gets, and a better one on request.

Start with `first_model.py`, which asks `guess/` for the target. `improve.py` is behind the Improve button. It fits
its candidates with `trial.py`, and takes its pairs from `pairs.py`.
Nothing here looks at the test rows' targets. See docs/improve.md.
"""
