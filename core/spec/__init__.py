"""The choices that make an analysis, and their form in a link and on the command line.

Start with `spec.py`. `settings.py` is the table of its settings, `reading.py` has those for reading a file, and
`link.py` joins both to the table's source.
"""
