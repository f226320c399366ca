"""Several targets, questions that offer a list, and questions that take a text."""

import json
import warnings
from contextlib import contextmanager
from pathlib import Path

import pytest

import hybor
from exporters.compiler.module import compile_game
from exporters.roll20.characters import attributes_of
from exporters.roll20.sheet import automated_by_sheet
from hybor_core.engine.generator import Generator
from hybor_core.errors import GameError, InputError
from hybor_core.files.scenario import scenario_from
from simulator.duels.moves import MoveRecorder
from simulator.sampling.job import WORTH_REMEMBERING, job_for
from simulator.sampling.python_tally import play_in_python
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.moves import one_move
from simulator.verify.roll20_mod.campaign import character_id, token_id
from simulator.verify.roll20_mod.driver import ModDriver, labels
from simulator.verify.session.questions import questions, who_answers
from simulator.verify.shipped import find_shipped
from tests.model.support import tiny_game
from tests.support import run, told

FOLDER = Path(__file__).parent / "choices"
CHARMS = [{"name": "Ash", "power": 0}, {"name": "Bone", "power": 1}, {"name": "Bone", "power": 2}]
FIGHTERS = [
    {"name": "Ada", "player": True, "side": "A", "agent": "shrewd", "charms": CHARMS, "cries": ["Onward!", "Back!"]},
    {"name": "Bob", "side": "B"},
    {"name": "Cal", "side": "B"},
]
STRIKE, MOCK = ({"action": id, "me": "Ada", "foe": "Bob"} for id in ("strike", "mock"))


@pytest.fixture(scope="module")
def game():
    return hybor.load_game(FOLDER)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        return hybor.export(FOLDER, tmp_path_factory.mktemp("choices"))


def fight(game, fighters=FIGHTERS, **keys):
    return scenario_from({"game": "choices", "fighters": fighters, **keys}, "test.toml", game=game)


def scripted(game, move, *choices, dice=()):
    return hybor.duel(fight(game, script={"moves": [move], "choices": list(choices), "dice": list(dice)}))


@pytest.mark.parametrize(("written", "wounds"), [("bone", 2), (3, 3), ("none", 1), ("aucun", 1)])
def test_a_script_names_an_entry_or_gives_its_position(game, written, wounds):
    assert told(scripted(game, STRIKE, {"charme": written}, dice=[[1]]), "hurt") == [{"who": 1, "wounds": wounds}]


def test_a_script_lists_targets_among_which_is_the_one_who_acts(game):
    move = {"action": "Foudroyer", "me": "Ada", "cibles": ["Cal", "Ada", "Bob"]}
    duel = scripted(game, move, {"spare": "Bob"}, dice=[[3], [1]])
    assert told(duel, "hurt") == [{"who": 2, "wounds": 3}, {"who": 0, "wounds": 1}]


def test_a_script_types_a_text_and_picks_a_text_and_a_number(game):
    duel = scripted(game, MOCK, {"nickname": "{who} <b>"}, {"cry": 2}, {"stake": 30})
    assert [step["answer"] for step in duel.steps if step["step"] == "ask"] == ["{who} <b>", "Back!", 30]


@pytest.mark.parametrize(
    ("move", "choice", "why"),
    [
        (STRIKE, {"charm": "Ash"}, "not allowed for Ada: it is spent"),
        (STRIKE, {"charm": "Oak"}, "is not on offer; there is .Ash., .Bone., .Bone., .none."),
        (MOCK, {"nickname": "x" * 21}, "more than 20 characters"),
        ({"action": "blast", "me": "Ada", "targets": ["Bob", "Bob"]}, {"spare": "none"}, "given twice"),
    ],
)
def test_a_script_is_told_what_does_not_fit(game, move, choice, why):
    with pytest.raises(InputError, match=why):
        scripted(game, move, choice, dice=[[1]])


def test_v8_and_the_memo_play_as_python_does(game):
    scenario = fight(game)
    expected = play_in_python(scenario, 1, 0, 60, True)
    assert job_for(scenario).play(1, 0, 60, True) == expected
    assert job_for(scenario, WORTH_REMEMBERING).play(1, 0, 60, True) == expected


