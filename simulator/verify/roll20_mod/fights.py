"""Checks of a fight's frame: the tracker, whose turn it is, tokens and distances."""

import json
from collections.abc import Sequence

from exporters.roll20.characters import attributes_of
from hybor_core.engine import loop
from hybor_core.engine.fields import Role
from hybor_core.engine.kinds import fields_of
from hybor_core.engine.world import Plain
from hybor_core.language import tr
from simulator.duels.moves import Move
from simulator.platforms.roll20_mod.sandbox import EVERYONE, GM, Post
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.roll20_mod import campaign
from simulator.verify.roll20_mod.campaign import OTHER_PAGE, PAGE, STRANGER, character_id, controller, token_id
from simulator.verify.roll20_mod.examples import Watcher
from simulator.verify.roll20_mod.platform import dice_of, find_button
from simulator.verify.roll20_mod.questions import found
from simulator.verify.roll20_mod.trial import Trial, labels

_FOREIGN_ROW = {"id": "-1", "pr": "3", "custom": "Torch"}
_ROUNDS, _QUICK_MOVES = 3, 5


def _expect_prompt(trial: Trial, move: Move, posts: Sequence[Post]) -> None:
    """The last thing posted says what comes next."""
    if loop.last_side(Watcher(trial.game, move.world, 0), False) != loop.UNDECIDED:
        key, button = "mod.decided", "mod.button.end"
    elif move.next_actor is None:
        key, button = "mod.round_over", "mod.button.round"
    else:
        actor = trial.fighters[move.next_actor]
        for reader in (GM, controller(actor)):
            [*_, last] = trial.sandbox.read_by(reader, posts)
            expect(move.id, trial.said("mod.turn", name=actor["name"]), last.rows[0])
            if actor["player"]:
                expect(move.id, trial.menu(controller(actor), token_id(actor["index"]))[0].buttons, last.buttons)
        return
    expect(move.id, [(GM, (f"{trial.said(key)} {trial.said(button)}",))], [(each.to, each.rows) for each in posts[-1:]])


def check_french_fight(trial: Trial) -> None:
    """The GM's questions are left to their defaults, and another script's row stays in the tracker."""
    table = Watcher(trial.game, trial.lay_three("fr"), 0)
    table.play(_ROUNDS)
    trial.sandbox.edit("campaign", {"turnorder": json.dumps([_FOREIGN_ROW])})
    for move in table.moves[: _QUICK_MOVES if trial.quick else None]:
        trial.expect_move(move, trial.play(move))
        _expect_prompt(trial, move, trial.posts)
        rulings = [step for step in move.questions if trial.game.questions[step["question"]].gm]
        offers = [each for each in trial.posts if any(" change " in button.command for button in each.buttons)]
        expect("change", len(rulings), len(offers))
        [divider, foreign] = [row for row in trial.tracker() if row["id"] == "-1"]
        expect("turnorder", [move.world["round"], PAGE, _FOREIGN_ROW], [divider["pr"], divider["_pageid"], foreign])
        expect("turnorder", trial.said("mod.round"), divider["custom"].partition(" ")[2])
    trial.expect_only("end", trial.click(GM, trial.type(GM, ""), "end"), EVERYONE, "mod.ended")
    expect("end", [_FOREIGN_ROW], trial.tracker())
    tracks = [name for name, spec in fields_of(trial.game.fighter).items() if spec.role is Role.TRACK]
    blank = {name: trial.blank[name] for name in tracks}
    trial.expect_state("end", [each | blank for each in move.world["fighters"]])
    trial.refused(GM, "undo", "mod.error.too_late")
    # Outside a fight the tracker is the table's, for the free macros.
    rolled = [{"id": token_id(0), "pr": 7}]
    trial.sandbox.edit("campaign", {"turnorder": json.dumps(rolled)})
    trial.sandbox.edit(token_id(0), {"bar1_value": "x"})
    expect("turnorder", rolled, trial.tracker())
    trial.refused(GM, "end", "mod.error.no_fight")


