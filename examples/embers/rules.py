"""The rules of Embers."""

from enum import IntEnum
from typing import Annotated

import hybor_core as core
from hybor_core import Input, Pool, Roll, Table, action, event, question, setting, state, track, trait


class Rules(core.HouseRules):
    success_on: int = setting(5, "E1", least=2, most=6)
    triumph_from: int = setting(3, "E1", least=1)
    embers: int = setting(3, "E4", most=5)
    flares: int = setting(2, "E4", most=3)


rules = Rules.in_force()


class Fighter(core.Combatant):
    edge: int = trait(least=1, most=6)
    nerve: int = trait(least=1, most=6)
    grit: int = trait(5, least=1, most=20)
    drilled: bool = trait(False)
    hurts: int = state(0, least=0, most=20)
    embers_burnt: int = state(0, least=0, most=5)
    tempo: int = track(0)
    ready: bool = track(False)


class Feat(IntEnum):
    SETBACK = 0
    SUCCESS = 1
    TRIUMPH = 2


class Stance(IntEnum):
    GUARD = 0
    BRACE = 1
    COUNTER = 2


class Refusal(IntEnum):
    OUT = 0
    ALREADY_ACTED = 1


Extra = Annotated[int, Input(-3, 3)]
Embers = Annotated[int, Input(0, 5)]


@event("E1")
def tested(who: Fighter, successes: int, feat: Feat) -> None: ...


@event("E2")
def found_tempo(who: Fighter, tempo: int) -> None: ...


@event("E3")
def clashed(who: Fighter, foe: Fighter, struck: int, held: int) -> None: ...


@event("E3")
def hurt(who: Fighter, hurts: int, grit: int) -> None: ...


def nerve_pool(me: Fighter, extra: Extra) -> Pool:
    return Pool(me.nerve + extra, 6, success_on=rules.success_on)


def feat_of(total: int) -> Feat:
    if total >= rules.triumph_from:
        return Feat.TRIUMPH
    return Feat.SUCCESS if total > 0 else Feat.SETBACK


def tempo_dice() -> Pool:
    return Pool(3, 6, keep_highest=2, faces=(-1, 0, 0, 1, 1, 2))


def edge_of(me: Fighter) -> int:
    return me.edge


TEST = Roll("test", rules=("E1",), pool=nerve_pool, outcome=feat_of)
TEMPO = Roll("tempo", rules=("E2",), pool=tempo_dice, modifier=edge_of, tracker=core.Tracker.SET)


@action("E1", roll=TEST)
def keep_nerve(table: Table, me: Fighter, extra: Extra = 0) -> None:
    successes = table.roll(me, TEST.pool(me, extra)).total
    table.tell(tested, me, successes, feat_of(successes))


def embers_left(table: Table, me: Fighter) -> int:
    return max(0, rules.embers - me.embers_burnt)


@question("E4", most=embers_left)
def burn(table: Table, me: Fighter, option: Embers) -> Refusal | None:
    return None


@question("E5")
def stance(table: Table, me: Fighter, option: Stance, struck: int) -> Refusal | None:
    return Refusal.ALREADY_ACTED if option is Stance.COUNTER and table.round > 0 and not me.ready else None


def is_out(me: Fighter) -> bool:
    return me.hurts >= me.grit


def take_hurts(table: Table, me: Fighter, hurts: int) -> None:
    if hurts > 0:
        me.hurts = min(me.grit, me.hurts + hurts)
        table.tell(hurt, me, hurts, me.grit - me.hurts)


def cannot_strike(me: Fighter, foe: Fighter) -> Refusal | None:
    return Refusal.OUT if is_out(me) or is_out(foe) else None


@action("E3", "E4", "E5", "E6", refusal=cannot_strike)
def strike(table: Table, me: Fighter, foe: Fighter, extra: Extra = 0) -> None:
    burnt = table.ask(burn, me)
    me.embers_burnt += burnt
    me.ready = False
    faces = table.roll(me, Pool(me.edge + burnt + extra, 6)).faces
    thrown = core.reroll(table, me, faces, sides=6, up_to=1 if me.drilled else 0)
    thrown = core.explode(table, me, thrown, sides=6, on=6, cap=rules.flares if burnt > 0 else 0)
    struck = core.successes(thrown, rules.success_on)

    chosen = table.ask(stance, foe, struck) if struck > 0 else Stance.BRACE
    held = 1
    if chosen is not Stance.BRACE:
        held = table.roll(foe, nerve_pool(foe, foe.edge if chosen is Stance.COUNTER else 0)).total
    table.tell(clashed, me, foe, struck, held)
    take_hurts(table, foe, struck - held)
    if chosen is Stance.COUNTER:
        foe.ready = False
        take_hurts(table, me, held - struck)


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True
    me.tempo = table.roll(me, TEMPO.pool()).total + TEMPO.modifier(me)
    table.tell(found_tempo, me, me.tempo)


def has_turn(me: Fighter) -> bool:
    return me.ready


def tempo(me: Fighter) -> int:
    return me.tempo


def take_turn(table: Table, me: Fighter) -> None:
    strike(table, me, table.ask(core.target, me))


TURNS = core.Turns(
    start_round=start_round, has_turn=has_turn, priority=tempo, take_turn=take_turn, is_out=is_out, rules=("E2",)
)
