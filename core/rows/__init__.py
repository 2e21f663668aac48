"""Which rows an analysis uses (`select.py`), and how they are split into a test set and folds (`split.py`)."""
