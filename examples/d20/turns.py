"""Initiative, what happens as a turn starts and ends, and the turn of a fighter that an agent plays."""

from hybor_core import Pool, Roll, Tracker, Turns, action, are_foes, effects, next_actor, question, target

from .attacks import cannot_harm, dodge, multiattack, unleash, weapon_attack
from .checks import saves
from .conditions import HELD, cannot_act, is_any, is_incapacitated
from .events import passed, recharged, rolled_initiative
from .gear import cannot_use, use
from .health import face_death, heal
from .magic import cannot_afford, cast, is_cast_in_turn, level_cast, reach_of
from .model import Fighter, Gear, Hero, Monster, Power, Spell, Table, Weapon, is_dead, is_dying, is_out, points_left
from .words import Aim, Condition, Refusal

# With no positions, an agent's breath catches this many foes.
CAUGHT = 2


def one_d20() -> Pool:
    return Pool(1, 20)


def initiative_bonus(me: Fighter) -> int:
    return (me.dexterity - 10) // 2


INITIATIVE = Roll("initiative", rules=("D1",), pool=one_d20, modifier=initiative_bonus, tracker=Tracker.SET)


def join(table: Table, me: Fighter) -> None:
    me.initiative = table.roll(me, one_d20()).total + initiative_bonus(me)
    me.ready = True
    me.reaction_spent = False
    table.tell(rolled_initiative, me, me.initiative)


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def recover(table: Table, me: Monster) -> None:
    """D5: regeneration. D14: recharge."""
    if me.regeneration > 0 and me.damage_taken > 0:
        heal(table, me, me.regeneration)
    for power in me.powers:
        if power.spent and table.roll(me, Pool(1, 6)).total >= power.recharge:
            power.spent = False
            table.tell(recharged, me, power)


def start_turn(table: Table, me: Fighter) -> None:
    me.attacks_made = 0
    me.reaction_spent = False
    if isinstance(me, Monster):
        recover(table, me)
    if isinstance(me, Hero):
        me.bonus_action_spent = False
        me.slot_spent = False
        if is_dying(me):
            face_death(table, me)
    if is_incapacitated(me):
        me.ready = False
    elif not is_any(me, HELD):
        effects.end(table, me, Condition.PRONE)


def end_turn(table: Table, me: Fighter) -> None:
    """D8: a save against each effect that allows one."""
    for each in list(me.effects):
        if each.dc > 0 and saves(table, me, each.save, each.dc):
            effects.remove(table, me, each)


def foes_in_reach(table: Table, me: Fighter, reach: int) -> list[Fighter]:
    """Its target first."""
    first: Fighter = table.ask(target, me)
    found = [first] if cannot_harm(me, first) is None else []
    for other in table.fighters:
        if len(found) < reach and other is not first and are_foes(me, other) and cannot_harm(me, other) is None:
            found.append(other)
    return found


def allies_in_reach(table: Table, me: Fighter, reach: int) -> list[Fighter]:
    """The worst hurt first."""
    found: list[Fighter] = []
    for other in table.fighters:
        if other.side == me.side and other.present and not is_dead(other):
            ahead = sum(1 for each in found if health_percent(each) <= health_percent(other))
            found.insert(ahead, other)
    return [found[at] for at in range(min(reach, len(found)))]


def health_percent(me: Fighter) -> int:
    return 100 * points_left(me) // me.hit_points


@question("D14", quiet=True)
def power_to_use(table: Table, me: Monster, option: Power | None) -> Refusal | None:
    return Refusal.NOT_RECHARGED if option is not None and option.spent else None


@question("D11", quiet=True)
def spell_to_cast(table: Table, me: Hero, option: Spell | None) -> Refusal | None:
    if option is None:
        return None
    return cannot_afford(table, me, option, 0) if is_cast_in_turn(option) else Refusal.WRONG_MOMENT


@question("D15", quiet=True)
def item_to_use(table: Table, me: Hero, option: Gear | None) -> Refusal | None:
    return None if option is None else cannot_use(table, me, option, None)


@question("D9", quiet=True)
def weapon_to_use(table: Table, me: Hero, option: Weapon) -> Refusal | None:
    return None


def cannot_pass(table: Table, me: Fighter) -> Refusal | None:
    return None if table.round > 0 and next_actor(table) is me else Refusal.NOT_YET


@action("D4", "D9", refusal=cannot_pass)
def do_nothing(table: Table, me: Fighter) -> None:
    me.ready = False
    table.tell(passed, me)


def monster_turn(table: Table, me: Monster) -> None:
    power = table.choose(power_to_use, me, me.powers)
    foes = foes_in_reach(table, me, 1 if power is None else CAUGHT)
    if foes and power is not None:
        unleash(table, me, power, foes)
    elif foes and me.attacks:
        multiattack(table, me, foes[0])
    else:
        do_nothing(table, me)


def hero_turn(table: Table, me: Hero) -> None:
    item = table.choose(item_to_use, me, me.gear)
    if item is not None:
        use(table, me, item)
        return
    spell = table.choose(spell_to_cast, me, me.spells)
    reach = 1 if spell is None else reach_of(spell, level_cast(me, spell, 0))
    is_kind = spell is not None and spell.aim is Aim.WILLING
    targets = allies_in_reach(table, me, reach) if is_kind else foes_in_reach(table, me, reach)
    if targets and spell is not None:
        cast(table, me, spell, targets)
    elif targets and me.weapons:
        weapon_attack(table, me, targets[0], table.choose(weapon_to_use, me, me.weapons))
    elif cannot_act(table, me) is None:
        dodge(table, me)
    else:
        do_nothing(table, me)


def take_turn(table: Table, me: Fighter) -> None:
    if is_incapacitated(me):
        do_nothing(table, me)
    elif isinstance(me, Monster):
        monster_turn(table, me)
    elif isinstance(me, Hero):
        hero_turn(table, me)


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return me.initiative


TURNS = Turns(
    rules=("D1", "D5", "D10"),
    join=join,
    start_round=start_round,
    start_turn=start_turn,
    end_turn=end_turn,
    has_turn=has_turn,
    priority=priority,
    take_turn=take_turn,
    is_out=is_out,
)