def _listed(trial: Trial) -> list[str]:
    return sorted(row["id"] for row in trial.tracker() if row["id"] != "-1")


def _make(trial: Trial, move: Move, words: str, *selected: str) -> None:
    trial.posts = trial.sandbox.send(GM, words, selected, after=[("load", dice_of(move.steps))])
    for step in move.questions:
        if not trial.game.questions[step["question"]].gm:
            trial.answer(step)
    trial.expect_move(move, trial.observe())


def check_tracker(trial: Trial) -> None:
    world = trial.lay_three()
    world["fighters"][2]["arrives"] = 1
    table = Watcher(trial.game, world, 0)
    for id in ("begin_fight", "begin_round", "add_latecomer"):
        table.make(id)
    for words in ("round", "join", "leave", "end"):
        trial.refused(GM, words, "mod.error.no_fight", token_id(0))
    trial.sandbox.edit(GM, {"_lastpage": OTHER_PAGE})
    trial.refused(GM, "start", "mod.error.no_fighter")
    trial.sandbox.do(
        ("edit", GM, {"_lastpage": PAGE}),
        ("edit", token_id(2), {"layer": "gmlayer"}),
        ("edit", "campaign", {"playerpageid": OTHER_PAGE}),
    )
    _make(trial, table.moves[0], f"{trial.command} start")
    expect("start", [token_id(0), token_id(1)], _listed(trial))
    expect("initiativepage", True, bool(trial.sandbox.seen["campaign"]["initiativepage"]))
    trial.refused(GM, "start", "mod.error.fighting")
    next_round = find_button(trial.type(GM, ""), trial.said("mod.button.round")).command
    _make(trial, table.moves[1], next_round)
    trial.refused(GM, next_round, "mod.error.used")
    for _ in range(2):
        _make(trial, table.moves[2], f"{trial.command} join", token_id(0), token_id(2))
        expect("join", [*map(token_id, range(3))], _listed(trial))
        trial.type(GM, "undo")
        expect("undo", [token_id(0), token_id(1)], _listed(trial))
    posts = trial.click(GM, trial.type(GM, ""), "leave", token_id(1))
    expect("leave", ([token_id(0)], [trial.said("mod.button.end")]), (_listed(trial), labels(posts)))
    trial.sandbox.do(("destroy", token_id(0)))
    expect("destroy", False, token_id(0) in trial.saved["kept"])


def check_odd_fights(trial: Trial) -> None:
    """The first round may still wait for an answer, the last fighter may have left, and the tracker may be damaged."""
    trial.lay_three()
    for under_way in ({"round": 0, "members": [token_id(1)]}, {"round": 1, "members": []}):
        trial.sandbox.do(("restart", {trial.name: trial.saved | {"fight": {"page": PAGE, **under_way}}}))
        trial.refused(GM, "start", "mod.error.fighting")

    trial.sandbox.edit("campaign", {"turnorder": "{"})
    trial.sandbox.errors_expected = True
    [failure] = trial.type(GM, "end")
    trial.sandbox.errors_expected = False
    said = trial.said("mod.error.failed", error="")
    expect("turnorder", (GM, said, 1), (failure.to, failure.rows[0][: len(said)], len(trial.sandbox.logs)))


def check_lone_start(trial: Trial) -> None:
    """One selected token is a selection too. A tracker that was emptied holds `[]`, where a new one holds nothing."""
    world = trial.lay_three()
    table = Watcher(
        trial.game, world | {"fighters": [each | {"arrives": each["index"]} for each in world["fighters"]]}, 0
    )
    table.make("begin_fight")
    trial.sandbox.edit("campaign", {"turnorder": "[]"})
    _make(trial, table.moves[0], f"{trial.command} start", token_id(0))
    expect("start", [token_id(0)], _listed(trial))


