"""Drives a shipped system in the stand-in, by the buttons of its sheets and cards."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from exporters.foundry.client import actor_source
from exporters.foundry.layout import item_fields, stored_fields
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import Kind, fields_of
from hybor_core.engine.world import Plain, blank_record
from hybor_core.language import Language
from simulator.duels.moves import Move
from simulator.platforms.foundry.scripts import is_loaded, stand_in_script
from simulator.v8 import V8, ScriptError
from simulator.verify.findings import BrokenError
from simulator.verify.platform import Observed
from simulator.verify.shipped import Shipped

USERS = ("gm", "gm2", "ann", "bob")
SQUARES_APART = 3


class FoundryPlatform:
    """Two GMs and two players, each with a client of their own. `stand_in/driver.js` lists what they can `do`.

    Args:
        generation: Foundry's major version.
        data: A world to start from, as `do("dump")` gives it.
    """

    def __init__(
        self,
        shipped: Shipped,
        game: Game,
        *,
        generation: int = 13,
        language: Language = "en",
        data: Plain | None = None,
    ) -> None:
        self.game = game
        self.generation = generation
        self.trace: list[tuple[str, Any]] = []
        self._traced = False
        self.shipped = shipped
        self._language = language
        self._punctual: list[int] = []
        with game.in_force():
            self._blank, self._blank_scene = blank_record(game.fighter), blank_record(game.scene)
        self._v8 = V8(stand_in_script(headless=True))
        try:
            self._boot(data)
        except BaseException:
            self._v8.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._v8.close()

    def _boot(self, data: Plain | None) -> None:
        shipped = self.shipped
        manifest = shipped.json("system.json")
        files = {path: shipped.text(path) for path in shipped.files if is_loaded(path)}
        system = {"manifest": manifest, "files": files, "generation": self.generation, "data": data}
        self.do("boot", system, dict.fromkeys(USERS, self._language))
        self.id: str = manifest["id"]

    def reload(self, shipped: Shipped | None = None, *, generation: int | None = None) -> None:
        """Everyone loads the same world again, perhaps with another export or another Foundry."""
        self.shipped = shipped or self.shipped
        self.generation = generation or self.generation
        self._boot(self.do("dump"))

    def start_afresh(self, generation: int, language: Language, traced: bool) -> None:
        """A new world. It costs less than a new platform, whose stand-in V8 would compile again.

        With `traced`, `trace` keeps all that each command wrote and showed.
        """
        self.generation, self._language, self._traced = generation, language, traced
        self._boot(None)

    def do(self, command: str, *arguments: Any) -> Any:
        """Raises `BrokenError` if anything throws, is logged as an error, or would be refused by Foundry."""
        result, failures = self.attempt(command, *arguments)
        if failures:
            raise BrokenError(failures[0])
        return result

    def attempt(self, command: str, *arguments: Any) -> tuple[Any, list[str]]:
        """A command's result, and the failures that came with it."""
        outcome = self._finish(command, arguments)
        if self._traced and command not in ("dump", "log", "journal"):
            self.trace.append((command, [outcome, self._finish("trace", ())]))
        return outcome.get("result"), outcome["failures"]

    def _finish(self, command: str, arguments: Sequence[Any]) -> Plain:
        try:
            self._v8.call("standIn.begin", command, arguments, self._traced)
            while (outcome := self._v8.call("standIn.poll")) is None:
                pass
        except ScriptError as error:
            raise BrokenError(str(error)) from None
        return dict(outcome)

    def run(self, body: str, user: str = "gm", **values: Any) -> Any:
        """Run the body of an async function on a user's client. `fighters` are the actors that were laid."""
        return self.do("run", user, body, values)

    def lay(self, world: Plain, like: Mapping[int, int] | None = None) -> None:
        """`like` makes the fighter at an index one more token of the actor at another."""
        specs, fighters = fields_of(self.game.fighter), world["fighters"]
        self._punctual = [index for index, fighter in enumerate(fighters) if not fighter["arrives"]]
        linking = [name for name in stored_fields(self.game) if specs[name].kind.tag in ("fighter", "set")]
        seats = [
            {
                "source": actor_source(self.game, fighter, system_id=self.id),
                "like": (like or {}).get(index),
                "side": fighter["side"],
                "x": index * SQUARES_APART,
                "links": {name: _linked(specs[name].kind, fighter[name]) for name in linking},
            }
            for index, fighter in enumerate(fighters)
        ]
        scene = {name: _linked(spec.kind, world["scene"][name]) for name, spec in fields_of(self.game.scene).items()}
        self.do("lay", seats, scene)
        self.do("log")

    def play(self, move: Move) -> Observed:
        questions = self.game.questions
        steps = [step | {"gm": questions[step["question"]].gm} if "question" in step else step for step in move.steps]
        told: Plain = {"id": move.id, "inputs": move.inputs, "steps": steps, "punctual": self._punctual}
        if move.inputs is not None:
            action = self.game.actions[move.id]
            fighters = [each.name for each in action.parameters if each.kind.tag == "fighter"]
            told |= {"gm": action.gm, "fighterInputs": fighters}
        return self._observed(self.do("play", told))

    def observe(self) -> Observed:
        return self._observed(self.do("observe"))

    def replay(self, trials: list[Plain]) -> list[Plain]:
        try:
            return list(self._v8.call("commands.replay", trials))
        except ScriptError as error:
            raise BrokenError(str(error)) from None

    def _observed(self, seen: Plain) -> Observed:
        actors = seen["actors"]
        uuids = [actor["uuid"] for actor in actors]
        scene = {
            name: _plain(spec.kind, seen["scene"][name], uuids) if name in seen["scene"] else self._blank_scene[name]
            for name, spec in fields_of(self.game.scene).items()
        }
        return Observed(
            lines=seen.get("lines", []),
            fighters=[self._fighter(actor, uuids) for actor in actors],
            next_actor=seen["next"],
            dice_left=seen["diceLeft"],
            scene=scene,
            order=seen["order"],
            shown=[actor["shown"] for actor in actors],
            statuses=[sorted(actor["statuses"]) for actor in actors],
            health=[actor["bar"] for actor in actors],
        )

    def _fighter(self, actor: Plain, uuids: list[str]) -> Plain:
        """Read from what is stored, with none of the system's own code."""
        specs, system = fields_of(self.game.fighter), actor["system"]
        fighter = {name: _plain(specs[name].kind, system[name], uuids) for name in specs if name in system}
        fighter |= {name: self._blank[name] for name in item_fields(self.game)}
        for item in actor["items"]:
            ours = item["system"].get("vtt", {})
            if ours.get("equipped"):
                name = "" if item["name"] == ours.get("defaultName") else item["name"]
                fighter[item["type"]] = _plain(specs[item["type"]].kind, item["system"] | {"name": name}, uuids)
        return fighter | {"name": actor["name"], "player": actor["type"] == "character"}


def _linked(kind: Kind, plain: Any) -> Any:
    """References to fighters, marked so that the driver can put their UUIDs."""
    if kind.tag == "set":
        return [{"fighterAt": index} for index in plain]
    return {"fighterAt": plain} if kind.tag == "fighter" and plain is not None else plain


def _plain(kind: Kind, stored: Any, uuids: list[str]) -> Any:
    if stored is None:
        return None
    match kind.tag:
        case "fighter":
            return uuids.index(stored) if stored in uuids else stored
        case "set":
            return [index for index, uuid in enumerate(uuids) if uuid in stored]
        case "record":
            return {name: _plain(spec.kind, stored.get(name), uuids) for name, spec in fields_of(kind.cls).items()}
        case "list":
            return [_plain(kind.element, entry, uuids) for entry in stored]
        case "map":
            return {key.replace("\u2024", "."): number for key, number in stored.items() if number is not None}
    return stored
