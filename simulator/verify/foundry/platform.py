"""Drives a shipped system in the stand-in, by the buttons of its sheets and cards."""

import json
from pathlib import Path
from typing import Any, Self

import pydantic_handlebars
from selectolax.lexbor import LexborHTMLParser

from hybor_core.engine.world import Plain
from simulator.v8 import V8, ScriptError
from simulator.verify.findings import BrokenError
from simulator.verify.moves import Move
from simulator.verify.platform import Observed
from simulator.verify.shipped import Shipped


class FoundryPlatform:
    def __init__(self, shipped: Shipped) -> None:
        self._shipped = shipped
        self._handlebars = pydantic_handlebars.HandlebarsEnvironment(auto_escape=True)
        self._templates: dict[str, Any] = {}
        manifest = shipped.json("system.json")
        self._prefix = f"systems/{manifest['id']}/"
        self._v8 = V8((Path(__file__).parent / "stand_in.js").read_text(encoding="utf-8"))
        try:
            for script in manifest["esmodules"]:
                self._v8.run(f'(() => {{ "use strict";\n{shipped.text(script)}\n}})();')
            self._do("boot", shipped.json("lang/en.json"))
        except ScriptError as error:
            self._v8.close()
            raise BrokenError(str(error)) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._v8.close()

    def lay(self, world: Plain) -> None:
        self._do("lay", world["fighters"])

    def play(self, move: Move) -> Observed:
        self._do("loadDice", [step for step in move.steps if step["step"] in ("roll", "draw")])
        if move.inputs is None:
            self._do("track", move.id)
        else:
            self._do("clickSheet", move.inputs["me"], move.inputs.get("foe"), move.id, move.inputs)
        for step in move.steps:
            if step["step"] == "ask":
                self._do("clickCard", step["question"], json.dumps(step["answer"]))
        seen = self._v8.call("standIn.observe")
        lines = [line.text() for card in seen.pop("cards") for line in LexborHTMLParser(card).css("[data-line]")]
        return Observed(lines, **seen)

    def replay(self, world: Plain, cases: list[Plain]) -> list[Plain]:
        return list(self._v8.call("standIn.replay", world, cases))

    def _do(self, name: str, *arguments: Any) -> None:
        """Run a command, rendering and parsing HTML for it until it is done."""
        self._v8.call("standIn.begin", name, arguments)
        while requests := self._v8.call("standIn.requests"):
            self._v8.call("standIn.reply", [self._serve(*request) for request in requests])
        if error := self._v8.call("standIn.failure"):
            raise BrokenError(error)

    def _serve(self, kind: str, source: str, context: Any) -> Any:
        if kind == "parse":
            return [{"tag": node.tag, "attributes": node.attributes} for node in LexborHTMLParser(source).css("body *")]
        if source not in self._templates:
            self._templates[source] = self._handlebars.compile(self._shipped.text(source.removeprefix(self._prefix)))
        return self._templates[source].render(context)
