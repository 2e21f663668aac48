"""The report as one HTML file that needs nothing else: no script, no font, no picture to fetch."""

import re
from importlib.resources import files
from itertools import count

import jinja2
from markupsafe import Markup

from core.sections.blocks import Picture
from core.share.report.document import Document
from core.share.report.pictures import NOT_DRAWN, images


def as_html(document: Document) -> bytes:
    drawn, numbers = images(document, "svg"), count()

    def svg(picture: Picture, narrow: bool) -> Markup:
        if (picture, narrow) not in drawn:
            return Markup('<p class="aside">{}</p>').format(NOT_DRAWN)
        # Each picture counts its ids from the start, and they now share one page.
        own = rf"\1c{next(numbers)}-"
        return Markup(
            re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|url\(#)', own, tag[0]), drawn[picture, narrow].decode())
        )

    template = files("core.share.report").joinpath("report.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["kind"] = lambda block: type(block).__name__
    return (
        environment.from_string(template)
        .render(document=document, brief=document.brief, svg=svg)
        .encode(errors="replace")
    )
