"""The report, to hand on: one page that stands alone, then an appendix.

Start with `document.py`, which says what is in it. `html.py`, `word.py` and `workbook.py` write it in each form.
"""
