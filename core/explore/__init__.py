"""Looking at a table without a model. The columns that are chosen decide the picture; see `pictures.py`."""
