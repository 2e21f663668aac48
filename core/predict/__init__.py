"""Predictions for new rows, with their intervals and warnings.

Start with `predictor.py`. `new_rows.py` reads a file as the model's own was read, `intervals.py` sizes the prediction
intervals, and `extrapolation.py` flags rows unlike those seen. `what_if.py` serves the form for one made-up row.
"""
