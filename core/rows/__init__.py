"""Which rows an analysis uses, and which part each of them plays.

Start with `select.py`, which applies filters and drops incomplete rows. `split.py` draws the test set and the folds,
and `sampling.py` gives seeded samples for work that need not see every row.
"""
