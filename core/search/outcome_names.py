"""How much a column's name sounds like an outcome."""

import re

from core.data.table import Column

# From the surest sign of an outcome to a sign that the column only describes its row.
_CALLED_SO = set("target outcome response resp label class dependent depvar dv y ziel zielgröße objetivo cible".split())
_EVENTS = set(
    """churn churned attrition exited left default defaulted fraud survived survive alive died dead death converted
    conversion approved approve accept accepted acceptance admit admitted denied deny cancelled canceled purchase
    purchased bought buy click clicked subscribed renewed returned responded failed failure passed success win won vote
    voted late delayed readmitted relapse recurrence improved recovered cured diagnosis choice chosen decision result
    participation present presence callback hired promoted convicted spam switch switched dropout graduated""".split()
)
# Beside an amount that was sold or made, a price or a wage is more often the explanation.
_AMOUNTS = set(
    """sales revenue profit profits yield strength demand output consumption umsatz ertrag ventes ventas vendas
    vendite""".split()
)
_PRICES = set(
    """price salary wage wages pay earnings charges tip rent fare preis gehalt miete prix salaire precio salario preço
    prezzo""".split()
)
_LESSER_OUTCOMES = set(
    """score rating grade gpa quality performance perf satisfaction happiness evaluation eval result correct value val
    cost costs spend spending expenditure expenditures amount count freq visits claims cases incidents accidents deaths
    fatalities mortality births crime citations cites turnout emissions growth gain change return volume units quantity
    sold passengers riders traffic trips orders bookings rentals downloads clicks views conversions attendance absent
    absences delay duration los survival longevity lifespan expectancy conc concentration final mpg efficiency
    productivity defects bwt birthweight rate pct percent wins""".split()
)
_DESCRIPTIONS = set(
    """age sex gender female male race ethnicity eth minority black white hispanic married marital education educ
    experience exper tenure treatment treat trt arm dose group region state country city location type status population
    pop exposure weights subject individual person patient student firm school district site block batch period wave
    replicate rep occasion trial trials seed centre center degree dataset source distance dist size urban south
    alter geschlecht edad sexo""".split()
)
_QUALIFIERS = set(
    "prior previous prev last lag list asking competitor comp per baseline pre initial start min max orig".split()
)
_OUTCOMES = _AMOUNTS | _PRICES | _LESSER_OUTCOMES
_LOG = re.compile(r"^(?:log|ln|l)(?=.{3})")
_ENDINGS = tuple(word for word in _OUTCOMES if len(word) > 4)


def outcome_merit(column: Column, two_valued: bool) -> float:
    """Returns 0 for a name that says nothing, and less for one that describes its row."""
    words = column.name_words - {"log", "ln"}
    words |= {plain for word in words if (plain := _LOG.sub("", word)) in _OUTCOMES}
    if words and (words <= _CALLED_SO or words & {"target", "outcome"}):
        return 5.0
    if two_valued and words & _EVENTS:
        return 4.0
    merit = 3.8 if words & _AMOUNTS else 3.0 if words & _PRICES else 2.0 if words & _LESSER_OUTCOMES else 0.0
    if not merit and any(word.endswith(_ENDINGS) for word in words):  # as in 'houseprice' or 'testscore'
        merit = 1.2
    if two_valued and words and words <= {"type", "status"}:
        return 0.0
    if not merit and words & _DESCRIPTIONS:
        return -2.6
    return 0.0 if words & _QUALIFIERS else merit / (2 if two_valued else 1)
