"""Finds the table among a file's titles, notes and totals.

`header.find_header` finds the columns' names, `body.data_rows` the rows of data, and `totals` the rows that sum up
the others, with the arithmetic in `sums`. The first two judge a row by comparing it with the table's `Profile`.
"""
