"""What each column of a table is for: an amount, a label, the time, and so on.

`columns.py` judges one column at a time.
"""
