"""A plain Python script that fits one analysis again. Users' text enters it only as literals, through `repr`.

Start with `write.py`, which puts together the lines from `data.py`, `rows.py` and `terms.py`.
"""
