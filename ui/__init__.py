"""The Streamlit side of the app. It computes nothing itself, and asks `core`.

Start with `frame.py`, which every page runs inside. `state.py` keeps the link in step with the address bar,
`workspace.py` opens the link's table, and `cache.py` shares results between visitors.
"""

import gc

# The first page imports the libraries, and looking through their objects would only slow it. `frame.py` undoes this.
gc.set_threshold(100_000)
