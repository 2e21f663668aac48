"""Altair charts, as functions that take an analysis or its results and return a chart.

Start with `base.py`, which has the shared axes and colours and keeps users' text out of field names. The other files
are named after the page or the kind of picture that they serve.
"""
