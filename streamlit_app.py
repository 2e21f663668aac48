"""The Model page: the user's question, and its answer."""

from core.analysis import Result
from ui import frame
from ui.questions import controls_of
from ui.views import question, sections


def show(result: Result) -> None:
    sections.show(result, controls_of(result.spec.question).below_sections)


frame.analysis_page("Model", show, above=question.show)
