"""Turns cells into numbers, dates and levels.

`kinds.parse_column` parses one column by itself. `resolve.resolve_columns` then decides what a column leaves
ambiguous, such as its decimal mark, from the rest of the file.
"""
