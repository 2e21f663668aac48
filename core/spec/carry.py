"""What of one table's settings can go on to another table."""

from dataclasses import replace

from core.spec.link import Link
from core.spec.reading import READING_SETTINGS
from core.spec.setting import to_pairs
from core.spec.settings import COMPUTED, FIT, MODEL, QUESTION, ROWS, SPLIT, TERMS
from core.spec.spec import Spec
from core.words import listing


def model_alone(spec: Spec) -> Spec:
    """Returns the Spec without the choices that name rows or values, which belong to their own table."""
    features = tuple(replace(feature, reference=None) for feature in spec.features)
    return spec.but(features=features, filters=(), question=spec.question.for_groups(()), left_out=frozenset())


def carried_over(link: Link) -> str:
    """Returns a sentence that lists the settings which a table got from another."""
    spec, pairs = link.spec, to_pairs(READING_SETTINGS, link.reading)
    pairs = [pair for pair in pairs if pair[0] != "sheet"] + to_pairs(
        (*COMPUTED, *TERMS, *MODEL, *QUESTION, *ROWS, *SPLIT, *FIT), spec
    )
    others = f", with these settings: {'; '.join(f'{key} = {text}' for key, text in pairs)}" if pairs else ""
    features = f" from {listing(spec.feature_names, 12)}" * bool(spec.features)
    return f"Carried over: the model of {spec.target}{features}{others}."
