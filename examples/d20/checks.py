"""The d20: advantage, ability checks and saving throws."""

from typing import Annotated

from hybor_core import Input, Pool, Roll, action, effects

from .conditions import CHECKS_BADLY, is_any, is_dodging, is_helpless, with_effects
from .events import checked, saved
from .model import Fighter, Table, modifier, proficiency_bonus
from .words import Ability, Condition, Edge, Result

Difficulty = Annotated[int, Input(1, 40)]


def edge_of(advantage: bool, disadvantage: bool) -> Edge:
    """D6: any advantage and any disadvantage cancel out."""
    if advantage == disadvantage:
        return Edge.NORMAL
    return Edge.ADVANTAGE if advantage else Edge.DISADVANTAGE


def d20(mode: Edge) -> Pool:
    if mode is Edge.ADVANTAGE:
        return Pool(2, 20, keep_highest=1)
    return Pool(2, 20, keep_lowest=1) if mode is Edge.DISADVANTAGE else Pool(1, 20)


def d20_with_effects(me: Fighter, mode: Edge) -> Pool:
    return with_effects(me, d20(mode))


def difficulty(dc: Difficulty = 10) -> int:
    return dc


def result_of(total: int, against: int) -> Result:
    return Result.SUCCESS if total >= against else Result.FAILURE


def check_edge(me: Fighter, advantage: bool, disadvantage: bool) -> Edge:
    return edge_of(advantage, disadvantage or is_any(me, CHECKS_BADLY))


def check_bonus(me: Fighter, ability: Ability, proficient: bool) -> int:
    return modifier(me, ability) + (proficiency_bonus(me) if proficient else 0)


CHECK = Roll(
    "check", rules=("D6", "D7"), mode=check_edge, pool=d20, modifier=check_bonus, against=difficulty, outcome=result_of
)


def passes_check(table: Table, me: Fighter, ability: Ability, proficient: bool, dc: int, mode: Edge) -> bool:
    total = table.roll(me, d20(mode)).total + check_bonus(me, ability, proficient)
    table.tell(checked, me, ability, total, dc, result_of(total, dc))
    return total >= dc


@action("D7", roll=CHECK)
def ability_check(
    table: Table,
    me: Fighter,
    ability: Ability = Ability.STRENGTH,
    proficient: bool = False,
    dc: Difficulty = 10,
    advantage: bool = False,
    disadvantage: bool = False,
) -> None:
    passes_check(table, me, ability, proficient, dc, check_edge(me, advantage, disadvantage))


def save_edge(me: Fighter, ability: Ability, advantage: bool, disadvantage: bool) -> Edge:
    is_reflex = ability is Ability.DEXTERITY
    is_hindered = is_reflex and effects.has(me, Condition.RESTRAINED)
    return edge_of(advantage or (is_reflex and is_dodging(me)), disadvantage or is_hindered)


def save_bonus(me: Fighter, ability: Ability) -> int:
    return check_bonus(me, ability, ability in me.saves)


def save_result(me: Fighter, ability: Ability, total: int, against: int) -> Result:
    """D8: the helpless fail saves of Strength and Dexterity."""
    if ability in (Ability.STRENGTH, Ability.DEXTERITY) and is_helpless(me):
        return Result.FAILURE
    return result_of(total, against)


SAVE = Roll(
    "save",
    rules=("D6", "D7"),
    mode=save_edge,
    pool=d20_with_effects,
    modifier=save_bonus,
    against=difficulty,
    outcome=save_result,
)


def saves(
    table: Table, me: Fighter, ability: Ability, dc: int, advantage: bool = False, disadvantage: bool = False
) -> bool:
    mode = save_edge(me, ability, advantage, disadvantage)
    total = table.roll(me, d20_with_effects(me, mode)).total + save_bonus(me, ability)
    result = save_result(me, ability, total, dc)
    table.tell(saved, me, ability, total, dc, result)
    return result is Result.SUCCESS


@action("D7", roll=SAVE)
def saving_throw(
    table: Table,
    me: Fighter,
    ability: Ability = Ability.DEXTERITY,
    dc: Difficulty = 10,
    advantage: bool = False,
    disadvantage: bool = False,
) -> None:
    saves(table, me, ability, dc, advantage, disadvantage)
