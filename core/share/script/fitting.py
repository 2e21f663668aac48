"""The script's lines that find the coefficients `b`: the estimator's, with any absorbing or reweighting around them."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from core.analysis import Analysis
from core.estimators.base import ScriptContext
from core.share.script.literals import cell, names

_GROUP_EFFECTS = '''def group_effects(columns, seen):
    """What the absorbed groups explain of each column, learnt from the rows `seen` by backfitting."""
    columns, share = pd.DataFrame(columns), pd.Series({weights}, data.index) * seen
    left = columns - np.average(columns, axis=0, weights=share)
    start = left.copy()
    for _ in range(10_000):
        before = left
        for name in {groups}:
            totals = left.mul(share, axis=0).groupby(data[name]).transform("sum")
            left = left - totals.div(share.groupby(data[name]).transform("sum"), axis=0).fillna(0)
        if ((left - before).abs().max() <= 1e-14 * start.abs().max()).all():
            break
    return start - left

'''


def definitions(analysis: Analysis) -> Iterator[str]:
    """Yields what must come before the function `fit`."""
    spec = analysis.spec
    if spec.exposure:
        yield f"offset = np.log({cell(spec.exposure)})\n\n"
    if spec.absorb:
        yield _GROUP_EFFECTS.format(weights="w" if spec.weights else "1.0", groups=names(spec.absorb))


def linear_predictor(analysis: Analysis) -> str:
    spec = analysis.spec
    return (
        "X @ b" + " + offset" * bool(spec.exposure) + " + group_effects(y - X @ b, seen).iloc[:, 0]" * bool(spec.absorb)
    )


def solving(analysis: Analysis, context: ScriptContext, firth: bool) -> Iterator[str]:
    """With `firth`, the function `fit` has an argument of that name."""
    spec, family = analysis.spec, analysis.design.target.generalised
    if spec.absorb:
        yield from _as_function("A, y", spec.estimator.script_lines(context))
        yield "b = solve(A - group_effects(X[A.columns], seen).loc[seen], y - group_effects(y, seen).iloc[:, 0])"
    elif not family:
        yield from spec.estimator.script_lines(context)
    elif spec.estimator.least_squares and not firth:
        arguments = f"sm.families.{family.script_family}()" + ", offset[seen]" * bool(spec.exposure)
        yield f"b = sm.GLM(y[seen], A, {arguments}{context.weights('var_weights')}).fit(tol=1e-13).params"
    else:
        offset, prior = (
            " + offset[seen]" * bool(spec.exposure),
            "w[seen]" if spec.weights else "pd.Series(1.0, A.index)",
        )
        yield f"family, prior = sm.families.{family.script_family}(), {prior}"
        yield from ["total = prior.sum()"] * spec.estimator.penalised
        lines = spec.estimator.script_lines(replace(context, weighted=True, generalised=True))
        yield from _as_function("y, w, seen=slice(None)", lines)
        yield "# Iteratively reweighted least squares, in half steps so that it cannot overshoot."
        yield f"b = solve(family.link(family.starting_mu(y[seen])){offset.replace('+', '-')}, prior)"
        yield "for _ in range(5_000):"
        yield f"    mean = family.fitted(A @ b{offset})"
        yield "    variance, misses = family.variance(mean), y[seen] - mean"
        if firth:
            yield "    leverage = (np.linalg.qr(A.mul(np.sqrt(prior * variance), axis=0))[0] ** 2).sum(axis=1)"
            yield f"    misses += firth * leverage * ({family.script_firth()}) / prior  # Firth's correction"
        yield "    step = solve(A @ b + misses / variance, prior * variance) - b"
        yield "    b += step / 2 / max(1, step.abs().max() / (1 + b.abs().max()))"
        yield f"    if step.abs().max() < {context.rounding / 100:.0e}:"
        yield "        break"


def _as_function(parameters: str, lines: Iterator[str]) -> Iterator[str]:
    yield f"\ndef solve({parameters}):"
    yield indent("\n".join([*lines, "return b"]), "    ") + "\n"
