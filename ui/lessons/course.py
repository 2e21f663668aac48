"""The lessons in order, by their addresses."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from core.data.samples import SAMPLES
from core.words import quoted
from ui import controls, state, text
from ui.lessons import fitting, pictures, reading


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    show: Callable[[], None]
    samples: tuple[str, ...] = ()  # those to credit


LESSONS = {
    "anscombe": Lesson("Anscombe", "Do the same statistics mean the same data?", pictures.anscombe, ("anscombe",)),
    "datasaurus": Lesson("Datasaurus", "What can hide behind a summary?", pictures.datasaurus, ("datasaurus",)),
    "by-hand": Lesson("By hand", "Can you draw the best line yourself?", fitting.fit_by_hand),
    "downhill": Lesson("Downhill", "Walk downhill to the best line, or get there in one step?", fitting.go_downhill),
    "average": Lesson("Beat the average", "What do R², RMSE and MAE measure?", fitting.beat_the_average),
    "curve": Lesson("Too much curve", "Does a closer fit predict better?", fitting.too_much_curve, ("cars",)),
    "bad-point": Lesson("One bad point", "How far can one point move the line?", reading.one_bad_point),
    "others-fixed": Lesson(
        "Others fixed",
        "Why does a slope change when another feature enters?",
        reading.holding_fixed,
        ("houses", "penguins"),
    ),
    "galton": Lesson("To the mean", "Do tall fathers have sons just as tall?", reading.to_the_mean, ("galton",)),
    "before-after": Lesson(
        "Before and after", "It fell after the change. Did the change work?", reading.before_and_after, ("castle",)
    ),
}


def pick() -> Lesson:
    """The link's lesson, below a row of them all."""
    first = next(iter(LESSONS))
    name = state.link().lesson or first
    if name not in LESSONS:
        st.warning(text.literal(f"There is no lesson {quoted(name)}; here is the first."))
        name = first
    controls.on_link(
        st.pills,
        "Lesson",
        "lesson",
        name,
        lambda link, new: link.but(lesson=new),
        options=list(LESSONS),
        format_func=lambda each: LESSONS[each].title,
        required=True,
        label_visibility="collapsed",
    )
    return LESSONS[name]


def credit(lesson: Lesson) -> None:
    text.aside(*(f"{SAMPLES[name].title}: {SAMPLES[name].credit}" for name in lesson.samples))
