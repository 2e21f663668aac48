"""Training a model on some rows, and scoring it on others.

Start with `trainer.py`, which fits a Spec on any parts of a split. `cross_validation.py` and `holdout.py` score
models, and `inference.py` gives the residuals and standard errors of the one that is reported.
"""
