"""The lessons on how a slope can mislead."""

import streamlit as st

from core.lessons import bad_point, before_after, galton, others_fixed
from core.lessons.data import line_of
from core.words import decimals, number
from ui import text
from ui.lessons import stage


def one_bad_point() -> None:
    knobs, picture, words = stage.sides()
    with knobs:
        x = st.slider("Its x", *bad_point.X_RANGE, 9.0, 0.5, "%g")
        y = st.slider("Its y", *bad_point.Y_RANGE, 35.0, 0.5, "%g")
    with words:
        found = bad_point.pull(x, y)
        text.say(*bad_point.sentences(found))
        slopes = {estimator: decimals(slope, 2) for estimator, (_, slope) in found.lines.items()}
        st.markdown("  \n".join(f"{name.label}: slope **{slope}**" for name, slope in slopes.items()))
        st.markdown(f"Its leverage: **{found.leverage:.2f}**, of a possible 1")
    with picture:
        stage.picture(bad_point.picture(found))


def holding_fixed() -> None:
    knobs, picture, words = stage.sides()
    with knobs:
        story = others_fixed.STORIES[st.radio("Data", list(others_fixed.STORIES), horizontal=True)]
        fixed = st.toggle(story.switch)
    with words:
        stage.figures({"Slope": number(story.slope(fixed).value)})
        text.say(*others_fixed.sentences(story, fixed))
        stage.to_dashboard(story.example(fixed))
    with picture:
        stage.picture(others_fixed.picture(story, fixed))


def before_and_after() -> None:
    knobs, picture, words = stage.sides()
    with knobs:
        compared = st.toggle("Show the states without the law")
    with words:
        text.say(*before_after.sentences(compared))
        stage.to_dashboard(before_after.story().example)
    with picture:
        stage.picture(before_after.picture(compared))


def to_the_mean() -> None:
    knobs, picture, words = stage.sides()
    with knobs:
        way = galton.DIRECTIONS[st.radio("Guess", list(galton.DIRECTIONS), horizontal=True)]
        height = st.slider("The height you know, inches", *galton.HEIGHTS, 75.0, 0.5, "%g")
    with words:
        guess, slope = way.predict(height), line_of(way.example.analysis)[1]
        stage.figures({f"The {way.guessed}, inches": decimals(guess, 1), "Slope": decimals(slope, 2)})
        text.say(*galton.sentences(way, height))
        stage.to_dashboard(way.example)
    with picture:
        stage.picture(galton.picture(way, height))
