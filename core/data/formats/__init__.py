"""Splits each format of file into cells.

Start at `delimited.read_delimited` for text, `workbook.read_workbook` for spreadsheets, and `typed` for the formats
whose columns already have types.
"""