def test_the_best_choice_in_a_list_is_found(game):
    plain, shrewd = (fight(game, [FIGHTERS[0] | {"agent": id}, FIGHTERS[1]]) for id in ("plain", "shrewd"))
    best = hybor.odds(plain, best="Ada").best
    assert best.chances.wins["A"] == pytest.approx(hybor.odds(shrewd).wins["A"])
    assert (best.mistakes[0].answer["at"], best.mistakes[0].better["at"]) == (1, 2)


@pytest.mark.parametrize(("given", "named"), [((), "Bob"), (("--set", "targets=Bob, Cal"), "Bob, Cal")])
def test_the_odds_of_an_action_take_its_targets(given, named):
    result = run("odds", FOLDER / "scenarios" / "demo.toml", "--game", FOLDER, "--action", "blast", *given)
    assert (result.exit_code, f"Targets: {named}" in result.output) == (0, True)


def test_the_sheet_offers_lists_and_leaves_texts_and_several_targets(game):
    assert set(automated_by_sheet(game).actions) == {"strike", "tend"}


QUESTION = """
class Coin(Record):
    name: str = trait("")

def first(table: Table, me: Fighter) -> int:
    return 1

@question({options})
def which(table: Table, me: Fighter, option: {option}) -> Stance | None:
    return None

@action()
def pick(table: Table, me: Fighter{more}) -> None:
    {call}
"""


@pytest.mark.parametrize(
    ("wrong", "why"),
    [
        ({"option": "Coin", "call": "table.ask(which, me)"}, r"write `table.choose\(which, me, among\)`"),
        ({"option": "list[int]"}, "a text, a fighter or a record; `table.choose` gives the list"),
        ({"options": "default=first"}, r"`first` must take \(table, me, among\)"),
        ({"options": "most=first"}, "`most` has no effect"),
        ({"call": "table.choose(which, me, table.fighters)"}, "where list of int is needed"),
        ({"more": ", targets: Targets[Fighter] = []"}, "`targets` cannot have a default"),
    ],
)
@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
def test_a_designer_is_given_a_line_and_a_true_hint(tmp_path, wrong, why):
    right = {"options": "", "option": "int", "more": "", "call": "table.choose(which, me, [1, 2])"}
    with pytest.raises(GameError, match=rf"__init__.py:\d+: .*{why}"):
        compile_game(tiny_game(tmp_path, after=QUESTION.format(**right | wrong)))


def striking(game, world):
    """Ada strikes Bob with a 1."""
    return one_move(game, world, "strike", {"me": 0, "foe": 1}, [{"step": "roll", "pool": "1d3", "thrown": [1]}]).moves[
        0
    ]


@contextmanager
def opened(export, platform):
    [shipped] = find_shipped(export.foundry if platform is FoundryPlatform else export.roll20)
    with export.game.in_force(), platform(shipped, export.game) as table:
        table.lay(world := fight(export.game).world)
        yield table, world


@pytest.mark.parametrize(("left", "wounds"), [(CHARMS[1:], 2), ([CHARMS[0], CHARMS[2]], 0)])
def test_in_foundry_an_answer_follows_its_entry_or_is_asked_again(export, left, wounds):
    with opened(export, FoundryPlatform) as (foundry, world):
        move = striking(export.game, world)
        foundry.do("loadDice", move.steps)
        foundry.do("startAction", {"id": "strike", "inputs": move.inputs, "fighterInputs": []}, "ann")
        foundry.run("await fighters[0].update({ system: { charms } });", charms=left)
        foundry.do(
            "click", "ann", -1, f"[data-answer='{json.dumps({'at': 1, 'entry': CHARMS[1]}, separators=(',', ':'))}']"
        )
        assert foundry.observe().fighters[1]["wounds"] == wounds
        assert foundry.run("return game.messages.contents.at(-1).content;").count("Which charm?") == 1


