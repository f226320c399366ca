"""A roll as one of its macros makes it."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cached_property, lru_cache
from typing import Any

from hybor_core.engine.declarations import Roll
from hybor_core.engine.dice import Dice
from hybor_core.engine.macros import Macro
from hybor_core.engine.parameters import Parameter, Rule, call_by_name, inputs_of
from hybor_core.frozen import frozen

COST = "macro.cost"


@frozen(eq=False, kw_only=True)
class MacroRoll(Roll):
    """The roll `base`, under the id of one of its macros, and with that macro's inputs and numbers."""

    base: Roll
    macro: Macro

    @cached_property
    def extras(self) -> dict[str, Rule]:
        """The effects, then the cost, under the keys that `read` gives them."""
        effects = {f"effect.{each.__name__}": each for each in self.macro.effects}
        return effects | ({COST: self.macro.cost} if self.macro.cost else {})

    def extras_shown(self, by_hand: bool) -> dict[str, Rule]:
        """A macro for tokens with no character leaves out those that read a fighter."""
        return {
            key: part
            for key, part in self.extras.items()
            if not (by_hand and any(each.kind.is_reference for each in inputs_of(part)))
        }

    @cached_property
    def _further(self) -> dict[str, Parameter]:
        return {
            each.name: each for part in self.extras.values() for each in inputs_of(part) if each.name not in self.parts
        }

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        own = {each.name: each for each in self.base.parameters}
        return tuple((own | self._further | own).values())

    @cached_property
    def read_past_the_mode(self) -> set[str]:
        return self.base.read_past_the_mode | self._further.keys()

    def read(self, prepared: Mapping[str, Any], dice_total: int | Dice) -> dict[str, Any]:
        values = super().read(prepared, dice_total)
        return values | {key: call_by_name(part, values) for key, part in self.extras.items()}


@lru_cache(maxsize=256)
def macro_rolls(roll: Roll, *, plain: bool = False) -> tuple[MacroRoll, ...]:
    """One for each of the roll's macros. With `plain`, or if it declares none, one that adds nothing."""
    parts = {each.name: getattr(roll, each.name) for each in fields(roll) if each.init and each.name != "id"}
    macros = (not plain and roll.macros) or (Macro(),)
    return tuple(MacroRoll(each.id or roll.id, **parts, base=roll, macro=each) for each in macros)
