"""What every stop of the tour uses."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from exporters.foundry.languages import language_file
from hybor_core.engine.generator import Generator
from hybor_core.engine.kinds import Kind, fields_of
from hybor_core.engine.narration import Narrator
from hybor_core.engine.world import Plain, blank_record
from hybor_core.files.vocabulary import user_fields
from hybor_core.language import Language
from simulator.duels.moves import Move
from simulator.verify.findings import MismatchError
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.labels import label
from simulator.verify.moves import Case, MoveTable
from simulator.verify.platform import is_compared
from simulator.verify.samples import sample_world

_TRIES = 50


class Visit:
    """A platform, the core's cases to play on it, and the means to look. Its methods need the game in force.

    Args:
        shipped_texts: The export's language file, since its owner may reword the interface.
    """

    def __init__(self, platform: FoundryPlatform, cases: Sequence[Case], language: Language, shipped_texts: Plain):
        self.platform = platform
        self.game = platform.game
        self.cases = cases
        self.language = language
        self.texts = self.game.texts(language)
        self.do = platform.do
        self.run = platform.run
        self.checked = 0
        self._interface = language_file(self.game, language) | shipped_texts

    def expect(self, what: str, got: Any, expected: Any) -> None:
        if got != expected:
            raise MismatchError(label("foundry", what), expected, got)
        self.checked += 1

    def ui(self, key: str) -> str:
        return str(self._interface[f"GAME.ui.{key}"])

    def expect_notice(self, user: str, *texts: str) -> None:
        """The notices since the last look at the log."""
        notices = [(each["to"], each["notice"]) for each in self.do("log") if "notice" in each]
        self.expect("notifications", notices, [(user, text) for text in texts])

    def find(self, user: str, where: str | int, selector: str) -> list[LexborNode]:
        return LexborHTMLParser(self.do("html", user, where) or "").css(selector)

    def read(self, user: str, where: str | int, selector: str) -> list[str]:
        return [words_in(node) for node in self.find(user, where, selector)]

    def source(self, index: int) -> Plain:
        return dict(self.run("return fighters[at].toObject();", at=index))

    def messages(self) -> list[Plain]:
        return list(self.run("return game.messages.map((message) => message.toObject());"))

    def expect_world(self, what: str, world: Plain) -> None:
        names = [name for name, spec in fields_of(self.game.fighter).items() if is_compared(spec)]
        seen = self.platform.observe()
        for wanted, got in zip(world["fighters"], seen.fighters, strict=True):
            self.expect(what, {name: got.get(name) for name in names if got.get(name) != wanted[name]}, {})
        self.expect(what, seen.scene, world["scene"])

    def lines(self, move: Move) -> list[str]:
        narrator = Narrator(self.game, [fighter["name"] for fighter in move.world["fighters"]], self.language)
        return [line for step in move.steps if (line := narrator.line(step))]

    def case(self, wanted: Callable[[Plain, Move], Any], id: str | None = None) -> tuple[Plain, Move] | None:
        """The first single action that fits, and the world that it starts from. A game may have none."""
        found = ((case.world, case.moves[0]) for case in self.cases if case.moves[0].inputs is not None)
        return next((each for each in found if id in (None, each[1].id) and wanted(*each)), None)

    def open_card(self, move: Move) -> None:
        """Start the move, and answer nothing."""
        self.platform.play(replace(move, steps=[step for step in move.steps if step["step"] != "ask"]))

    def lay_party(self) -> Plain:
        """Two player characters and two foes, all standing, with something in every list."""
        random = Random(0)
        for _ in range(_TRIES):
            world = deepcopy(sample_world(self.game, random, (0, 1, 0, 1)))
            if not any(map(self.game.turns.is_out, self.table(world).fighters)):
                break
        for name, spec in user_fields(self.game.fighter).items():
            if spec.kind.tag == "list" and spec.kind.element.tag in ("text", "record"):
                world["fighters"][0][name] = [_entry(spec.kind.element, f"{name} {number}") for number in (1, 2)]
        self.platform.lay(world)
        return world

    def table(self, world: Plain) -> MoveTable:
        return MoveTable(self.game, world, Generator(0))


def _entry(kind: Kind, name: str) -> Any:
    if kind.tag == "text":
        return name
    blank = blank_record(kind.cls)
    return blank | {"name": name} if "name" in blank else blank


def words_in(node: LexborNode) -> str:
    return node.text().strip(" \n")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
