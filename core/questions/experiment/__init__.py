"""Which factors of a designed experiment matter? See docs/experiments.md."""
