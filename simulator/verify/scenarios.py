"""A case, written as a scripted duel that expects what the rules do. Every function needs the game in force."""

from hybor_core.engine.game import Game
from hybor_core.files.content import as_users_write
from hybor_core.files.house_rules import changed_rules
from hybor_core.files.scenario_format import roll_inputs
from hybor_core.model import WRITTEN_BY_USERS, Plain, Role, blank_record, fields_of
from simulator.duels.rolls import LoneRoll, usual_input
from simulator.duels.writing import ScriptWriter
from simulator.verify.moves import Case, has_begun


class _ScenarioWriter(ScriptWriter):
    def __init__(self, game: Game, world: Plain) -> None:
        super().__init__(game, [fighter["name"] for fighter in world["fighters"]])
        self.world, self._blank = world, blank_record(game.fighter)

    def scenario(self, script: Plain, expect: Plain) -> Plain:
        return {
            "game": self.game.id,
            "rules": changed_rules(self.game),
            "scene": as_users_write(
                self.game.scene, self.values(fields_of(self.game.scene).values(), self.world["scene"])
            ),
            "fighters": [self._character(fighter) for fighter in self.world["fighters"]],
            "script": {key: value for key, value in script.items() if value} | self._start(),
            "expect": {key: value for key, value in expect.items() if value},
        }

    def _character(self, fighter: Plain) -> Plain:
        # A switch has another default in a file than on a new sheet.
        needed = {
            name: fighter[name]
            for name, spec in self.specs.items()
            if spec.required or spec.declared.in_a_vtt is not None
        }
        arrival = {"arrives": fighter["arrives"]} if fighter["arrives"] else {}
        side = {"side": self.world["sides"][fighter["side"]]["name"]}
        return (
            needed
            | as_users_write(self.game.fighter, self.changes(fighter, self._blank, *WRITTEN_BY_USERS))
            | side
            | arrival
        )

    def _with_bookkeeping(self, fighter: Plain) -> Plain:
        """The fields whose records have more in them than a `[[fighters]]` entry can say."""
        whole = self.changes(fighter, self._blank, *WRITTEN_BY_USERS)
        written = as_users_write(self.game.fighter, whole)
        return {name: value for name, value in whole.items() if value != written[name]}

    def _start(self) -> Plain:
        fighters, blank = self.world["fighters"], self._blank
        if not has_begun(self.game, self.world):
            return {}
        tracked = {
            each["name"]: self.changes(each, blank | {"present": True, "lot": each["index"]}, Role.TRACK)
            | self._with_bookkeeping(each)
            for each in fighters
        }
        return {"start": {"round": self.world["round"], "fighters": tracked}}


def scenario_of(game: Game, case: Case) -> Plain:
    writer, last = _ScenarioWriter(game, case.world), case.moves[-1]
    steps = [step for move in case.moves for step in move.steps]
    script = {
        "moves": [
            {"action": move.id} | (writer.values(game.actions[move.id].parameters, move.inputs) if move.inputs else {})
            for move in case.moves
        ],
        "dice": [thrown for move in case.moves for thrown in move.dice],
        "draws": [step["drawn"] for step in steps if step["step"] == "draw"],
        "choices": [writer.choice(step) for step in steps if step["step"] == "ask"],
    }
    if last.refusal:
        return writer.scenario(script, {"refusal": last.refusal.rpartition(".")[2]})
    return writer.scenario(script, writer.outcome(last.steps, last.world, case.world))


def scenario_of_roll(game: Game, made: LoneRoll) -> Plain:
    writer = _ScenarioWriter(game, made.world)
    inputs = roll_inputs(game.rolls[made.id])
    unusual = (each for each in inputs if each.kind.is_reference or made.inputs.get(each.name) != usual_input(each))
    script = {
        "rolls": [{"roll": made.id} | writer.values(unusual, made.inputs)],
        "dice": made.dice,
    }
    return writer.scenario(script, {"rolls": [{name: got for name, got in made.readings.items() if got is not None}]})
