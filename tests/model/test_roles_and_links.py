"""A game may call its fighters and its maps what it likes, if it declares what they are."""

import pytest

import hybor
from hybor_core.errors import GameError
from simulator.verify.through import duel_through
from tests.model.support import duel_of, refused_line, tiny_game
from tests.support import told

pytestmark = pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")

BEFORE = """
class Weapon(Record):
    name: str = trait("")
    talent: Annotated[str, Link("abilities")] = trait("blades")
"""
FIELDS = """
guard: int = trait(4, least=0, most=9)
abilities: dict[str, int] = trait({}, least=0, most=5)
weapon: Weapon = trait(Weapon(), item=True)
"""
STRIKE = """
Knack = Annotated[int, Input(0, 5), Link("abilities")]


class Blow(IntEnum):
    MISS = 0
    HIT = 1


@event()
def struck(who: Fighter, total: int, against: int) -> None: ...


def die() -> Pool:
    return Pool(1, 6)


def aim(attacker: Actor[Fighter], knack: Knack) -> int:
    return attacker.abilities.get(attacker.weapon.talent, 0) + knack


def guard_of(victim: Target[Fighter]) -> int:
    return victim.guard


def blow_of(total: int, against: int) -> Blow:
    return Blow.HIT if total >= against else Blow.MISS


def too_late(defender: Target[Fighter], me: Fighter) -> Blow | None:
    return Blow.MISS if defender.wounds >= 6 else None


BLOW = Roll("blow", pool=die, modifier=aim, against=guard_of, outcome=blow_of)


@action(roll=BLOW, refusal=too_late)
def strike(table: Table, attacker: Actor[Fighter], defender: Target[Fighter], knack: Knack = 0) -> None:
    attacker.ready = False
    total = table.roll(attacker, die()).total + aim(attacker=attacker, knack=knack)
    table.tell(struck, attacker, total, guard_of(defender))
    if blow_of(total, guard_of(defender)) is Blow.HIT:
        defender.wounds = min(6, defender.wounds + 3)
"""
TEXTS = '[key.abilities]\nblades = "Swordplay"\nbows = "Archery"\n'
AUDE = {"guard": 9, "abilities": {"bows": 2}, "weapon": {"name": "Bow", "talent": "bows"}}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roles")
    game = tiny_game(folder, before=BEFORE, fields=FIELDS, strike=STRIKE, texts=TEXTS)
    hybor.export(game, folder / "out")
    return game, folder / "out"


def test_a_script_names_the_actor_and_the_target_by_their_roles(tiny):
    cast = {"me": "Aude", "foe": "Brann"}
    script = {"moves": [{"action": "strike", "knack": 1, **cast}], "dice": [[3]]}
    assert told(hybor.duel(duel_of(tiny[0], AUDE, script=script)), "struck") == [{"who": 0, "total": 6, "against": 4}]
    script = {"rolls": [{"roll": "blow", **cast}], "dice": [[3]]}
    assert duel_through(duel_of(tiny[0], AUDE, script=script), "macros", path=tiny[1])[1] is None


def test_odds_and_macros_read_each_fighter_in_its_role(tiny):
    game, export = tiny
    odds = hybor.roll_odds(duel_of(game, AUDE), "blow", by="Aude", against="Brann")
    assert float(odds.chances("outcome")["hit"]) == 5 / 6
    macro = (export / "roll20/tiny/macros/en/blow.txt").read_text(encoding="utf-8")
    assert "@{selected|abilities_of_weapon_talent}" in macro
    assert "@{target|guard}" in macro


def test_the_sheets_offer_the_keys_of_a_linked_map(tiny):
    script = (tiny[1] / "foundry/tiny/system.js").read_text(encoding="utf-8")
    assert script.count('link: "abilities"') == 3, "the weapon's text, and the input of the action and of its roll"
    sheet = (tiny[1] / "roll20/tiny/sheet/sheet.html").read_text(encoding="utf-8")
    assert '<option value="bows"' in sheet.partition('<select name="attr_talent"')[2].partition("</select>")[0]


def test_a_file_may_write_a_linked_key_by_its_label(tiny):
    aude = duel_of(tiny[0], AUDE | {"weapon": {"name": "Bow", "talent": "Archery"}}).world["fighters"][0]
    assert aude["weapon"]["talent"] == "bows"


def test_every_export_passes_verify(tiny):
    verification = hybor.verify(tiny[1], game=tiny[0], quick=True)
    assert [line for each in verification.differences for line in each.lines()] == []


@pytest.mark.parametrize(
    ("parts", "line", "cause"),
    [
        ({"fields": 'knack: Annotated[str, Link("wounds")] = trait("")'}, "knack:", "cannot be linked to `wounds`"),
        ({"strike": STRIKE, "fields": "guard: int = trait(1)"}, "@action(", "cannot be linked to `abilities`"),
        (
            {"after": "@action()\ndef hug(table: Table, me: Fighter, too: Actor[Fighter]) -> None: ..."},
            "@action(",
            "`too` cannot have this role",
        ),
    ],
)
def test_a_wrong_declaration_is_refused_at_its_line(tmp_path, parts, line, cause):
    with pytest.raises(GameError, match=cause) as refusal:
        tiny_game(tmp_path, **parts)
    assert refused_line(refusal.value, tmp_path).startswith(line)
