"""Which features the predictions lean on most."""

from dataclasses import dataclass

from core.analysis import Analysis
from core.evaluate.cross_validation import cross_validate
from core.evaluate.inflation import inflation
from core.evaluate.trainer import Trainer
from core.words import listing, number

_MOST_ROWS = 20_000
_SHARED_VIF = 2.5


@dataclass(frozen=True)
class Ranking:
    rmse: float
    rises: tuple[tuple[str, float], ...]  # (feature, the rise in cross-validated RMSE without it), largest first
    sentence: str


def rank_features(analysis: Analysis) -> Ranking | None:
    """On the analysis's own folds. `None` with one feature, or too few rows for folds."""
    table, spec, usable, split = analysis.table, analysis.spec, analysis.split.rows, analysis.split.sample(_MOST_ROWS)
    trainer = Trainer(table, spec, split, usable)
    if len(spec.features) < 2 or not (whole := trainer.cross_validate()):
        return None
    rises = []
    for name in spec.feature_names:
        without = cross_validate(trainer.folds, Trainer(table, spec.without_feature(name), split, usable).on)
        rises.append((name, without.scores.rmse - whole.scores.rmse))
    rises.sort(key=lambda pair: -pair[1])

    (first, rise), rmse = rises[0], whole.scores.rmse
    if rise > 0.005 * rmse:
        sentence = (
            f"The model leans most on {first}: without it, the cross-validated miss grows from {number(rmse)} "
            f"to {number(rmse + rise)}."
        )
    else:
        sentence = "No single feature is needed: without any one of them, the model does about as well."
    overlapping = [found.feature for found in inflation(analysis.model) if found.partners and found.vif >= _SHARED_VIF]
    if overlapping:
        who = listing(overlapping if overlapping[1:] else [*overlapping, "the others"])
        sentence += f" Because {who} overlap, they share the credit, and each looks less needed than it is."
    if len(split.rows) < len(analysis.split.rows):
        sentence += f" Measured on a sample of {len(split.rows):,} rows."
    return Ranking(rmse, tuple(rises), sentence)
