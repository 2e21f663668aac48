"""The arithmetic of least squares: arrays in, frozen records out. It knows nothing of tables or settings.

`factor.py` reduces rows to a triangular factor, `solve.py` solves it, and `refine.py` recovers lost digits.
`sandwich.py`, `clusters.py` and `covariance.py` give standard errors and intervals.
"""
