"""Columns that the user computes from others.

Start with `table.py`, which adds them to a table. `base.py` says what an operation provides, and `arithmetic.py`,
`conditions.py` and `over_time.py` have the operations.
"""
