"""Least squares on a table that is larger than memory, with Dask. docs/large-tables.md has the method.

Start with `table.py`, which finds a table's parts and draws a sample, and `fitting.py`, which fits a Spec to all rows.
Every pass gives each part to a worker (`cluster.py`), and adds up the small results, as `core.evaluate.blocks` says.
Only `cluster.py` imports Dask.
"""
