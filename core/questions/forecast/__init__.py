"""The question "what comes next?".

Start with `forecast.py`. It has `series.py` turn rows into periods, `inputs.py` give the features their future values,
and `ensemble.py` fit the model of `state_space.py`. `backtest.py` judges the result. docs/forecast.md has the method.
"""
