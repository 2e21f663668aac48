"""The script's lines that work out the effect, and what was said of it, afresh."""

from collections.abc import Iterator

import numpy as np

from core.analysis import Analysis
from core.design.basis import to_raw
from core.effect.decomposition import explained
from core.effect.estimate import Answer
from core.effect.fragility import fragility
from core.effect.means import adjusted_means
from core.effect.sensitivity import sensitivity
from core.explain.shares import shares
from core.share.script.literals import items, names, real
from core.share.script.terms import Terms

_MOST_SHARED = 8  # features; the script fits every subset
_CHECK = '''def check(name, value, expected):
    print(f"{name:30} {value:.8g}")
    np.testing.assert_allclose(value, expected, rtol=1e-5, atol=1e-9 * (1 + y.std()), err_msg=name)


def line(columns, values):
    """Least squares on the reported rows."""
    return sm.WLS(values[used], columns[used], WEIGHTS).fit()

'''


def answering(analysis: Analysis, terms: Terms) -> Iterator[str]:
    """Yields nothing where the figures would need more than plain least squares on well-behaved columns."""
    spec = analysis.spec
    plain = spec.estimator.least_squares and not analysis.design.working and analysis.model.kept.all()
    if not (plain and spec.intercept and (spec.effect or 1 < len(spec.features) <= _MOST_SHARED)):
        return
    if np.linalg.cond(to_raw(analysis.design).matrix) > 1e7 or analysis.in_sample.exact:
        return
    trained = len(analysis.in_sample.rows) < len(analysis.split.rows)
    yield f"X, used = terms(x), {'~test' if trained else 'np.full(len(data), True)'}"
    within = "X - group_effects(X, used), y - group_effects(y, used).iloc[:, 0]" if spec.absorb else "X, y"
    yield f"within_X, within_y = {within}\n\n"
    weights = "w[used]" if spec.weights else "1.0"
    yield _CHECK.replace("WEIGHTS", weights)
    if spec.effect and np.isfinite((answer := Answer(analysis)).estimate.value):
        yield from _effect(answer, terms)
    if 1 < len(spec.features) <= _MOST_SHARED:
        yield from _shares(analysis, terms)


def _raw_weights(analysis: Analysis, terms: Terms, margin: np.ndarray) -> str:
    """Returns a margin as weights on the raw coefficients."""
    weights = np.linalg.solve(to_raw(analysis.design).matrix.T, margin[:-1])
    pairs = (
        f"{terms.names[term]!r}: {real(w)}"
        for term, w in zip(analysis.design.terms, weights, strict=True)
        if abs(w) > 1e-13 * abs(weights).max()
    )
    return f"pd.Series({items(pairs, '{}')}).reindex(X.columns, fill_value=0.0)"


def _effect(answer: Answer, terms: Terms) -> Iterator[str]:
    analysis, feature = answer.analysis, answer.estimand.feature
    yield "# The effect is this sum of the coefficients."
    yield f"contrast = {_raw_weights(analysis, terms, answer.margin)}"
    yield f"check('Effect', contrast @ coefficients, {real(answer.estimate.value)})"
    if (found := adjusted_means(answer)) and analysis.design.target.family.identity_link:
        category, place = analysis.design.categories[feature], answer.effects.place(feature)
        for mean in found.means:
            margin = answer.effects.margins.prediction({place: category.levels.index(mean.label)})
            yield f"weights = {_raw_weights(analysis, terms, margin)}"
            yield f"check({'Adjusted mean, ' + mean.label!r}, weights @ coefficients, {real(mean.change.value)})"
    if parts := explained(answer):
        own = [name for term, name in terms.names.items() if set(term.features) <= {feature}]
        yield f"own = {names(own)}"
        yield f"check('Unadjusted', contrast[own] @ line(X[own], y).params, {real(answer.unadjusted.value)})"
        yield "# Gelbach's decomposition: the unadjusted figure of what each control adds to the prediction."
        for name in (name for name in answer.controls if not analysis.spec.interactions):
            yield f"adds = {names(n for term, n in terms.names.items() if name in term.features)}"
            yield (
                f"check({'Explained by ' + name!r}, contrast[own] @ line(X[own], X[adds] @ "
                f"coefficients[adds]).params, {real(parts[name])})"
            )
    if sensitive := sensitivity(answer):
        yield "whole = line(within_X, within_y)"
        yield "f2 = whole.t_test(contrast).tvalue.item() ** 2 / whole.df_resid"
        yield f"check('Robustness value', (np.sqrt(f2**2 + 4 * f2) - f2) / 2, {real(sensitive.robustness_value)})"
    # Without some rows, the average that an interaction or a curve is taken at would move.
    relearns = analysis.spec.interactions or analysis.spec.straightened() != analysis.spec or analysis.spec.fill
    if (fragile := fragility(answer)) and fragile.to_flip and not relearns:
        yield f"to_flip = {items(map(str, fragile.to_flip), filled=True)}  # counted from 0"
        yield "left_in = used & ~data.index.isin(to_flip)"
        within = (
            ("(X - group_effects(X, left_in))", "(y - group_effects(y, left_in).iloc[:, 0])")
            if analysis.spec.absorb
            else "Xy"
        )
        yield (
            f"without = sm.WLS({within[1]}[left_in], {within[0]}[left_in], "
            f"{'w[left_in]' if analysis.spec.weights else 1}).fit()"
        )
        yield f"check('Effect without those rows', contrast @ without.params, {real(fragile.path[-1][1].value)})"


def _shares(analysis: Analysis, terms: Terms) -> Iterator[str]:
    yield "\n# Each feature's share of R2: what it adds, averaged over the sets of features that could come before it."
    yield f"owners = {items((f'{name!r}: {list(term.features)!r}' for term, name in terms.names.items()), '{}')}"
    yield f"shares = {items((f'{name!r}: {real(share)}' for name, share in shares(analysis).by_feature.items()), '{}')}"
    yield "subsets = [frozenset(s) for size in range(len(shares) + 1) for s in combinations(shares, size)]"
    yield "left = {s: line(within_X[[t for t in owners if s >= set(owners[t])]], within_y).ssr for s in subsets}"
    yield "for name, share in shares.items():"
    yield (
        "    adds = sum((left[s] - left[s | {name}]) / comb(len(shares) - 1, len(s)) for s in subsets if name not in s)"
    )
    yield "    check(f'Share of {name}', adds / len(shares) / left[frozenset()], share)"
