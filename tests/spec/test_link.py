from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import LimitError
from core.estimators import ESTIMATORS
from core.spec.link import Link, Origin, Source, from_pairs, parse
from core.spec.reading import Kind, Reading
from core.spec.spec import Feature, LevelFilter, RangeFilter, Spec, StandardErrorKind

TEXT = st.text(st.sampled_from("ab :\\&=#?%+,\n'\"é語"), min_size=1, max_size=6)

EVERYTHING = (
    "?v=1&sample=cars&sheet=Data&header=3&separator=%3B&decimal=,&encoding=cp1252&day-first=yes&keep-total=yes"
    "&missing=hp:-99&kind=zip:category&target=mpg&feature=hp&feature=cyl&feature=sold&log=mpg&degree=hp:2&log=hp"
    "&category=cyl&reference=cyl:4&month=sold&weekday=sold&interact=hp:cyl&keep=origin:USA:Japan&range=hp:50.5:"
    "&range=sold::2024-02-29&leave-out=3,7-9&intercept=no&weights=w&fill=yes&test=0.3&seed=0&folds=10&shuffle=no"
    "&time=sold&group=maker&together=yes&se=cluster&cluster=plant&confidence=0.9&train-only=yes&estimator=ridge"
    "&penalty=0.01&pin.target=mpg&pin.feature=hp&at=hp:120&lesson=curve"
)


def test_a_version_one_link_keeps_its_meaning():
    """Released links must open in every later release: add to this one, never change it."""
    spec = Spec(
        "mpg",
        (
            Feature("hp", 2, True),
            Feature("cyl", category=True, reference="4"),
            Feature("sold", month=True, weekday=True),
        ),
        log_target=True,
        interactions=(("hp", "cyl"),),
        intercept=False,
        weights="w",
        filters=(
            LevelFilter("origin", ("USA", "Japan")),
            RangeFilter("hp", 50.5),
            RangeFilter("sold", None, date(2024, 2, 29)),
        ),
        left_out=frozenset({2, 6, 7, 8}),
        fill=True,
        test_size=0.3,
        seed=0,
        folds=10,
        shuffle=False,
        time="sold",
        group="maker",
        together=True,
        errors=StandardErrorKind.CLUSTER,
        cluster="plant",
        confidence=0.9,
        from_training=True,
        estimator=ESTIMATORS["ridge"],
        penalty=0.01,
    )
    reading = Reading("Data", 3, ";", ",", "cp1252", True, True, (("hp", "-99"),), (("zip", Kind.CATEGORY),))
    link = Link(Source(), reading, spec, Spec("mpg", (Feature("hp"),)), (("hp", "120"),), lesson="curve")
    assert parse("https://example.org/predict" + EVERYTHING + "&utm_source=mail#top") == (link, [])
    assert sorted(link.query().split("&")) == sorted(EVERYTHING.split("&"))


def test_what_a_link_leaves_unsaid_keeps_its_meaning():
    spec = parse("?v=1")[0].spec
    assert (spec.test_size, spec.seed, spec.folds, spec.error_kind, spec.confidence) == (0.2, 42, 5, "hc3", 0.95)


@given(
    st.lists(TEXT, min_size=4, max_size=4, unique=True),
    TEXT,
    st.floats(allow_nan=False, allow_infinity=False),
    st.frozensets(st.integers(0, 30)),
)
def test_any_name_survives_the_trip(names, level, bound, rows):
    target, a, b, c = names
    spec = Spec(
        target,
        (Feature(a, 3, True), Feature(b, reference=level)),
        interactions=((a, b),),
        filters=(LevelFilter(c, (level, a)), RangeFilter(a, bound)),
        left_out=rows,
        group=c,
    )
    link = Link(Source(Origin.UPLOAD, "0a1b"), Reading(missing=((a, level),)), spec, spec, ((a, level),))
    assert parse(link.query()) == (link, [])


@pytest.mark.parametrize(
    "damage",
    [
        "seed=x",
        "test=2",
        "test=nan",
        "degree=a:99",
        "degree=zz:2",
        "se=magic",
        "foo=1",
        "v=2",
        "leave-out=1-99999999",
        "shared=../../etc",
        "sample=http://x/y",
        "encoding=zz",
        "fea",
    ],
)
def test_a_damaged_setting_is_named_and_the_rest_is_kept(damage):
    link, problems = parse(f"?v=1&sample=houses&target=y&feature=a&{damage}&folds=3")
    assert link == Link(Source(name="houses"), spec=Spec("y", (Feature("a"),), folds=3))
    assert len(problems) == 1
    assert damage in problems[0]


@settings(max_examples=300)
@given(st.data())
def test_any_mangling_gives_a_link_that_can_be_written_again(data):
    pairs = parse(EVERYTHING)[0].pairs()
    names, values = (st.sampled_from(column) for column in zip(*pairs, strict=True))
    odd = st.sampled_from(["", "-1", "1e999", "nan", "9" * 400, "\0", "hp:", ":::", "hp:2020-13-45:", "\\"])
    extra = data.draw(st.lists(st.tuples(names, values | odd | TEXT), max_size=4))
    link, _ = from_pairs(data.draw(st.permutations(pairs + extra))[: data.draw(st.integers(0, 60))])
    assert parse(link.query()) == (link, [])


def test_a_link_has_a_limit_both_ways():
    assert "8,000" in parse("?target=" + "a" * 8_000)[1][0]
    with pytest.raises(LimitError):
        Link(spec=Spec("a" * 8_000)).query()


def test_rows_left_out_by_number_lapse_with_another_file():
    link = Link(Source.upload("a" * 64), spec=Spec("y", left_out=frozenset({3})))
    assert link.with_file("a" * 64) == (link, [])
    moved, notes = link.with_file("b" * 64)
    assert not moved.spec.left_out
    assert "another file" in notes[0]
