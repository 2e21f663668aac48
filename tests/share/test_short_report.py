"""A report without its appendix."""

import re

import numpy as np
import pandas as pd
import pytest

from core.data.samples import open_sample
from core.resolve import Wishes, resolve
from core.share.report.document import document
from core.share.report.html import as_html
from core.spec.link import Link, parse
from tests.making import spec_of, table_of


def report(table, spec, **more):
    return document(spec.question.answerer.answer(table, spec), Link(spec=spec, **more))


def words_and_pictures(found):
    body = as_html(found).decode().partition("<body>")[2]
    return len(re.sub(r"<[^>]+>", " ", body).split()), body.count("<svg")


@pytest.mark.parametrize(
    ("sample", "asked"),
    [
        ("penguins", "target=body_mass_g&effect=sex"),
        ("penguins", "target=sex"),
        ("concrete", "target=compressive_strength"),
        ("equipment", "target=turnover_index&ahead=24"),
        ("castle", "target=homicide_rate&change=castle_law"),
    ],
)
def test_it_has_at_most_five_pictures_and_900_words(sample, asked):
    table = open_sample(sample).table
    spec = resolve(table, Wishes(stated=tuple(tuple(each.split("=")) for each in asked.split("&")))).spec
    words, pictures = words_and_pictures(report(table, spec))
    assert words <= 900 and 1 < pictures <= 5


def test_the_appendix_is_asked_for_in_the_link(penguins):
    spec, asked = spec_of("body_mass_g", "flipper_length_mm species"), parse("?appendix=yes")[0].appendix
    assert "The checks" in dict(report(penguins, spec, appendix=asked).parts)
    assert "The checks" not in dict(report(penguins, spec).parts)


def test_page_one_says_that_a_sign_reverses(penguins):
    for more, words in (("", "Taken alone"), ("effect=bill_length_mm", "the sign reverses")):
        brief = report(penguins, spec_of("bill_depth_mm", "bill_length_mm species", more)).brief
        assert words in " ".join(sentence for _, sentence in brief.matters)
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=300), "kind": random.choice([*"aab"], 300)})
    frame["y"] = frame.x * np.where(frame.kind == "a", 3, -1) + random.normal(size=300)
    brief = report(table_of(frame), spec_of("y", "x kind", "effect=x&interact=x:kind")).brief
    assert ("By kind", "The sign reverses where kind is b.") in brief.matters
