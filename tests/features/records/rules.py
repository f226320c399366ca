from hybor_core import (
    Combatant,
    Pool,
    Record,
    Table,
    Turns,
    action,
    copy_of,
    event,
    state,
    target,
    track,
    trait,
)

VIGOUR = 6


class Potion(Record):
    name: str = trait("")
    doses: int = state(1, least=0, most=3)


class Bow(Record):
    arrows: int = state(2, least=0, most=9)


class Mark(Record):
    words: str = trait("")
    rounds: int = state(1, least=0, most=2)
    source: Combatant | None = state(None)


class Scene(Record):
    dropped: list[Potion] = state([])


class Fighter(Combatant):
    bow: Bow = trait(Bow())
    potions: list[Potion] = state([])
    marks: list[Mark] = state([])
    hits: dict[str, int] = state({}, least=0, most=3)
    wounds: int = state(0, least=0, most=VIGOUR)
    ready: bool = track(False)


BREWS = (Potion(name="Balm"), Potion(name="Tonic", doses=2))


@event()
def hurt(who: Fighter, wounds: int, mark: Mark) -> None: ...


@event()
def drank(who: Fighter, potion: Potion) -> None: ...


@action()
def shoot(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    wounds = table.roll(me, Pool(1, 2)).total + sum(each.rounds for each in foe.marks if each.source is me)
    if me.bow.arrows:
        me.bow.arrows -= 1
        wounds += 1
    me.hits["2" if me.hits else "10"] = min(3, len(me.hits) + 1)
    mark = Mark(words="In sight", rounds=2, source=me)
    foe.marks.insert(0, mark)
    foe.wounds = min(VIGOUR, foe.wounds + wounds)
    table.tell(hurt, foe, wounds, mark)
    if foe.potions:
        table.scene.dropped.append(foe.potions.pop())


@action()
def drink(table: Table, me: Fighter) -> None:
    me.ready = False
    for potion in me.potions:
        potion.doses = max(0, potion.doses - 1)
        if not potion.doses:
            me.potions.remove(potion)
        me.wounds = max(0, me.wounds - 1)
        table.tell(drank, me, potion)
        return
    me.potions.append(copy_of(BREWS[table.roll(me, Pool(1, 2)).total - 1]))


@action()
def forget(table: Table, me: Fighter) -> None:
    for key in me.hits:
        me.wounds = max(0, me.wounds - me.hits.pop(key, 0))
        break


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True
    for mark in me.marks:
        mark.rounds = max(0, mark.rounds - 1)
    me.marks = [each for each in me.marks if each.rounds]


def take_turn(table: Table, me: Fighter) -> None:
    if me.wounds == 2:
        drink(table, me)
    else:
        shoot(table, me, table.ask(target, me))


def vigour(me: Fighter) -> int:
    return VIGOUR


def is_out(me: Fighter) -> bool:
    return me.wounds >= VIGOUR


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return 0


TURNS = Turns(start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out)
