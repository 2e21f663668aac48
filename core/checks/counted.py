"""Does each row stand for many cases, though the model takes it for one?"""

from core.analysis import Analysis
from core.checks.finding import Finding, Fix, Status
from core.roles.roles import counts_for
from core.words import count, quoted


def counted(analysis: Analysis) -> Finding | None:
    table, spec = analysis.table, analysis.spec
    if spec.independent or not (name := counts_for(table, spec)):
        return None
    cases = int(table[name].values.iloc[analysis.split.rows].sum())
    message = (
        f"The other columns form a grid, and {quoted(name)} seems to say how many cases each row stands for: "
        f"{count(cases, 'case')} in all. The model takes them for {count(len(analysis.split.rows), 'row')}."
    )
    why = "Every number is then that of the table with one row for each case."
    fix = Fix(f"Count each row {quoted(name)} times", spec.counting(name), why)
    gist = f"each row seems to stand for {quoted(name)} cases"
    return Finding("counts", Status.PROBLEM, message, (fix,), columns=(name,), gist=gist)
