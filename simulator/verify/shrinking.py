"""From a failing case to the smallest that still fails, and from that to a scripted duel."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from hybor_core.engine.fields import WRITTEN_BY_USERS, Role
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import fields_of
from hybor_core.engine.world import Plain, blank_record, encode
from hybor_core.files.house_rules import changed_rules
from simulator.duels.values import as_written
from simulator.verify.moves import Case, repeat

_MOST_TRIES = 60


def shrink(game: Game, case: Case, fails: Callable[[Case], bool]) -> Case:
    """Tries the last move alone, then each input and field at its default. Needs the game in force."""
    tries = _MOST_TRIES if len(case.moves) == 1 else _MOST_TRIES // 6
    for simplify in _simplifications(game, case):
        changed = simplify(case)
        smaller = changed != case and repeat(game, case.subject, changed.world, changed.moves)
        if smaller:
            case = smaller if fails(smaller) else case
            tries -= 1
        if tries == 0:
            break
    return case


def _simplifications(game: Game, case: Case) -> Iterator[Callable[[Case], Case]]:
    blank, last = blank_record(game.fighter), case.moves[-1]
    specs = fields_of(game.fighter)

    def alone(case: Case) -> Case:
        """Out of the fight, as things stood just before."""
        before = case.moves[-2].world
        cleared = {name: blank[name] for name, spec in specs.items() if spec.role in (Role.TRACK, Role.MEMORY)}
        fighters = [fighter | cleared | {"arrives": 0} for fighter in before["fighters"]]
        return replace(case, world=before | {"round": 0, "fighters": fighters}, moves=case.moves[-1:])

    def with_input(name: str, value: Any) -> Callable[[Case], Case]:
        return lambda case: replace(
            case, moves=[*case.moves[:-1], replace(last, inputs=(case.moves[-1].inputs or {}) | {name: value})]
        )

    def with_field(index: int, name: str) -> Callable[[Case], Case]:
        def simplify(case: Case) -> Case:
            fighters = list(case.world["fighters"])
            fighters[index] = fighters[index] | {name: blank[name]}
            return replace(case, world=case.world | {"fighters": fighters})

        return simplify

    if last.inputs is not None:
        if len(case.moves) > 1:
            yield alone
        for each in game.actions[last.id].parameters:
            if not each.required:
                yield with_input(each.name, encode(each.kind, each.default))
    for index in range(len(case.world["fighters"])):
        for name, spec in specs.items():
            if spec.role in WRITTEN_BY_USERS and name not in ("name", "player"):
                yield with_field(index, name)


def scenario_of(game: Game, case: Case) -> Plain:
    """A scripted duel that plays the case and expects what the core does. Needs the game in force."""
    world, blank, specs = case.world, blank_record(game.fighter), fields_of(game.fighter)
    names = [fighter["name"] for fighter in world["fighters"]]
    steps = [step for move in case.moves for step in move.steps]

    def written(parameters: Any, values: Plain) -> Plain:
        given = (each for each in parameters if values[each.name] is not None)
        return {each.name: as_written(each.kind, values[each.name], names) for each in given}

    def changes(fighter: Plain, since: Plain, *roles: Role) -> Plain:
        changed = (spec for name, spec in specs.items() if spec.role in roles and fighter[name] != since[name])
        return written(changed, fighter)

    def character(fighter: Plain) -> Plain:
        needed = {name: fighter[name] for name, spec in specs.items() if spec.required}
        seat = {"side": world["sides"][fighter["side"]]["name"]} | {
            key: fighter[key] for key in ["arrives"] if fighter[key]
        }
        return needed | changes(fighter, blank, *WRITTEN_BY_USERS) | seat

    def choice(step: Plain) -> Plain:
        answer = as_written(game.questions[step["question"]].option.kind, step["answer"], names)
        return {step["question"]: answer, "who": names[step["who"]]}

    script: Plain = {
        "moves": [
            {"action": move.id} | (written(game.actions[move.id].parameters, move.inputs) if move.inputs else {})
            for move in case.moves
        ],
        "dice": [thrown for move in case.moves for thrown in move.dice],
        "draws": [step["drawn"] for step in steps if step["step"] == "draw"],
        "choices": [choice(step) for step in steps if step["step"] == "ask"],
    }
    if world["round"]:
        tracked = {
            fighter["name"]: changes(fighter, blank | {"present": True, "lot": fighter["index"]}, Role.TRACK)
            for fighter in world["fighters"]
        }
        script["start"] = {"round": world["round"], "fighters": tracked}
    ends = zip(case.moves[-1].world["fighters"], world["fighters"], strict=True)
    told = (step for step in case.moves[-1].steps if step["step"] == "tell")
    return {
        "game": game.id,
        "rules": changed_rules(game),
        "scene": world["scene"],
        "fighters": [character(fighter) for fighter in world["fighters"]],
        "script": script,
        "expect": {
            "events": [
                {"event": step["event"]} | written(game.events[step["event"]].values, step["values"]) for step in told
            ],
            "state": {end["name"]: changes(end, start, Role.STATE) for end, start in ends},
        },
    }
