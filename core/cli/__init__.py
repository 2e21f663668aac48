"""The command line, a thin second door to the same analysis. See docs/command-line.md.

Start with `main.py`, which builds its options from the table of settings. `commands.py` outlines each command.
"""
