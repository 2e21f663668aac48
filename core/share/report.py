"""One HTML file that needs nothing else: no script, no font, no picture to fetch."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import count

import jinja2
import vl_convert
from markupsafe import Markup

from core.analysis import Analysis
from core.charts.base import Chart
from core.charts.diagnostics import evidence, how_to_read
from core.charts.effects import effect_chart
from core.charts.model import MOST_BARS, coefficient_plot, predicted_against_actual, ranking_bars
from core.checks.fixes import recommended
from core.checks.run import findings, summary
from core.data.remarks import Remark
from core.data.samples import sample
from core.explain import notes, performance, tables
from core.explain.curves import effect_curve
from core.explain.effects import Effects
from core.explain.equation import equation
from core.explain.ranking import rank_features
from core.explain.sentences import describe
from core.predict.predictor import Predictor
from core.predict.sentences import extrapolation, one_prediction
from core.predict.what_if import complete_inputs, input_fields, one_row
from core.share.contents import least_contents
from core.share.settings import settings_in_words
from core.spec.link import Link, Origin
from core.words import listing

MOST_CURVES = 24
_MOST_RANKED = 30
_HALF, _WHOLE = 370, 640
_CHART_STYLE = {
    "aria": False,  # or every mark would carry its tooltip, row label included
    "background": "transparent",
    "view": {"stroke": None},
    "axis": {"gridColor": "#e6e8eb", "domainColor": "#b9bec6", "tickColor": "#b9bec6", "titleFontWeight": "normal"},
}


def report(
    analysis: Analysis,
    link: Link,
    file_name: str | None = None,
    remarks: Sequence[Remark] = (),
    row_labels: bool = False,
) -> str:
    """`remarks` are the reader's notes and doubts. No link is shown: that of shared data is the key to it."""
    labels = None if row_labels else analysis.table.label_column
    analysis = replace(analysis, table=replace(analysis.table, labelled=row_labels))
    spec, effects, found = analysis.spec, Effects(analysis), findings(analysis)
    source = link.source
    known = sample(source.name) if source.origin is Origin.SAMPLE else None
    numbers = count()

    def svg(chart: Chart | None, width: int = _HALF) -> Markup | None:
        return None if chart is None else _svg(chart, width, next(numbers))

    ranking = rank_features(analysis) if analysis.cv and len(spec.features) <= _MOST_RANKED else None
    terms = sum(1 for c in analysis.coefficients if c.term.parts and c.repeats is None)
    template = files("core.share").joinpath("report.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.from_string(template).render(
        analysis=analysis,
        data_name=known.title
        if known
        else file_name or ("Shared data" if source.origin is Origin.SHARED else "A file"),
        credit=[known.description, known.credit] if known else [],
        remarks=[remark.text for remark in least_contents(analysis.table, spec).remarks(analysis.table, remarks)],
        settings=settings_in_words(analysis),
        performance=performance,
        notes=notes,
        tables=tables,
        equation=equation(analysis),
        fit_chart=svg(predicted_against_actual(analysis)),
        effects=[
            (
                describe(analysis, effects.of(name)),
                svg(effect_chart(effect_curve(effects, name))) if place < MOST_CURVES else None,
            )
            for place, name in enumerate(effects.largest_first)
        ],
        what_if=_what_if(analysis, dict(link.inputs)),
        most_curves=MOST_CURVES,
        ranking=ranking,
        ranking_chart=ranking and svg(ranking_bars(ranking), _WHOLE),
        coefficient_charts=[svg(coefficient_plot(analysis, scaled)) for scaled in (False, True) if terms],
        most_bars=MOST_BARS if terms > MOST_BARS else None,
        how_to_read=how_to_read,
        checks=summary(found),
        findings=[
            (
                finding,
                recommended(analysis, finding.fixes),
                None if labels in finding.columns else svg(evidence(analysis, finding), _WHOLE),
            )
            for finding in found
        ],
    )


def _what_if(analysis: Analysis, given: dict[str, str]) -> list[str]:
    """The prediction set on the Predict page, if any was."""
    if given.keys().isdisjoint(analysis.spec.feature_names):
        return []
    inputs = input_fields(analysis)
    values, problems = complete_inputs(inputs, given)
    found = Predictor(analysis).predict(one_row(inputs, values))
    asked = f"Take {listing((f'{name} = {value}' for name, value in values.items()), len(values))}."
    return [asked, *problems, *one_prediction(analysis, found), *extrapolation(analysis, found)]


def _svg(chart: Chart, width: int, number: int) -> Markup:
    """Vega escapes the text that it draws. With no address allowed, it can fetch nothing."""
    spec = chart.to_dict(validate=False) | {"config": _CHART_STYLE}
    if "mark" in spec or "layer" in spec:
        spec |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    drawn = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    # Each picture counts its ids from the start, and they now share one page.
    return Markup(re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|url\(#)', rf"\1c{number}-", tag[0]), drawn))
