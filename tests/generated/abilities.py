"""Gives some generated games abilities, composed at random. It has its own generator, as `board` has."""

from random import Random

import tomli_w

_FIELDS = """\
class Fighter(Combatant):
    abilities: dict[str, int] = ability.held(most=3)
    venom_left: int = ability.state(0, most=3)
    gifts_used: dict[str, int] = ability.track({})
"""
_PARTS = """\
@ability.trigger("R7")
def turn_begins(table: Table, me: Fighter) -> bool:
    return me.wounds < me.life

@ability.trigger("R7", changes="harm")
def is_struck(table: Table, me: Fighter, foe: Fighter, harm: int) -> bool:
    return harm > 0

def has_gifts(me: Fighter, id: str, number: int) -> bool:
    return me.gifts_used.get(id, 0) < number

def is_early(table: Table) -> bool:
    return table.round < 3

@ability.cost("R7", when=has_gifts, worth=is_early)
def gift(me: Fighter, id: str) -> None:
    me.gifts_used[id] = me.gifts_used.get(id, 0) + 1

@ability.effect("R7")
def knit(table: Table, me: Fighter, number: int) -> None:
    me.wounds = max(0, me.wounds - table.roll(me, Pool(1, 2)).total % (number + 1))

@ability.effect("R7")
def envenom(foe: Fighter, number: int) -> None:
    foe.venom_left = number

@ability.effect("R7")
def blunt(harm: int, number: int) -> int:
    return max(0, harm - number)

def begin_with_abilities(table: Table, me: Fighter) -> None:
    if ability.in_play and me.venom_left > 0:
        me.venom_left -= 1
        me.wounds = max(me.wounds, min(me.life - 2, me.wounds + 1))
    turn_begins.fire(table, me)

"""
_EFFECTS = {"turn_begins": ["knit"], "is_struck": ["knit 1", "envenom", "blunt"]}
_HARM, _START_TURN = "effect % 3", "def on_start_turn(table: Table, me: Fighter) -> None:\n"


def _hook(seed, source):
    """What to replace, so that abilities are used as a turn starts. A hook that is theirs alone may be left to rest."""
    if _START_TURN in source:
        return _START_TURN, f"{_START_TURN}    begin_with_abilities(table, me)\n"
    may_rest = "=on_" not in source and seed % 2 == 0
    return "is_out=is_out,", f"is_out=is_out, start_turn=begin_with_abilities, hooks_for_abilities={may_rest},"


def with_abilities(seed, source, fighters):
    """A game's source, its fighters, and its `abilities.toml`, which is empty for most."""
    random = Random(f"{seed} abilities")
    if random.random() < 0.7:
        return source, fighters, ""
    for old, new in (
        ("class Fighter(Combatant):\n", _FIELDS),
        (f"foe.wounds + {_HARM})", f"foe.wounds + is_struck.fire(table, foe, me, {_HARM}))"),
        _hook(seed, source),
        ("def has_turn(", f"{_PARTS}def has_turn("),
    ):
        assert old in source
        source = source.replace(old, new)
    abilities = {}
    for id in ("first", "second", "third"):
        when = random.choice(list(_EFFECTS))
        do = random.sample(_EFFECTS[when], random.randint(1, len(_EFFECTS[when])))
        given = {"cost": random.choice([[], "gift", "gift N"]), "give": random.choice(["nobody", "nobody", "foes"])}
        abilities[id] = {"when": when, "do": do, **given}
    held = ({id: random.randint(0, 3) for id in abilities if random.random() < 0.5} for _ in fighters)
    return source, [each | {"abilities": next(held)} for each in fighters], tomli_w.dumps({"abilities": abilities})
