"""Splits the fighter of some generated games into two kinds of actor."""

from random import Random

_KINDS = """\
class Hero(Fighter):
    valour: int = trait(1, least=0, most=2)

class Beast(Fighter):
    life: int = trait(2, least=1, most=9)
    hide: int = trait(0, least=0, most=1)

def full_life(me: Fighter) -> int:
    if isinstance(me, Hero):
        return max(1, me.life - me.valour)
    return max(1, me.life - (me.hide if isinstance(me, Beast) else 0))

def is_out(me: Fighter) -> bool:
    return me.wounds >= full_life(me)
"""
_ONE_KIND = """\
def is_out(me: Fighter) -> bool:
    return me.wounds >= me.life

def full_life(me: Fighter) -> int:
    return me.life
"""


def with_kinds(seed, ending, fighters):
    """The end of a game's source, and its fighters, whose keys imply their kinds."""
    random = Random(f"kinds {seed}")
    if random.random() < 0.8:
        return ending, fighters
    assert _ONE_KIND in ending
    ending = ending.replace(_ONE_KIND, _KINDS).replace(
        "turns=TURNS", 'actors={"hero": Hero, "beast": Beast}, turns=TURNS'
    )
    return ending, [each | random.choice([{"valour": 2}, {"hide": 1}, {"kind": "hero"}, {}]) for each in fighters]
