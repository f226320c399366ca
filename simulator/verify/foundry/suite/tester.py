"""What every test of the suite uses."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random
from typing import Any, TypeVar

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hybor_core.engine.generator import Generator
from hybor_core.engine.kinds import Kind, fields_of
from hybor_core.engine.narration import Narrator
from hybor_core.engine.world import Plain, blank_record
from hybor_core.files.vocabulary import user_fields
from hybor_core.language import tr
from simulator.duels.moves import Move
from simulator.verify.findings import MismatchError
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.labels import label
from simulator.verify.moves import Case, MoveTable
from simulator.verify.platform import is_compared
from simulator.verify.samples import sample_world

_TRIES = 50
T = TypeVar("T")


class Tester:
    """A platform, the rules' cases to play on it, and the means to look. Its methods need the game in force.

    `checked` counts the comparisons made. If a test makes none, `lacking` says why.
    """

    __test__ = False  # For pytest, which goes by the name.

    def __init__(self, platform: FoundryPlatform, cases: Sequence[Case]) -> None:
        self.platform = platform
        self.game = platform.game
        self.cases = cases
        self.language = platform.language
        self.texts = self.game.texts(self.language)
        self.do = platform.do
        self.run = platform.run
        self.checked = 0
        self.lacking = tr("no sampled case fits this test", "aucun cas tiré ne convient à ce test")

    def some(self, things: Iterable[T], otherwise: str) -> list[T]:
        """What a test needs from the game. `otherwise` says that the game has none."""
        found = list(things)
        self.lacking = self.lacking if found else otherwise
        return found

    def expect(self, what: str, got: Any, expected: Any) -> None:
        if got != expected:
            raise MismatchError(label("foundry", what), expected, got)
        self.checked += 1

    def ui(self, key: str) -> str:
        return self.texts[f"ui.{key}"]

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
            if spec.kind.is_sequence and (spec.kind.element.is_free_text or spec.kind.element.fields):
                world["fighters"][0][name] = [_entry(spec.kind.element, f"{name} {number}") for number in (1, 2)]
        self.platform.lay(world)
        return world

    def table(self, world: Plain) -> MoveTable:
        return MoveTable(self.game, world, Generator(0))


def _entry(kind: Kind, name: str) -> Any:
    if kind.is_free_text:
        return name
    blank = blank_record(kind.cls)
    return blank | {"name": name} if "name" in blank else blank


def words_in(node: LexborNode) -> str:
    return node.text().strip(" \n")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
