"""What one row of a table is, and what each column is for. See docs/first-answer.md.

Start with `roles.py`, the record that is worked out once for a table. Evidence comes from the values first, and from
the names in `vocabulary.toml` second. `forms.py` and `trials.py` have what depends on the target.
"""
