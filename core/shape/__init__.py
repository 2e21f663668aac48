"""Shaping a table once it is read: joining, stacking, unpivoting, making a date, and summing up. See docs/shaping.md.

Start with `run.py`, which carries out a link's steps in order. Each kind of step has a file of its own.
"""
