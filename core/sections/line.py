"""A model of one number, shown as a lab report shows it: the points, the line and its band, the equation and R²."""

from core.analysis import Analysis
from core.explain.equation import equation
from core.spec.reading import Kind
from core.words import decimals

_LONGEST = 110  # characters of an equation that can lead a page


def is_one_line(analysis: Analysis) -> bool:
    spec, design = analysis.spec, analysis.design
    if len(spec.predictors) != 1 or design.target.generalised or design.target.two_valued:
        return False
    return spec.predictors[0] in design.numbers and analysis.table[spec.predictors[0]].kind is Kind.NUMBER


def headline(analysis: Analysis) -> str:
    """Returns the equation and its R² for a small table, or else an empty text."""
    if analysis.test or not is_one_line(analysis) or len(text := equation(analysis)) > _LONGEST:
        return ""
    r2 = analysis.summary.r2
    name = "R²" if analysis.spec.intercept else "an uncentred R²"
    return f"{text}, with {name} = {decimals(r2, 4 if r2 > 0.99 else 3)}."
