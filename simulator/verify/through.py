"""Playing one scenario through an export, beside the rules."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Literal

from exporters.export import export
from exporters.provenance import TARGETS, Target
from exporters.roll20.macros import macros_of
from exporters.roll20.sheet.offers import automated_by_sheet
from hybor_core.engine.names import LOOP_MOVES, loop_moves
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.locale import msg
from hybor_core.parsing.problems import Problems, join
from simulator.duels.play import Duel, duel_by_moves
from simulator.duels.rolls import LoneRoll
from simulator.duels.script import starting_world
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import Difference
from simulator.verify.foundry.checks import difference_in_foundry
from simulator.verify.game_source import GameSource
from simulator.verify.moves import Case, unplayable
from simulator.verify.roll20.checks import difference_in_macros
from simulator.verify.roll20_mod.checks import difference_in_mod
from simulator.verify.roll20_sheet.checks import difference_in_sheet
from simulator.verify.shipped import Shipped, find_exports, read_shipped
from simulator.verify.worker import Worker

On = Literal["foundry", "roll20", "sheet", "macros"]
# Foundry's tokens are friendly, hostile or neutral.
_MOST_SIDES = 3


def duel_through(
    scenario: Scenario, on: On, *, path: Path | None = None, seed: int | None = None, fight: int | None = None
) -> tuple[Duel, Difference | None]:
    """Play in the rules and on one part of an export, and give the first difference. `roll20` is the Mod.

    Args:
        path: An export. Left out, a fresh one is made from the scenario's game and rules.
        fight: As for `duel`, it leaves the script aside.
    """
    if fight is not None:
        scenario = replace(scenario, script=None, expect=None)
    _require_playable(scenario, on)
    played, moves = duel_by_moves(scenario, seed, fight or 0)
    case = Case("duel", starting_world(scenario), moves)
    target: Target = "foundry" if on == "foundry" else "roll20"
    with tempfile.TemporaryDirectory() as scratch, Worker() as worker:
        if path is None:
            export(scenario.game, scratch, to=target)
        try:
            shipped = _export_for(scenario, target, path or Path(scratch))
            return played, worker.call(_play, on, shipped, GameSource.of(scenario.game), case, played.rolls)
        except BrokenError as error:
            return played, Difference("mod" if on == "roll20" else on, str(path or ""), str(error))


def _require_playable(scenario: Scenario, on: On) -> None:
    game, script, problems = scenario.game, scenario.script, Problems(scenario.source)
    actions, rolls = [*game.actions, *loop_moves(game)], []
    if on == "sheet":
        sheet = automated_by_sheet(game)
        actions, rolls = [*sheet.actions, *LOOP_MOVES], list(sheet.buttons)
        if script and script.moves and any(map(game.abilities.concern, starting_world(scenario)["fighters"])):
            problems.add("fighters", msg("the sheet’s buttons use no ability: try --on roll20, which is the Mod"))
    elif on == "macros":
        actions, rolls = [], list(dict.fromkeys(each.roll for each in macros_of(game, "en") if each.roll))
    elif len(scenario.sides) > _MOST_SIDES:
        cause = msg("a VTT tells {most_sides} sides apart at most", most_sides=_MOST_SIDES)
        raise InputError(f"{scenario.source}: {cause}")
    if on in ("sheet", "macros") and not (script and (script.moves or script.rolls)):
        cause = msg("--on {on} plays no whole fight: list `rolls`, or for the sheet `moves`", on=on)
        problems.add("script", cause)
    elif script and script.moves == [] and not script.rolls:
        problems.add("script.moves", msg("there is no move to compare"))
    listed = (
        [("moves", "action", script.moves or [], actions), ("rolls", "roll", script.rolls, rolls)] if script else []
    )
    for key, tag, entries, offered in listed:
        for at, entry in enumerate(entries):
            place, others = join(f"script.{key}", at), ", ".join(offered) or msg("none")
            if entry[tag] not in offered:
                cause = msg(
                    "--on {on} cannot play `{entry}` here; under `{key}` it plays: {others}",
                    on=on,
                    entry=entry[tag],
                    key=key,
                    others=others,
                )
                problems.add(place, cause)
            elif on == "sheet" and tag == "roll" and "mode" in entry:
                problems.add(place, msg("a sheet works `mode` out itself"))
    problems.raise_any()


def _export_for(scenario: Scenario, target: Target, path: Path) -> Shipped:
    others = [path / each for each in TARGETS if each != target]
    # Damage to the other target's files has no bearing on this duel.
    for shipped in (read_shipped(place) for place in find_exports(path) if place.parent not in others):
        if (shipped.record.target, shipped.record.game) == (target, scenario.game.id):
            return shipped
    id = scenario.game.id
    raise InputError(msg("{path}: there is no {target} export of {id} here", path=path, target=target, id=id))


def _play(on: On, shipped: Shipped, source: GameSource, case: Case, rolls: tuple[LoneRoll, ...]) -> Difference | None:
    """The first difference on one part of an export. It runs in the worker."""
    game = source.load()
    with game.in_force():
        if on == "macros":
            return difference_in_macros(shipped, game, rolls)
        if on == "sheet":
            return difference_in_sheet(shipped, game, case, rolls)
        found = (difference_in_foundry if on == "foundry" else difference_in_mod)(shipped, game, case)
        return Difference(found.part, case.subject, cause) if found and (cause := unplayable(game, case)) else found
