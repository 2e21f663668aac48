"""The lessons on how a line is found and scored."""

import streamlit as st

from core import limits
from core.lessons import average, by_hand, curve, downhill
from core.lessons.data import equation
from ui import text
from ui.lessons import stage


def fit_by_hand() -> None:
    knobs, picture, words = stage.sides()
    with knobs:
        slope = st.slider("Slope", 0.0, 4.0, 1.0, 0.01)
        intercept = st.slider("Intercept", -5.0, 5.0, 3.0, 0.01)
    with words:
        best = by_hand.best_line()
        errors = {"Your MSE": by_hand.mse(intercept, slope), "Best possible": by_hand.mse(*best)}
        stage.figures({name: f"{error:.3f}" for name, error in errors.items()})
        text.say(*by_hand.sentences(intercept, slope))
        with st.container(horizontal=True, vertical_alignment="center"):
            if answer := st.toggle("Show the answer"):
                st.markdown(f"**{equation(*best)}**", width="content")
    with picture:
        stage.picture(by_hand.picture(intercept, slope, answer))


def go_downhill() -> None:
    knobs, picture, words = stage.sides()
    with knobs:
        rate = st.select_slider("Learning rate", downhill.RATES, 0.06)
        descent = downhill.descend(rate, st.toggle("Scale x first"))
    with words:
        for sentence in downhill.sentences(descent):
            text.say(sentence)
    with picture:
        stage.picture(downhill.picture(descent))


def beat_the_average() -> None:
    left, right = st.columns(2, gap="large")
    with left, st.container(gap="xsmall"):
        tilt = st.slider("Tilt of the predictions", -1.0, 1.0, 0.5, 0.1, "%.1f")
        stage.picture(average.r2_picture(tilt))
        text.say(*average.r2_sentences(tilt))
    with right, st.container(gap="xsmall"):
        size = st.slider("The one big miss", 1, average.LARGEST_MISS, 10)
        stage.picture(average.miss_picture(size))
        text.say(average.miss_sentence(size))


def too_much_curve() -> None:
    knobs, pictures, words = stage.sides()
    picture, errors = pictures.columns([3, 2], gap="medium")
    with knobs:
        degree = st.slider("Degree", 1, limits.MAX_DEGREE, 2)
        penalty = st.select_slider("Ridge penalty", curve.PENALTIES, format_func=lambda p: f"{p:g}" if p else "none")
    with words:
        text.say(*curve.sentences(degree, penalty))
        stage.to_dashboard(curve.example(degree, penalty))
    with picture:
        stage.picture(curve.picture(degree, penalty))
        text.aside("Large points are training cars; small ones are test cars.")
    with errors:
        stage.picture(curve.error_picture(degree, penalty))
