"""The parts that pages are made of. A page's script calls a few of these in order.

Start with `sections.py`, which draws the Model page from the list in `core/sections/`.
"""
