"""Reads a file's bytes into a typed `Table`. Start at `read.read`; docs/files.md gives the rules.

A file passes through three packages: `formats` splits it into cells, `layout` finds the header and the rows of data,
and `values` turns each column's cells into numbers, dates or levels. Each records what it did in a `remarks.Log`.
"""
