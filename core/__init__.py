"""Everything that Slopewise computes and says. Nothing here imports Streamlit.

Start with `analysis.py`, which turns a table and a Spec into an `Analysis`. docs/architecture.md maps the packages.
"""
