"""Cards that wait, in Foundry: slow dice, players who leave, typed notes, and the GM's way through."""

from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.moves import Move
from simulator.verify.foundry.suite.cards import asking, plain_roll
from simulator.verify.foundry.suite.in_play import token_spots
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.on_the_map import striding
from simulator.verify.session.examples import Examples

# Within the time that a player is given, and past that after which the card says so.
_SLOW = 60_000
_MOST_WRITES = 8
_THROW_SLOWLY = """
  const name = `${game.system.id}.roll`;
  const usual = CONFIG.queries[name];
  CONFIG.queries[name] = async (asked) => {
    CONFIG.queries[name] = usual;
    await new Promise((resolve) => setTimeout(resolve, delay));
    return usual(asked);
  };
"""


def _start(tester: Tester, move: Move, user: str) -> None:
    named = [each.name for each in tester.game.actions[move.id].parameters if each.kind.is_reference]
    tester.do("loadDice", move.steps)
    tester.do("startAction", {"id": move.id, "inputs": move.inputs, "fighterInputs": named}, user)


def _expect_awaited(tester: Tester, key: str) -> None:
    words = tester.texts.fill(f"ui.{key}", {"who": "ann"})
    shown = [tester.read(user, -1, "[data-awaits]") for user in ("gm", "bob")]
    tester.expect(msg("who is awaited"), shown, [[words]] * 2)


def _players_question(tester: Tester) -> list[tuple[Plain, Move]]:
    tester.skip_first_release()
    return [each for each in asking(tester, gm=False) if each[1].questions[0]["who"] == 0]