def _shown(trial: Trial, id: str) -> tuple[list[str], str, str]:
    token = trial.sandbox.token(id)
    return sorted(filter(None, token["statusmarkers"].split(","))), token["bar1_value"], token["bar1_max"]


def _should_show(trial: Trial, fighter: Plain, *others: str) -> tuple[list[str], str, str]:
    sheet, world = trial.game.sheet, {"round": 0, "scene": trial.blank_scene, "sides": [], "fighters": [fighter]}
    [me] = Watcher(trial.game, world, 0).fighters
    markers = {status.marker for status in sheet.statuses if status.holds(me)} | set(others)
    sizes = [(gauge.size(me), getattr(me, gauge.spent)) for gauge in sheet.gauges if gauge.health]
    bar = [str(sum(max(0, size - spent) for size, spent in sizes)), str(sum(size for size, _ in sizes))]
    value, most = bar if sizes else ("", "")
    return sorted(markers | ({"dead"} if trial.game.turns.is_out(me) else set())), value, most


def check_tokens(trial: Trial) -> None:
    """A new token is painted, and what is not the Mod's is left alone."""
    _, extra, _ = trial.lay_three()["fighters"]
    trial.sandbox.do(
        ("add", {"_type": "character", "_id": "-Door", "name": "Door"}),
        ("add", campaign.attribute("-Door", "player", "0")),
        *(("add", campaign.attribute("-Door", cell.name, "0")) for cell in trial.layout.cells if len(cell.path) > 1),
        ("add", campaign.token("-TokenDoor", "-Door", bar1_value="5", statusmarkers="dead")),
        ("add", campaign.token("-TokenTree", "")),
    )
    trial.sandbox.do(("add", campaign.token("-TokenTwin", character_id(1), statusmarkers="ninja-mask@2,dead@1")))
    expect("add:graphic", _should_show(trial, extra, "ninja-mask@2"), _shown(trial, "-TokenTwin"))
    trial.sandbox.edit("-TokenDoor", {"bar1_value": "4"})
    expect(
        "-TokenDoor", ((["dead"], "4", ""), False), (_shown(trial, "-TokenDoor"), "-TokenDoor" in trial.saved["kept"])
    )
    trial.refused(GM, "menu", "mod.error.no_fighter", "-TokenDoor", "-TokenTree")


def check_health(trial: Trial) -> None:
    """Extras of one character are apart, and edits of a sheet or of a bar count."""
    health = [gauge for gauge in trial.game.sheet.gauges if gauge.health]
    if not health:
        raise NotReachedError(tr("the game has no health gauge", "le jeu n’a pas de jauge de santé"))
    hero, extra, _ = trial.lay_three()["fighters"]
    trial.sandbox.do(("add", campaign.token("-TokenTwin", character_id(1))))
    spent = health[0].spent
    trial.type(GM, f"set -TokenTwin {spent} 1")
    expect("set", _should_show(trial, extra | {spent: 1}), _shown(trial, "-TokenTwin"))
    expect("set", _should_show(trial, extra), _shown(trial, token_id(1)))
    trial.sandbox.edit(f"{character_id(0)}.{spent}", {"current": "1"})
    expect("change:attribute", _should_show(trial, hero | {spent: 1}), _shown(trial, token_id(0)))
    trial.sandbox.do(
        ("destroy", f"{character_id(0)}.{spent}"), ("add", campaign.attribute(character_id(0), spent.upper(), "0"))
    )
    expect("add:attribute", _should_show(trial, hero), _shown(trial, token_id(0)))

    full = int(_should_show(trial, extra)[1])
    for typed, lost in ((full + 5, 0), (-3, full), (full - 1, 1), ("x", 1)):
        trial.sandbox.edit(token_id(1), {"bar1_value": str(typed)})
        wanted = extra | {spent: lost if len(health) == 1 else 0}
        expect("bar1_value", _should_show(trial, wanted), _shown(trial, token_id(1)))
        expect("bar1_value", wanted[spent], trial.saved["kept"].get(token_id(1), {}).get(spent, 0))

    _check_linked_bar(trial, spent)
    _check_unmarked_characters(trial, hero, extra, spent)


