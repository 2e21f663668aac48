"""What an analysis says, in words and in real units.

`performance.py` gives the headline, and `notes.py` the caveats. `effects.py` measures each feature's effect from the
averaged rows in `averages.py`, and `sentences.py` words it."""
