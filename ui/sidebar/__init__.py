"""The sidebar, which is the same on every analysis page.

From the top, it is `source.py`, `model.py`, `rows.py` and `method.py`. Each widget is bound to the link through
`ui/controls.py`.
"""
