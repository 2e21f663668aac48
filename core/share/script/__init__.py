"""A Python script that reproduces one analysis. Users' text enters it only as literals, through `repr`.

Start with `write.py`, which puts together the lines from `data.py`, `rows.py` and `terms.py`.
"""
