"""The parts of an answer, which the Model page, the reports and the command line all render.

A section is a function that yields the blocks of `blocks.py`: sentences, pictures and tables. Those that any regression
has are here. Each question in `core.questions` has more of its own, and lists them all in order.
"""
