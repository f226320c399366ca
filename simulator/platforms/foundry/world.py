"""A Foundry world in the stand-in, with no browser."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Self

from hybor_core.language import Language
from hybor_core.model import Plain
from simulator.platforms.errors import BrokenError
from simulator.platforms.foundry.scripts import stand_in_script
from simulator.v8 import V8, ScriptError

USERS = ("gm", "gm2", "ann", "bob")


class FoundryWorld:
    """Two GMs and two players, each with a client of their own. `stand_in/driver.js` lists what they can `do`."""

    def __init__(self) -> None:
        self._v8 = V8(stand_in_script(headless=True))
        self._files: Mapping[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._v8.close()

    def boot(
        self, files: Mapping[str, str], generation: int, language: Language, data: Plain | None, users: Sequence[str]
    ) -> None:
        """Load a system on each user's client.

        Args:
            generation: Foundry's major version.
            data: A world to start from, as `do("dump")` gives it.
        """
        try:
            manifest = json.loads(files.get("system.json", ""))
        except (ValueError, RecursionError) as error:
            raise BrokenError(f"system.json: {error}") from None
        changed, self._files = None if files == self._files else files, dict(files)
        system = {"manifest": manifest, "files": changed, "generation": generation, "data": data}
        self.do("boot", system, dict.fromkeys(users, language))
        self.id: str = manifest["id"]

    def do(self, command: str, *arguments: Any) -> Any:
        """Run a command.

        Raises `BrokenError` if anything throws, is logged as an error, or would be refused by Foundry.
        """
        result, failures = self.attempt(command, *arguments)
        if failures:
            raise BrokenError(failures[0])
        return result

    def attempt(self, command: str, *arguments: Any) -> tuple[Any, list[str]]:
        """A command's result, and the failures that came with it."""
        self._call("standIn.begin", command, arguments)
        while (outcome := self._call("standIn.poll")) is None:
            pass
        return outcome.get("result"), outcome["failures"]

    def run(self, body: str, user: str = "gm", **values: Any) -> Any:
        """Run the body of an async function on a user's client. `fighters` are the actors that were laid."""
        return self.do("run", user, body, values)

    def replay(self, trials: list[Plain]) -> list[Plain]:
        return list(self._call("commands.replay", trials))

    def _call(self, function: str, *arguments: Any) -> Any:
        try:
            return self._v8.call(function, *arguments)
        except ScriptError as error:
            raise BrokenError(str(error)) from None
