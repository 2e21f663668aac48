"""Splits each format of file into cells.

Start at `delimited.read_delimited` for text, `workbook.read_workbook` for spreadsheets, and `parquet`,
`statistics` and `json_records` for the formats whose columns already have types.
"""