def test_in_foundry_a_hidden_target_is_not_named_and_undo_heals_every_target(export):
    with opened(export, FoundryPlatform) as (foundry, world):
        nobody = {"step": "ask", "question": "spare", "answer": None}
        [move] = one_move(export.game, world, "blast", {"me": 0, "targets": [2, 0, 1]}, [nobody]).moves
        foundry.run("await fighters[2].token.update({ hidden: true });")
        foundry.do("loadDice", move.steps)
        start = "const [actor] = fighters, targets = [2, 0, 1].map((at) => fighters[at].uuid);"
        foundry.run(start + "await game.system.api.startAction('blast', { actor, inputs: { targets }, ask: false });")
        foundry.do("click", "ann", -1, "[data-answer='null']")
        stored = foundry.run("return game.messages.contents.at(-1).content;")
        assert "Someone, Ada, Bob" in stored
        assert "Cal" not in stored
        assert all(each["wounds"] for each in foundry.observe().fighters)
        foundry.do("click", "gm", -1, "[data-undo]")
        assert [each["wounds"] for each in foundry.observe().fighters] == [0, 0, 0]


def test_in_the_mod_a_button_does_not_land_on_the_entry_that_took_its_place(export):
    with opened(export, ModDriver) as (mod, world):
        mod.begin(striking(export.game, world))
        assert labels(mod.posts[-1:]) == ["Bone", "Bone #2", "none"]
        was, now = (
            attributes_of(mod.layout, world["fighters"][0] | {"charms": each})
            for each in (CHARMS, [*CHARMS[:1], *CHARMS[:0:-1]])
        )
        button = mod.posts[-1].buttons[0]
        for name in (name for name in now if now[name] != was[name]):
            mod.sandbox.edit(f"{character_id(0)}.{name}", {"current": now[name]})
        mod.sandbox.send("gm", button.command)
        assert mod.observe().fighters[1]["wounds"] == 2


def test_in_the_mod_the_gm_may_aim_at_the_selection_and_a_token_counts_once(export):
    with opened(export, ModDriver) as (mod, _):
        [how_many] = mod.type("gm", "act blast", token_id(0))
        assert labels([how_many]) == ["0", "1", "2", "3", "The selected tokens"]
        asked = mod.sandbox.send("gm", how_many.buttons[-1].command, [token_id(2), token_id(1)])
        assert labels(asked[-1:]) == ["Cal", "Bob", "none"]
        mod.type("gm", "cancel")
        asked = mod.sandbox.send("gm", mod.sandbox.with_targets(how_many.buttons[2].command, [token_id(1)] * 2))
        assert labels(asked[-1:]) == ["Bob", "none"]


def test_in_the_mod_a_refused_text_is_asked_again_with_its_reason(export):
    with opened(export, ModDriver) as (mod, _):
        asked = mod.type("gm", f"act mock --foe {token_id(1)}", token_id(0))[-1]
        again = mod.sandbox.send("gm", mod.sandbox.expanded(asked.buttons[0].command, answer=lambda _: "Ada"))[-1]
        assert (again.rows[1], labels([again])) == ("that name is taken", ["✎ Type it", "Bob"])


TYPED = """
def usual(table: Table, me: Fighter) -> str:
    return "Ha"

@question(default=usual, note={note})
def cry(table: Table, me: Fighter, option: str) -> Stance | None:
    return None

@action()
def strike(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    foe.wounds = min(6, foe.wounds + int(table.ask(cry, me) != "Ha"))
"""


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
@pytest.mark.parametrize("note", [False, True])
def test_verify_passes_a_mod_whose_only_question_is_typed(tmp_path, note):
    game = tiny_game(tmp_path, strike=TYPED.format(note=note))
    [shipped] = find_shipped(hybor.export(game, tmp_path / "out", to="roll20").roll20)
    with game.in_force(), ModDriver(shipped, game) as mod:
        who_answers(mod)
        questions(mod)
        assert any(each.waits for each in mod.examples)


def test_an_agent_may_not_target_one_fighter_twice(game):
    with game.in_force(), pytest.raises(GameError, match="the same target twice"):
        table = MoveRecorder(game, fight(game).world, Generator(0))
        game.actions["blast"](table, table.fighters[0], [table.fighters[1]] * 2)


@pytest.mark.slow
def test_the_exports_pass_verify(export):
    assert hybor.verify(export.foundry.parent.parent, game=FOLDER, quick=True).differences == ()
