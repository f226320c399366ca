"""An input that is empty, blank, zero or odd means on every target what it means to the Python rules."""

import warnings
from pathlib import Path

import pytest

import hybor
from exporters.roll20.characters import attributes_of, fighter_of, layout_of
from exporters.roll20.sheet import sheet_files
from hybor_core.engine.generator import Generator
from hybor_core.engine.samples import blank_duel
from simulator.duels.moves import MoveRecorder
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.roll20_mod.campaign import token_id
from simulator.verify.roll20_mod.platform import ModPlatform
from simulator.verify.shipped import find_shipped
from tests.roll20_sheet.support import table_for

DEFAULTS = {"words": "Doom: a, b | c", "birds": 3, "aloud": True, "sky": "stormy"}
GIVEN = [
    {},
    *({"words": words} for words in ("", " ", "  a  b ", "0", "-", "false", "null", "a --note b --foe c")),
    *({"birds": birds} for birds in (0, -5, 5)),
    {"aloud": False},
    {"sky": None},
    {"sky": "clear"},
]


@pytest.fixture(scope="module")
def omens(tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        return hybor.export(Path(__file__).parent / "omens", tmp_path_factory.mktemp("omens"))


@pytest.fixture
def world(omens):
    with omens.game.in_force():
        yield blank_duel(omens.game)


@pytest.fixture(scope="module")
def platforms(omens):
    [foundry], [roll20] = find_shipped(omens.foundry), find_shipped(omens.roll20)
    with FoundryPlatform(foundry, omens.game) as one, ModPlatform(roll20, omens.game) as other:
        yield {"foundry": one, "mod": other}


def written(fighter):
    return {name: fighter[name] for name in DEFAULTS}


@pytest.mark.parametrize("target", ["foundry", "mod"])
@pytest.mark.parametrize("given", GIVEN, ids=str)
def test_a_dialog_and_a_button_give_what_was_entered(omens, platforms, world, target, given):
    rules = MoveRecorder(omens.game, world, Generator(0))
    rules.make("foretell", {"me": 0, **given})
    [move] = rules.moves
    assert given.items() <= move.world["fighters"][0].items()
    platforms[target].lay(world)
    assert written(platforms[target].play(move).fighters[0]) == written(move.world["fighters"][0])


@pytest.mark.parametrize(
    ("typed", "given"),
    [
        ("", {}),
        ("--words", {"words": ""}),
        ("--words --birds --aloud --sky", {"words": ""}),
        ("--birds  -0 ", {"birds": 0}),
    ],
)
def test_a_command_with_nothing_after_a_name_empties_a_text_and_keeps_other_defaults(platforms, world, typed, given):
    mod = platforms["mod"]
    mod.lay(world)
    mod.type("gm", f"act foretell {typed}", token_id(0))
    assert written(mod.observe().fighters[0]) == DEFAULTS | given


def test_a_number_emptied_in_the_dialog_goes_back_to_its_default(platforms, world):
    foundry = platforms["foundry"]
    foundry.lay(world)
    foundry.run("await game.system.api.startAction('foretell', { actor: fighters[0], inputs: { sky: null } });")
    for typed in (1, ""):
        foundry.do("enter", "gm", "window", '[name="birds"]', typed)
    foundry.do("submit", "gm")
    assert written(foundry.observe().fighters[0]) == DEFAULTS | {"sky": None}


@pytest.mark.parametrize(
    ("typed", "given"),
    [
        *(({"words": words}, {"words": words}) for words in ("", " ", "0")),
        ({"birds": "0", "aloud": "0", "sky": ""}, {"birds": 0, "aloud": False, "sky": None}),
        ({"birds": ""}, {}),
    ],
)
def test_the_sheet_gives_what_was_entered(omens, world, typed, given):
    layout, table = layout_of(omens.game), table_for(sheet_files(omens.game))
    table.create("-seer", attributes_of(layout, world["fighters"][0]))
    table.open("-seer")
    table.edit("-seer", {f"sheet_in_foretell_{name}": text for name, text in typed.items()})
    table.click("-seer", "foretell")
    assert written(fighter_of(layout, table.attributes("-seer"))) == DEFAULTS | given
    table.close()
