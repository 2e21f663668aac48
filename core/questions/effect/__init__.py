"""The question "what is the effect of X?", and whether its answer would survive. See docs/effect.md.

Start with `estimate.py`. `decomposition.py` says what each control explains, and `means.py` compares all the levels
of a category. `sensitivity.py`, `fragility.py` and `alternatives.py` each try to break the answer in one way.
"""
