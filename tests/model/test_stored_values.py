"""A value that looks like "nothing" is still a value: no target puts the default back in its place."""

import tomllib

import pytest

import hybor
from exporters.compiler.module import compile_game
from exporters.roll20.characters import attributes_of, characters_script, fighter_of, layout_of
from exporters.runtime import runtime
from hybor_core.files.roster import roster_from
from hybor_core.model import blank_record
from simulator.v8 import V8
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.shipped import read_shipped
from simulator.verify.through import duel_through
from tests.model.support import duel_of, tiny_game
from tests.support import told

pytestmark = pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")

BEFORE = """
class Saddle(Record):
    motto: str = trait("Onward")
    seat: Stance | None = trait(Stance.HIGH)


class Mount(Record):
    pace: int = trait(3)
    saddle: Saddle = trait(Saddle())
    bags: list[list[int]] = trait([[5]])
"""
FIELDS = """
stance: Stance | None = state(Stance.HIGH)
plan: Stance | None = track(Stance.HIGH)
cry: str = state("Ha!")
luck: int = state(3, least=0)
awake: bool = state(True)
lit: bool = switch(True, in_a_vtt=False)
charges: list[int] = state([2, 1])
guards: list[Stance | None] = state([Stance.HIGH])
skills: dict[str, int] = trait({"ride": 2})
mount: Mount = trait(Mount(), item=True)
"""
AFTER = """
@event()
def held(
    stance: Stance | None, plan: Stance | None, wind: Stance | None, given: Stance | None, cry: str, luck: int,
    awake: bool, charges: int, guards: int, ride: int, swim: int, odd: int, pace: int, motto: str,
) -> None: ...


@action()
def let_go(table: Table, me: Fighter) -> None:
    me.stance = None
    me.plan = None
    table.scene.wind = None
    me.cry = ""
    me.luck = 0
    me.awake = False
    me.charges.clear()
    me.guards.append(None)


@action()
def look(table: Table, me: Fighter, given: Stance | None = Stance.HIGH) -> None:
    table.roll(me, Pool(1, 2))
    odd = me.skills.get("constructor", 0) + me.skills.get("__proto__", 0) + me.skills.get("-=a.b", 0)
    table.tell(
        held, me.stance, me.plan, table.scene.wind, given, me.cry, me.luck, me.awake, len(me.charges), len(me.guards),
        me.skills.get("ride", -3), me.skills.get("swim", -3), odd, me.mount.pace + len(me.mount.bags[-1]),
        me.mount.saddle.motto,
    )
"""
TEXTS = '[key.skills]\nride = "Ride"\nswim = "Swim"\n'
AUDE = {
    "skills": {"swim": 0, "constructor": 1, "__proto__": 2, "-=a.b": 4},
    "mount": {"pace": 0, "bags": [[1], []], "saddle": {"motto": ""}},
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    scene = "wind: Stance | None = state(Stance.HIGH)"
    game = tiny_game(folder, before=BEFORE, fields=FIELDS, scene=scene, after=AFTER, texts=TEXTS)
    hybor.export(game, folder / "out")
    return game, folder / "out"


@pytest.mark.parametrize("on", ["foundry", "roll20", "sheet"])
def test_empty_values_are_read_back_as_they_were_left(tiny, on):
    game, export = tiny
    moves = [{"action": "let_go", "me": "Aude"}, {"action": "look", "me": "Aude"}]
    played, difference = duel_through(duel_of(game, AUDE, script={"moves": moves, "dice": [[1]]}), on, path=export)
    assert difference is None, difference.lines()
    emptied = {"stance": None, "plan": None, "wind": None, "cry": "", "luck": 0, "awake": False, "charges": 0}
    given = {"given": "high", "guards": 2, "ride": -3, "swim": 0, "odd": 7, "pace": 0, "motto": ""}
    assert told(played, "held") == [emptied | given]


def test_a_saved_party_keeps_empty_values(tiny):
    game, export = tiny
    emptied = {"stance": None, "cry": "", "luck": 0, "charges": [], "guards": [None, "low"], "skills": {"swim": 0}}
    emptied["lit"] = False  # as on a new sheet, but not as in a file that leaves it out
    with FoundryPlatform(read_shipped(export / "foundry" / "tiny"), game) as platform:
        made = "await Actor.create({ name: 'Aude', type: 'character', system }); game.system.api.saveParty();"
        platform.run(made, system=emptied)
        (file,) = platform.do("journal")["files"]
    (aude,) = roster_from(game, tomllib.loads(file["content"]), "party.toml")
    assert {name: aude.fighter[name] for name in emptied} == emptied


@pytest.mark.parametrize("skills", [{}, {"ride": 0}, {"swim": 0}, {"ride": 2, "swim": 0, "row": 0}])
def test_a_roll20_character_tells_a_key_at_zero_from_an_absent_one(tiny, skills):
    game, layout = tiny[0], layout_of(tiny[0])
    with game.in_force(), V8(compile_game(game), runtime("world"), characters_script(layout)) as engine:
        blank = blank_record(game.fighter)
        fighter, before = blank | {"skills": skills}, attributes_of(layout, blank)
        after = before | engine.call("((...given) => Characters.write(...given, () => '-a'))", fighter, before)["set"]
        for attributes in (after, attributes_of(layout, fighter)):
            assert (
                fighter_of(layout, attributes)["skills"]
                == engine.call("Characters.read", attributes)["skills"]
                == skills
            )
            assert int(attributes["skills_swim"]) == 0
