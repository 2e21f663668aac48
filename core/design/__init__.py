"""From a Spec's features to the columns of a regression.

Start with `learn.py`, which builds a `Design` (`design.py`) from the encoders in `terms/` and the `Target`.
`basis.py` converts the fitted coefficients to raw and standardized ones.
"""
