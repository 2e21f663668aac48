"""Choosing a model for the user: the first one that a table gets, and a better one on request.

Start with `first_model.py`, which asks `guess/` for the target. `improve.py` is the
search behind the Improve button. It takes its candidates from `moves.py`, and scores them quickly with `screen.py`.
Nothing here looks at the test rows' targets. See docs/improve.md.
"""
