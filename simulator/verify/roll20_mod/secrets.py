"""Checks of who a card speaks as, and of what players read about a token on the GM's layer."""

from collections.abc import Sequence

from hybor_core.locale import msg
from simulator.platforms.roll20_mod.sandbox import EVERYONE, GM, Post
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.roll20_mod.campaign import character_id, token_id
from simulator.verify.roll20_mod.driver import ModDriver
from simulator.verify.session.examples import Watcher, first

_HIDDEN = {"layer": "gmlayer"}


def _lines(posts: Sequence[Post], to: str) -> list[str]:
    return [line for each in posts if each.to == to for line in each.lines]


def _heard_by_players(posts: Sequence[Post]) -> str:
    return str([(each.speaker, each.rows) for each in posts if each.to != GM])


def check_hidden_tokens(mod: ModDriver) -> None:
    """A hidden extra is "someone" to its foe, and has no line at all when a fight begins. The GM reads everything."""
    if mod.is_first_release:
        raise NotReachedError(msg("an earlier Hybor wrote this export"))
    world, what = mod.examples.unhurt(), msg("a hidden token")
    mod.lay(world)
    table, name, someone = Watcher(mod.game, world, 0), world["fighters"][1]["name"], mod.said("mod.someone")
    table.make("begin_fight")
    told = mod.play(table.moves[0]).lines
    mod.lay(world)
    mod.sandbox.edit(token_id(1), _HIDDEN)
    expect(what, [line for line in told if name not in line], mod.play(table.moves[0]).lines)
    expect(what, [], [each for each in (name, someone) if each in _heard_by_players(mod.posts)])
    expect(what, [], [line for line in told if name in line and line not in _lines(mod.posts, GM)])

    duels = (each for each in mod.examples if {each.inputs.get("me"), each.inputs.get("foe")} == {0, 1})
    fitting = (each for each in duels if each.inputs["me"] == 1 and not each.is_player(1) and each.move.dice)
    example = first(fitting, msg("no extra was seen to act on a player character"))
    name = example.world["fighters"][1]["name"]
    mod.lay(example.world)
    told = mod.play(example.move).lines
    expect(msg("who speaks"), {name}, {each.speaker for each in mod.posts if each.lines})
    for hidden in ([1], [0, 1, 2]):
        mod.lay(example.world)
        mod.sandbox.do(*(("edit", token_id(at), _HIDDEN) for at in hidden))
        seen = [line.replace(name, someone) for line in told if hidden == [1]]
        expect(what, seen, mod.play(example.move).lines)
        expect(what, False, name in _heard_by_players(mod.posts))
    expect(what, told, _lines([each for each in mod.posts if each.archived], GM))
    owner = mod.sandbox.name_of(mod.owner(0))
    expect(what, [line.replace(name, someone) for line in told], _lines(mod.posts, owner))


def check_speakers(mod: ModDriver) -> None:
    """A player character's card is posted as that character."""
    if mod.is_first_release:
        raise NotReachedError(msg("an earlier Hybor wrote this export"))
    rolls = (each for each in mod.examples if each.inputs.get("me") == 0 and each.move.dice)
    example = first(rolls, msg("no action was seen to roll dice"))
    mod.lay(example.world)
    mod.play(example.move)
    speakers = {each.speaker for each in mod.posts if each.to == EVERYONE and each.lines}
    expect(msg("who speaks"), {f"character|{character_id(0)}"}, speakers)
