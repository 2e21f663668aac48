"""The question "did the change work?". docs/change.md has its methods.

Start with `answer.py`. `panel.py` sorts the rows into groups and periods, and picks the method. With groups to
compare, `imputation.py` fits the unchanged rows and `errors.py` measures the uncertainty. `series.py` does without.
"""
