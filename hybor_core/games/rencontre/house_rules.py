"""Every number and table that a house-rules file can change."""

from typing import Self

from pydantic import model_validator

from hybor_core import HouseRules, msg, setting

from .words import Cost, Parry

# A row for each degree of the parry. The columns: the attack fails, succeeds, is a critical success.
PARRY_TABLE = (
    (Parry.DEFENDER_DROPS, Parry.AS_DEFENCE, Parry.AS_DEFENCE),
    (Parry.AS_DEFENCE, Parry.AS_DEFENCE, Parry.AS_DEFENCE),
    (Parry.BLOCKED, Parry.BLOCKED, Parry.AS_DEFENCE),
    (Parry.ATTACKER_DROPS, Parry.ATTACKER_DROPS, Parry.BLOCKED),
)
# A row for each degree of whoever deals the damage, a column for each degree of the other.
DAMAGE_TABLE = (
    (0, 0, 0, 0),
    (1, 0, 0, 0),
    (2, 1, 1, 1),
    (4, 3, 2, 2),
)


class Rules(HouseRules):
    die_sides: int = setting(20, "R1", least=2, most=100)
    skill_max: int = setting(10, "R1", most=100)
    attribute_min: int = setting(1, "R1", most=100)
    attribute_max: int = setting(10, "R1", most=100)
    attribute_alone: int = setting(2, "R1", most=10)

    critical_success_up_to: int = setting(1, "R2", most=100)
    critical_failure_from: int = setting(20, "R2", least=1, most=101)

    initiative_sides: int = setting(20, "R3", least=1, most=100)

    cost_metre: int = setting(1, "R5", least=1)
    cost_attack: int = setting(8, "R5", least=1)
    cost_defend: int = setting(4, "R5")
    cost_dodge: int = setting(4, "R5")
    cost_parry: int = setting(5, "R5")
    cost_disengage: int = setting(6, "R5", least=1)
    cost_pick_up: int = setting(6, "R5")
    cost_quick_shot: int = setting(6, "R5", least=1)
    cost_careful_shot: int = setting(10, "R5", least=1)
    cost_reload: int = setting(10, "R5")
    cost_reserve: int = setting(12, "R5", least=1)
    careful_bonus: int = setting(3, "R5", most=100)

    disengage_metres: int = setting(1, "R6", most=100)

    martial_arts_min: int = setting(1, "R11", most=20)

    missile_penalty: int = setting(3, "R12", most=20)
    missile_penalty_max: int = setting(5, "R12", most=20)

    parry_table: tuple[tuple[Parry, ...], ...] = setting(PARRY_TABLE, "R14")
    damage_table: tuple[tuple[int, ...], ...] = setting(DAMAGE_TABLE, "R16", most=4)

    level_max: int = setting(4, "R17", least=1, most=4)
    base_wounds: int = setting(1, "R17", most=20)
    strong_from: int = setting(8, "R17", most=101)
    strong_wounds: int = setting(1, "R17", most=20)

    boxes_1: int = setting(4, "R18", most=20)
    boxes_2: int = setting(3, "R18", most=20)
    boxes_3: int = setting(2, "R18", most=20)
    boxes_4: int = setting(1, "R18", least=1, most=20)

    token_reach: int = setting(1, "Distance", most=20)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for name, columns in (("parry_table", 3), ("damage_table", 4)):
            if [len(row) for row in getattr(self, name)] != [columns] * 4:
                raise ValueError(msg("{name} needs 4 rows of {columns}", name=name, columns=columns))
        self.require_order("attribute_min", "attribute_max")
        self.require_order("critical_success_up_to", "critical_failure_from")
        self.require_order("missile_penalty", "missile_penalty_max")
        return self

    def warnings(self) -> list[str]:
        costs = (f"cost_{cost.name.lower()}" for cost in Cost)
        return [
            msg(
                "{key} ({getattr}) is above cost_reserve ({cost_reserve}), which R5 makes the dearest",
                key=key,
                getattr=getattr(self, key),
                cost_reserve=self.cost_reserve,
            )
            for key in costs
            if getattr(self, key) > self.cost_reserve
        ]


rules = Rules.in_force()