def _check_linked_bar(trial: Trial, spent: str) -> None:
    """Once linked, the sheet speaks for the token, and the bar is the attribute's."""
    trial.sandbox.do(("add", campaign.attribute(character_id(1), "gold", "777")))
    trial.sandbox.edit("-TokenTwin", {"bar1_link": f"{character_id(1)}.gold", "bar1_value": "0"})
    [menu] = trial.type(GM, "menu", "-TokenTwin")
    expect("bar1_link", "Extra", menu.rows[0])
    expect("bar1_link", ["0"], [each.label for each in menu.buttons if f" {spent} " in each.command])
    trial.type(GM, f"set -TokenTwin {spent} 1")
    attributes = trial.sandbox.attributes(character_id(1))
    expect("bar1_link", ["1", "777"], [attributes[spent], attributes["gold"]])
    trial.sandbox.edit("-TokenTwin", {"bar1_link": "", "represents": character_id(2)})
    expect("represents", False, "-TokenTwin" in trial.saved["kept"])


def _check_unmarked_characters(trial: Trial, hero: Plain, extra: Plain, spent: str) -> None:
    """A character made for the free macros does not say whether it is a player's."""
    trial.lay_three()
    trial.sandbox.do(*(("destroy", f"{character_id(index)}.player") for index in (0, 1)))
    for index, fighter in enumerate((hero | {spent: 1}, extra)):
        trial.type(GM, f"set {token_id(index)} {spent} 1")
        wanted = attributes_of(trial.layout, fighter)
        expect("player", wanted[spent], trial.sandbox.attributes(character_id(index))[spent])


def check_distances(trial: Trial) -> None:
    """Lockstep sets tokens a whole number of metres apart. Here they stand anywhere, and the distance is overridden."""
    actions = trial.game.actions
    measured = {id: each for id, action in actions.items() for each in action.parameters if each.bounds.measured}
    lack = tr("no action measures a distance to a foe", "aucune action ne mesure de distance à un adversaire")
    example, move = found(trial, lambda each, _: each.action in measured and each.inputs.get("foe") is not None, lack)
    parameter = measured[move.id]
    given, far = example.inputs[parameter.name], parameter.bounds.most
    # A square's size and unit, the squares across and down, and the metres that they make.
    gaps: list[tuple[int, str, float, float, int]] = [
        (2, "m", 0, (far - 1) / 2, far - 1),
        (2, "m", 0, far, far),
        (5, "ft", 1, 1, 1),
        (9, "m", -1, 1, 9),
        (9, "m", 0.5, 0, 4),
        (9, "m", 1, 1.5, 16),
    ]
    for size, unit, across, down, metres in (gap for gap in gaps if min(gap[-1], far) != given):
        trial.lay(example.world)
        player, command = trial.command_for(move.id, example.inputs)
        steps = [
            ("edit", PAGE, {"scale_units": unit, "scale_number": size}),
            ("place", token_id(example.inputs["me"]), {"left": 105, "top": 35}),
            ("place", token_id(example.inputs["foe"]), {"left": 105 + across * 70, "top": 35 + down * 70}),
            ("load", dice_of(move.steps)),
        ]
        trial.posts = trial.sandbox.send(player, f"{command} --{parameter.name} {given}", after=steps)
        trial.expect_only(command, trial.posts[:1], EVERYONE, "mod.overridden", given=given, measured=min(metres, far))
        for step in move.questions:
            trial.answer(step)
        trial.expect_move(move, trial.observe())
    trial.lay(example.world)
    trial.begin(move)
    expect(command, [], [each.rows for each in trial.sandbox.read_by(STRANGER, trial.posts) if not each.lines])
