"""Guessing which column a table's owner wants to predict, from what a person would go by.

Start with `ranking.py`. It adds up weighted clues, which come from `names.py`, `values.py`, `relations.py` and
`places.py`. After a change to a clue or to `vocabulary.toml`, refit `weights.json` with `benchmarks/fit_targets.py`.
"""
