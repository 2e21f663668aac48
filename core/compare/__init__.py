"""Other models on the same folds, and whether any earns its complexity. See docs/compare.md.

`run.py` scores every model in `models.py` on the folds from `shared_folds.py`, and `verdict.py` picks one. `pin.py`,
`degrees.py` and `paths.py` are the page's other three comparisons.
"""
