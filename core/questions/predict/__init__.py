"""The question "how well can this column be predicted?". The predictions themselves are made in `core.predict`."""
