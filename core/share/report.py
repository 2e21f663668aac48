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
from core.data.remarks import Remark
from core.data.samples import sample
from core.predict.predictor import Predictor
from core.predict.sentences import extrapolation, one_prediction
from core.predict.solve import solved_sentence
from core.predict.what_if import complete_inputs, input_fields, one_row
from core.sections import sections_for
from core.sections.blocks import Medium, Picture, own_memo
from core.share.contents import least_contents
from core.share.settings import settings_in_words
from core.spec.link import Link, Origin
from core.spec.reading import Kind
from core.words import listing

MOST_CURVES = 24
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
    analysis, source = replace(analysis, table=replace(analysis.table, labelled=row_labels)), link.source
    known = sample(source.name) if source.origin is Origin.SAMPLE else None
    memo, numbers = own_memo(), count()
    wanted = (s for s in sections_for(analysis, Medium.REPORT) if not (s.cost and s.cost(analysis)))

    def svg(picture: Picture, narrow: bool) -> Markup:
        return _svg(picture.build(analysis, memo, *picture.args), _HALF if narrow else _WHOLE, next(numbers))

    template = files("core.share").joinpath("report.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.from_string(template).render(
        target=analysis.design.target.name,
        data_name=known.title
        if known
        else file_name or ("Shared data" if source.origin is Origin.SHARED else "A file"),
        credit=[known.description, known.credit] if known else [],
        remarks=[r.text for r in least_contents(analysis.table, analysis.spec).remarks(analysis.table, remarks)],
        settings=settings_in_words(analysis),
        what_if=_what_if(analysis, dict(link.inputs)) + _solved(analysis, link),
        sections=[(section.title, list(section.blocks(analysis, memo))) for section in wanted],
        svg=svg,
        most_curves=MOST_CURVES,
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


def _solved(analysis: Analysis, link: Link) -> list[str]:
    feature, wanted = link.solve or ("", "")
    if feature not in analysis.design.numbers or analysis.table[feature].kind is not Kind.NUMBER:
        return []
    return [solved_sentence(analysis, link.inputs, feature, float(wanted))]


def _svg(chart: Chart, width: int, number: int) -> Markup:
    """Vega escapes the text that it draws. With no address allowed, it can fetch nothing."""
    spec = chart.to_dict(validate=False) | {"config": _CHART_STYLE}
    if "mark" in spec or "layer" in spec:
        spec |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    drawn = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    # Each picture counts its ids from the start, and they now share one page.
    return Markup(re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|url\(#)', rf"\1c{number}-", tag[0]), drawn))
