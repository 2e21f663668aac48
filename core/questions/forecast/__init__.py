"""The question "what comes next?".

Start with `forecast.py`. It has `rows.py` pick the rows, `series.py` turn them into periods, and `outlook.py` forecast
each series, by the model of `model.py`. `backtest.py` judges the result. docs/forecast.md has the method.
"""
