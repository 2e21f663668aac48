"""Everything that leaves the app: shared tables behind links, and the exports.

`contents.py` decides what a link may store, `packing.py` writes it, and `store.py` keeps it. `report/`, `sheets.py`
and `script/` are the downloads. See docs/sharing.md.
"""
