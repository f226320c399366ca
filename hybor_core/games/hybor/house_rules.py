"""Every number and switch that a house-rules file can change."""

from typing import Self

from pydantic import model_validator

from hybor_core import HouseRules, msg, setting


class Rules(HouseRules):
    dice: int = setting(2, "H1", least=1, most=5)
    die_sides: int = setting(6, "H1", least=2, most=20)
    trait_min: int = setting(0, "H1", least=-20, most=20)
    trait_max: int = setting(10, "H1", most=100)

    tier_failure: int = setting(6, "H2")
    tier_partial: int = setting(9, "H2")
    tier_full: int = setting(11, "H2")
    tier_critical: int = setting(15, "H2")

    extra_dice: int = setting(1, "H3", least=1, most=3)

    rage_total: int = setting(11, "H4")
    rage_charges: int = setting(1, "H4", most=10)
    npc_rage: bool = setting(False, "H4")

    charge_initiative: int = setting(2, "H10", most=100)
    charges_per_scene: int = setting(1, "H10", most=10)

    margin_light: int = setting(1, "H13", least=-100)
    margin_serious: int = setting(5, "H13", least=-100)
    margin_critical: int = setting(10, "H13", least=-100)
    damage_light: int = setting(2, "H13")
    damage_serious: int = setting(4, "H13")
    damage_critical: int = setting(8, "H13")

    charge_steps: int = setting(2, "H14", most=100)
    step_points: int = setting(1, "H14", most=10)
    steps_add_up: bool = setting(True, "H14")

    riposte: bool = setting(True, "H15")
    riposte_on_miss: bool = setting(True, "H15")
    damage_riposte: int = setting(1, "H15")
    rage_always_wounds: bool = setting(False, "H15")

    default_vitality: int = setting(10, "H16", least=1)

    difficulty_minor: int = setting(9, "H17")
    difficulty_combat: int = setting(14, "H17")
    difficulty_major: int = setting(17, "H17")

    major_spells: int = setting(1, "H20", most=10)

    @model_validator(mode="after")
    def _thresholds_rise(self) -> Self:
        self.require_order("trait_min", "trait_max")
        self.require_order("tier_failure", "tier_partial", "tier_full", "tier_critical")
        self.require_order("margin_light", "margin_serious", "margin_critical")
        return self

    def warnings(self) -> list[str]:
        if self.tier_full <= self.rage_total < self.tier_critical:
            return []
        return [
            msg(
                "rage_total ({rage_total}) is not the total of a full success, though Rage still gives one",
                rage_total=self.rage_total,
            )
        ]


rules = Rules.in_force()
