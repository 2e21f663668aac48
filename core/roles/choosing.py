"""The user's own word on what a row is, or on what a column is for, as a change to the Spec."""

from enum import StrEnum

from core import limits
from core.data.table import Column, Table, is_category
from core.errors import SpecError
from core.roles.roles import roles_of
from core.spec.reading import Kind
from core.spec.spec import FamilyName, Spec
from core.words import quoted


class Role(StrEnum):
    TARGET = "the target"
    AMOUNT = "a feature: an amount"
    LEVELS = "a feature: levels"
    UNIT = "what rows belong to"
    TIME = "the time"
    COUNTS = "the cases in each row"
    TRIALS = "the trials behind the target"
    WEIGHTS = "weights"
    EXPOSURE = "what the target is a rate per"
    UNUSED = "not used"

    def suits(self, column: Column) -> bool:
        if self in (Role.AMOUNT, Role.TIME):
            return column.kind in (Kind.NUMBER, Kind.DATE)
        return column.kind is Kind.NUMBER or self in (Role.TARGET, Role.LEVELS, Role.UNIT, Role.UNUSED)


def unit_of(table: Table, spec: Spec) -> str | None:
    """Returns the column whose rows the model takes to belong together."""
    found = (each.column for each in roles_of(table).units if each.column in spec.offsets and each.sure)
    return spec.group or spec.cluster_column or next(found, None)


def role_of(table: Table, spec: Spec, name: str) -> Role:
    holders = {
        Role.TARGET: spec.target,
        Role.UNIT: unit_of(table, spec),
        Role.COUNTS: spec.counts,
        Role.TRIALS: spec.out_of,
        Role.WEIGHTS: spec.weights,
        Role.EXPOSURE: spec.exposure,
        Role.TIME: spec.time,
    }
    if role := next((role for role, holder in holders.items() if holder == name), None):
        return role
    if name not in spec.predictors:
        return Role.UNUSED
    return Role.LEVELS if name in spec.offsets or is_category(table[name], spec.feature(name)) else Role.AMOUNT


def with_role(table: Table, spec: Spec, name: str, role: Role) -> Spec:
    """Returns the Spec with the column in this role and no other. A new target is the question's business."""
    if name == spec.target:
        raise SpecError(f"{quoted(name)} is the target; make another column the target first.")
    if name == unit_of(table, spec):
        spec = with_unit(table, spec, None)
    if name == spec.out_of:
        spec = with_trials(table, spec, None)
    spec = spec.but(
        **{field: None for field in ("counts", "weights", "exposure", "time") if getattr(spec, field) == name}
    )
    match role:
        case Role.AMOUNT | Role.LEVELS:
            as_levels = role is Role.LEVELS and table[name].kind in (Kind.NUMBER, Kind.DATE)
            return spec.adding(name).with_curve(name, 1).with_feature(name, category=as_levels, log=False, pool=0)
        case Role.UNIT:
            return with_unit(table, spec, name)
        case Role.COUNTS:
            return with_counts(table, spec, name)
        case Role.TRIALS:
            return with_trials(table, spec, name)
        case Role.TIME:
            return spec.but(time=name)
        case Role.WEIGHTS:
            return spec.without_feature(name).but(weights=name)
        case Role.EXPOSURE:
            return spec.without_feature(name).with_family(FamilyName.POISSON).but(exposure=name)
    return spec.without_feature(name).releasing(name)


def with_unit(table: Table, spec: Spec, name: str | None, known: bool = False) -> Spec:
    """With no name, the rows are independent. `known` asks for a score on more rows of the same units."""
    if old := unit_of(table, spec):
        spec = spec.releasing(old).but(
            group=None, cluster=None, errors=None if spec.error_kind.grouped else spec.errors
        )
    if name is None:
        return spec.but(independent=True)
    if not known:
        return spec.by_new_units(name)
    if len(table[name].levels.labels) > limits.MAX_LEVELS:
        return spec.absorbing([*spec.absorb, name]).but(independent=False)
    return spec.adding(name).with_feature(name, category=table[name].kind is Kind.NUMBER).by_known_units(name)


def with_counts(table: Table, spec: Spec, name: str | None) -> Spec:
    if name:
        return with_trials(table, spec, None).counting(name).but(independent=False)
    return spec.but(counts=None, independent=not spec.group)


def with_trials(table: Table, spec: Spec, name: str | None) -> Spec:
    if name:
        return spec.without_feature(name).but(counts=None).out_of_trials(name)
    return spec.but(out_of=None).with_family(FamilyName.LINEAR) if spec.out_of else spec
