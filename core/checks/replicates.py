"""Do repeated runs agree with each other much better than they do with the model?"""

import math

from core.analysis import Analysis
from core.checks.finding import Finding, Plot, Status, View
from core.evaluate.anova import lack_of_fit
from core.roles.experiment import MOST_RUNS
from core.roles.roles import roles_of, runs_were_set
from core.words import number, p_value

CAUTION, PROBLEM = 1.2, 2.0  # the spread about the model over that between repeats
_CLEAR, _SURE = 0.05, 0.001  # p-values


def replicates(analysis: Analysis) -> Finding | None:
    """Tests the lack of fit against pure error, where an experimenter set the features and repeated some runs."""
    spec, table, in_sample = analysis.spec, analysis.table, analysis.in_sample
    if len(in_sample.rows) > MOST_RUNS or not spec.estimator.least_squares or analysis.design.target.generalised:
        return None
    if spec.offsets or spec.error_kind.for_related_rows or table.origin is not None or in_sample.exact:
        return None
    is_laboratory = runs_were_set(table, spec) or set(spec.feature_names) <= roles_of(table).set_columns
    found = lack_of_fit(table, spec.inputs, in_sample)
    if not found or not (is_laboratory or spec.leave_one_out or found[1].df > len(in_sample.rows) / 2):
        return None
    lack, pure = found
    if not pure.mean_square > (1e-9 * in_sample.spread) ** 2:  # they are copies, and no repeats
        return None
    ratio = in_sample.residual_sd / math.sqrt(pure.mean_square)
    statistics = {"f": lack.f, "p_value": float(lack.p_value), "df": float(lack.df), "pure_error_df": float(pure.df)}
    p = p_value(lack.p_value) if lack.p_value < 0.001 else f"= {p_value(lack.p_value)}"
    test = f"(lack of fit: F = {number(lack.f)} on {lack.df} and {pure.df} degrees of freedom, p {p})"
    if lack.p_value > _CLEAR or ratio < CAUTION:
        message = f"The model misses by no clear margin more than repeats differ from each other {test}."
        return Finding("lack_of_fit", Status.OK, message, statistics=statistics)
    message = (
        f"The model misses by {number(ratio, 2)} times as much as repeats differ from each other {test}. So it lacks "
        "a bend or an interaction."
    )
    status = Status.PROBLEM if ratio > PROBLEM and lack.p_value < _SURE else Status.CAUTION
    gist = "repeats agree with each other better than with the model"
    return Finding("lack_of_fit", status, message, plot=Plot(View.RESIDUALS), statistics=statistics, gist=gist)
