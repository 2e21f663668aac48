"""The top of the Compare page: the verdict, and every model on the same folds."""

from collections.abc import Callable

import streamlit as st

from core.analysis import Analysis
from core.charts.compare import error_plot
from core.compare import tables
from core.compare.models import TREES, identity, label_for, memory_of, names_for, result_of
from core.compare.run import Comparison
from core.compare.shared_folds import ModelScores, SharedFolds, shared_folds
from core.compare.tables import SCORE_TIPS
from core.compare.verdict import Verdict
from core.estimators import ESTIMATORS
from core.estimators.base import Estimator
from core.evaluate.folds import Tick
from core.spec.conflicts import admitted
from core.spec.spec import Spec
from ui import cache, draw, frame, state, text
from ui.progress import watched
from ui.views import improve

_QUESTION = "Does a more complex model earn its complexity? Comparing…"
_TIPS = SCORE_TIPS | {"95% interval": "interval"}


def all_models(analysis: Analysis) -> None:
    """The linear models appear together, and then each of the slower trees as it finishes."""
    shared = cache.result(shared_folds, analysis)
    if not shared.folds:
        text.lead(Comparison(shared, {}).verdict.sentence)
        return
    answer, waiting, picture, reading, table = st.empty(), st.container(), st.empty(), st.container(), st.empty()
    with reading:
        text.aside(
            "Further left is better. The dashed line is your model; a bar that crosses it is no clear difference.",
            tables.basis(shared),
            help=text.tip("cross-validation", "baseline"),
        )
    results: dict[str, ModelScores] = {}

    def draw_so_far() -> None:
        so_far = Comparison(shared, dict(results))
        with answer:
            text.lead(so_far.verdict.sentence if len(results) == len(so_far.names) else _QUESTION)
        key = cache.key_of(analysis, error_plot, *results)
        with picture:
            draw.show(cache.cached(key, lambda: draw.prepared(error_plot(so_far))))
        with table:
            draw.table(tables.model_rows(so_far), _TIPS)

    for name in dict.fromkeys([shared.spec.estimator.name, *names_for(shared.spec)]):
        with waiting:
            results[name] = _result(shared, name, draw_so_far if not results or name in TREES else None)
    draw_so_far()
    finished = Comparison(shared, results)
    with waiting:
        _next_step(analysis, finished.verdict)
    if notes := tables.model_notes(finished):
        text.say(*notes)
    _adopt(analysis, results)


def _result(shared: SharedFolds, name: str, before: Callable[[], None] | None) -> ModelScores:
    """`before` is called only if there is something to wait for."""

    def work(tick: Tick) -> ModelScores:
        if before:
            before()
        return result_of(shared, name, tick)

    return watched(identity(shared, name), f"Fitting: {label_for(shared.spec, name)}", work, memory_of(shared, name))


def _use(estimator: Estimator) -> None:
    state.change_spec(state.link().spec.with_estimator(estimator))


def _others(spec: Spec) -> list[Estimator]:
    """Returns the estimators that could take the place of the Spec's."""
    return [each for each in ESTIMATORS.values() if each != spec.estimator and admitted(spec.with_estimator(each))]


def _next_step(analysis: Analysis, verdict: Verdict) -> None:
    choice = verdict.choice
    if verdict.missing:
        with st.container(horizontal=True, vertical_alignment="center"):
            improve.offer(analysis)
            frame.page_link("Diagnostics", ":primary[Or look for it in Diagnostics →]")
    elif choice in ESTIMATORS and ESTIMATORS[choice] in _others(analysis.spec):
        st.button("Use this", "use-verdict", type="primary", on_click=_use, args=(ESTIMATORS[choice],))


def _adopt(analysis: Analysis, results: dict[str, ModelScores]) -> None:
    if not (others := _others(analysis.spec)):
        return
    others.sort(key=lambda e: results[e.name].scores.rmse if results[e.name].folds else float("inf"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Another linear estimator",
            others,
            format_func=analysis.spec.family.method,
            width=280,
            help=text.tip("estimator"),
        )
        st.button("Use this", "use", on_click=_use, args=(chosen,))
    text.aside("The tree, the forest and boosting are yardsticks only: they have no equation to read.")