def slow_dice(tester: Tester) -> None:
    """Everyone sees whose dice are awaited. They count when they come, unless the GM has rolled first."""
    tester.skip_first_release()
    found = plain_roll(tester)
    if not found or next(step for step in found[1].steps if step.get("thrown"))["who"] != 0:
        return
    world, move = found
    for is_gms in (False, True):
        tester.platform.lay(world)
        tester.run(_THROW_SLOWLY, "ann", delay=_SLOW)
        _start(tester, move, "ann")
        tester.do("elapse", _SLOW // 10)
        _expect_awaited(tester, "waiting_for")
        tester.expect(msg("a player’s controls"), tester.read("ann", -1, "button"), [])
        if is_gms:
            tester.do("click", "gm", -1, "[data-roll-instead]")
            tester.expect_world(msg("slow dice"), move.world)
        tester.do("elapse", _SLOW)
        tester.expect_world(msg("slow dice"), move.world)
        by_gm = [tester.texts.fill("ui.by_gm.rolled", {"who": world["fighters"][0]["name"]})] * is_gms
        shown = [tester.read("bob", -1, each) for each in ("[data-line]", "[data-by-gm]", "[data-awaits]")]
        tester.expect(msg("slow dice"), (len(tester.messages()), shown), (1, [tester.lines(move), by_gm, []]))


def interrupted_move(tester: Tester) -> None:
    """Wherever the GM's browser crashes in a move, it is whole or never was, for them or for another GM."""
    tester.skip_first_release()
    if found := plain_roll(tester):
        _interrupt(tester, *found)
    if any(event.moves for event in tester.game.events.values()):
        [(example, _), *_] = striding(tester.game, Examples(tester.game, present=False))
        _interrupt(tester, example.world, example.move)


def _interrupt(tester: Tester, world: Plain, move: Move) -> None:
    for writes in range(_MOST_WRITES):
        tester.platform.lay(world)
        before = token_spots(tester)
        tester.do("stall")
        _start(tester, move, "gm")
        is_cut = tester.do("crashAfter", writes)
        tester.do("elapse", _SLOW * (writes % 2))
        tester.do("connect", "gm", tester.language)
        tester.do("elapse", _SLOW)
        is_whole = bool(tester.messages())
        tester.expect_world(msg("a move that a reload interrupts"), move.world if is_whole else world)
        if not is_whole:
            tester.expect(msg("a move that a reload interrupts"), token_spots(tester), before)
        warned = sum(each.get("notice") == tester.ui("interrupted") for each in tester.do("log"))
        tester.expect(msg("a move that a reload interrupts"), warned, int(writes > 0 and not is_whole))
        if not is_cut or (is_whole and writes % 2):
            break


def absent_player(tester: Tester) -> None:
    """The GM is told when the awaited player leaves, and the player when they are back."""

    def told() -> list[str]:
        return sorted({each["to"] for each in tester.do("log") if each.get("notice") == tester.ui("your_answer")})

    for world, move in _players_question(tester):
        tester.platform.lay(world)
        tester.open_card(move)
        tester.expect(msg("who is awaited"), told(), ["ann"])
        tester.do("disconnect", "ann")
        tester.expect(msg("who is awaited"), told(), ["gm", "gm2"])
        _expect_awaited(tester, "waiting_for_absent")
        tester.do("connect", "ann", tester.language)
        tester.expect(msg("who is awaited"), told(), ["ann"])


def way_through(tester: Tester) -> None:
    """A GM who is held up is asked what to do, and a player only told. A deleted card holds nothing."""
    for world, move in _players_question(tester):
        tester.platform.lay(world)
        tester.open_card(move)
        _start(tester, move, "gm")
        ways = [tester.ui(f"clear.{how}") for how in ("cancel", "wait")]
        tester.expect(msg("the GM’s way through"), tester.read("gm", "window", "button")[-2:], ways)
        tester.do("click", "gm", "window", '[data-action="cancel"]')
        statuses = [tester.find("gm", at, ".rules-card")[0].attributes["data-status"] for at in (0, 1)]
        tester.expect(msg("the GM’s way through"), statuses, ["undone", "waiting"])
        tester.run("await game.messages.contents.at(-1).delete();")
        tester.platform.play(move)
        tester.expect_world(msg("a deleted card"), move.world)

        tester.platform.lay(world)
        tester.open_card(move)
        _start(tester, move, "gm")
        if tester.find("gm", "window", '[data-action="answer0"]'):
            tester.do("loadDice", [])
            tester.do("click", "gm", "window", '[data-action="answer0"]')
            answered = tester.texts.fill("ui.by_gm.answered", {"who": world["fighters"][0]["name"]})
            tester.expect(msg("the GM’s way through"), tester.read("bob", 0, "[data-by-gm]"), [answered])


def typed_rulings(tester: Tester) -> None:
    """A ruling that the GM types replaces the usual one, and what is being typed outlives a change to the card."""
    tester.skip_first_release()
    noted = [each for each in asking(tester, gm=True) if tester.game.questions[each[1].questions[0]["question"]].note]
    for world, move in tester.some(noted[:1], msg("no question was seen to take a note")):
        at = list(move.steps).index(move.questions[0])
        field = f'[data-at="{at}"] [data-note]'
        tester.platform.lay(world)
        tester.open_card(move)
        offered = [each.attributes for each in tester.find("gm", -1, f'[data-at="{at}"] [data-answer]:not([disabled])')]
        tester.do("typeIn", "gm", -1, field, "half")
        tester.run("await game.messages.contents.at(-1).update({ content: 'changed' });")
        tester.do("key", "gm", -1, field, "Enter")
        chosen = tester.find("gm", -1, f'[data-at="{at}"] [aria-pressed="true"]')[0].attributes["data-answer"]
        usual = next(each["data-answer"] for each in offered if each["aria-pressed"] == "true")
        tester.expect("a note", chosen != usual, len(offered) == 2)
        tester.expect("a note", any("half" in line for line in tester.read("bob", -1, "[data-line]")), True)
        tester.do("typeIn", "gm", -1, field, "whole")
        tester.do("blur")
        tester.expect("a note", any("whole" in line for line in tester.read("bob", -1, "[data-line]")), True)
