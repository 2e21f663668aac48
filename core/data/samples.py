"""The sample tables, each with its credit and an opening model."""

from dataclasses import dataclass
from pathlib import Path

from core.data.read import Dataset, read
from core.data.table import Table
from core.errors import FileError, SpecError
from core.spec.link import parse
from core.spec.reading import Reading
from core.spec.spec import Spec
from core.words import listing, quoted

_FOLDER = Path(__file__).with_name("samples")


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    credit: str
    spec: Spec
    lesson_only: bool = False  # opened from its lesson, not from the picker


def _model(target: str, features: str) -> Spec:
    return Spec(target).with_features(features.split())


SAMPLES = {
    "cars": Sample(
        "Cars",
        "Fuel economy of 392 cars sold from 1970 to 1982, in miles per gallon.",
        "Auto MPG, Quinlan (1993), UCI repository, CC BY 4.0.",
        _model("mpg", "horsepower weight year"),
    ),
    "penguins": Sample(
        "Penguins",
        "Body measurements of 344 penguins of three species.",
        "Palmer Station LTER, Gorman et al. (2014), CC0.",
        _model("body_mass_g", "flipper_length_mm species sex"),
    ),
    "concrete": Sample(
        "Concrete",
        "The strength of 1,030 concrete specimens, with their ingredients and age in days.",
        "Yeh (1998), UCI repository, CC BY 4.0.",
        _model("compressive_strength", "cement blast_furnace_slag fly_ash water superplasticizer age"),
    ),
    "galton": Sample(
        "Galton's heights",
        "The heights of 898 grown children and their parents, in inches.",
        "Galton (1886), transcribed by Hanley (2004).",
        _model("height", "father mother sex"),
    ),
    "houses": Sample(
        "Ten houses",
        "Ten house prices in thousands: few enough to check by hand.",
        "A made-up teaching table.",
        _model("price", "sqft bedrooms age").but(test_size=0.0, leave_one_out=True),
    ),
    "diabetes": Sample(
        "Diabetes",
        "How far the disease of 442 patients advanced in a year, with ten measurements at the start.",
        "Efron, Hastie, Johnstone and Tibshirani (2004), through scikit-learn.",
        _model("progression", "age sex bmi bp s1 s2 s3 s4 s5 s6"),
    ),
    "california": Sample(
        "California housing (downloads once)",
        "Median house values of 20,640 census districts in 1990, in units of $100,000.",
        "Pace and Barry (1997), through scikit-learn.",
        _model("MedHouseVal", "MedInc HouseAge AveRooms AveBedrms Population AveOccup Latitude Longitude"),
    ),
    "castle": Sample(
        "Castle laws",
        "Homicides for each 100,000 people in the 50 US states, from 2000 to 2010. From 2006, 21 of them widened the "
        "right to use force in self-defence.",
        "Cheng and Hoekstra (2013), from the FBI's Uniform Crime Reports; through R's causaldata, MIT.",
        parse("?target=homicide_rate&change=castle_law&time=year&group=state&log=homicide_rate")[0].spec,
    ),
    "equipment": Sample(
        "Monthly turnover",
        "An index of the turnover of the euro area's makers of electrical equipment, from 1995 to 2016.",
        "Eurostat, through statsmodels; public domain.",
        parse("?target=turnover_index&time=month&ahead=12")[0].spec,
    ),
    "anscombe": Sample(
        "Anscombe's quartet",
        "Four small sets with the same statistics and different shapes.",
        "Anscombe (1973).",
        _model("y", "x"),
        lesson_only=True,
    ),
    "datasaurus": Sample(
        "The Datasaurus dozen",
        "Thirteen pictures with the same statistics.",
        "Cairo (2016); Matejka and Fitzmaurice (2017), MIT.",
        _model("y", "x"),
        lesson_only=True,
    ),
}


def sample(name: str) -> Sample:
    if name not in SAMPLES:
        raise SpecError(f"There is no sample {quoted(name)}; choose {listing(SAMPLES, len(SAMPLES), 'or')}.")
    return SAMPLES[name]


def opening_model(name: str, table: Table, spec: Spec) -> Spec:
    """Returns the Spec with the sample's own target and features, where it has none and the table has those."""
    usual = sample(name).spec
    if spec.target or not all(column in table for column in usual.file_columns):
        return spec
    if spec == Spec():
        return usual
    spec = spec.with_target(usual.target)
    return spec if spec.features else spec.with_features(usual.feature_names)


def open_sample(name: str, reading: Reading | None = None) -> Dataset:
    """Samples go through the same reader as uploads."""
    target = sample(name).spec.target
    if name == "equipment":
        from statsmodels.datasets import elec_equip

        return read(elec_equip.load().data.to_csv(index_label="month", header=[target]).encode(), reading)
    if name not in ("diabetes", "california"):
        return read((_FOLDER / f"{name}.csv").read_bytes(), reading)

    from sklearn import datasets

    if name == "diabetes":
        frame = datasets.load_diabetes(as_frame=True, scaled=False).frame
    else:
        try:
            frame = datasets.fetch_california_housing(as_frame=True, n_retries=1).frame
        except OSError as error:
            raise FileError(
                "California housing could not be downloaded; check the connection, or pick another sample."
            ) from error
    return read(frame.rename(columns={"target": target}).to_csv(index=False).encode(), reading)
