"""What every test of the suite uses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from dataclasses import replace
from random import Random
from typing import Any, TypeVar

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hybor_core.engine.casting import recast
from hybor_core.engine.declarations import Action
from hybor_core.engine.generator import Generator
from hybor_core.engine.narration import Narrator
from hybor_core.engine.parameters import Rule
from hybor_core.engine.samples import sample_world
from hybor_core.errors import InputError
from hybor_core.files.vocabulary import user_fields
from hybor_core.locale import msg
from hybor_core.model import FieldSpec, Kind, Plain, Slot, blank_record, fields_of
from simulator.duels.moves import Move
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import MismatchError, NotReachedError
from simulator.verify.foundry.platform import FoundryPlatform, language_file
from simulator.verify.foundry.suite.markup import capitalised, flaws_in, label_of, options_in, shown_in, words_in
from simulator.verify.labels import label
from simulator.verify.moves import Case, MoveTable
from simulator.verify.platform import is_compared

_TRIES = 50
T = TypeVar("T")


class Tester:
    """A platform, the rules' cases to play on it, and the means to look. Its methods need the game in force.

    `checked` counts the comparisons made. If a test makes none, `lacking` says why. With a `kind`, the test is of
    that kind of actor's sheet, and its party is all of that kind.
    """

    __test__ = False  # For pytest, which goes by the name.

    def __init__(self, platform: FoundryPlatform, cases: Sequence[Case], kind: str = "") -> None:
        self.platform = platform
        self.game = platform.game
        self.cases = cases
        self.language = platform.language
        self.texts = self.game.texts(self.language)
        self.do = platform.do
        self.run = platform.run
        self.specs = fields_of(self.game.fighter)
        self.kind = kind
        if kind:
            self.game = copy(self.game)
            self.game.sheet = self.game.sheets[kind]
            own = fields_of(self.game.actors[kind].model)
            self.specs = {name: spec for name, spec in self.specs.items() if name in own}
        self.checked = 0
        self._html, self._tree = "", LexborHTMLParser("")
        self.lacking = msg("no sampled case fits this test")

    @property
    def button_actions(self) -> dict[str, Action[...]]:
        """The actions but those that take a row, which have tests of their own."""
        return {id: action for id, action in self.game.actions.items() if not action.on}

    @property
    def offered_actions(self) -> list[Action[...]]:
        """Those that the party's first fighter has a button for, when its player looks at the sheet."""
        me = self.table(self.party).fighters[0]
        return [each for each in self.button_actions.values() if not each.gm and each.is_offered(me)]

    def some(self, things: Iterable[T], otherwise: str) -> list[T]:
        """What a test needs from the game. `otherwise` says that the game has none."""
        found = list(things)
        self.lacking = self.lacking if found else otherwise
        return found

    @property
    def is_first_release(self) -> bool:
        """Whether the first release made this export. What it did not do yet is not asked of it."""
        return self.platform.shipped.record.format == 1

    def skip_first_release(self) -> None:
        if self.is_first_release:
            raise NotReachedError(msg("an earlier Hybor wrote this export"))

    def expect(self, what: str, got: Any, expected: Any) -> None:
        if got != expected:
            raise MismatchError(label("foundry", what), expected, got)
        self.checked += 1

    def ui(self, key: str) -> str:
        return self.texts[f"ui.{key}"]

    def expect_notice(self, user: str, *texts: str) -> None:
        """Check the notices posted since the log was last read."""
        notices = [(each["to"], each["notice"]) for each in self.do("log") if "notice" in each]
        self.expect("notifications", notices, [(user, text) for text in texts])

    def find(self, user: str, where: str | int, selector: str) -> list[LexborNode]:
        """The elements that match a selector. The whole window or card must first be free of flaws."""
        html = self.do("html", user, where) or ""
        if html != self._html:
            self._html, self._tree = html, LexborHTMLParser(html)
            own_words = " ".join([*self.texts.entries, *self.texts.entries.values()])
            for what, markup in flaws_in(html, self._tree, own_words):
                raise MismatchError(what, None, markup)
        return self._tree.css(selector)

    def expect_control(self, user: str, selector: str, slot: Slot, kind: Kind, label: str, value: Any) -> LexborNode:
        """One control of the open window shows this value under this label, and offers what `slot` allows."""
        controls = self.find(user, "window", f":is(input, select, textarea){selector}")
        self.expect(selector, [(label_of(each), shown_in(each)) for each in controls], [(label, value)])
        (control,) = controls
        if isinstance(slot, FieldSpec):
            self.expect(selector, control.tag == "textarea", slot.declared.long)
        if kind.has_bounds:
            ends = [control.attributes.get(end) for end in ("min", "max")]
            # The first release left the numbers of a list unbounded.
            if any(ends) or not slot.kind.is_sequence:
                self.expect(selector, ends, [*map(str, slot.limits)])
        elif kind.choices and options_in(control):
            offered = {each: capitalised(self.texts.value(kind, each)) or "—" for each in kind.choices}
            self.expect(selector, dict(options_in(control)), offered)
        return control

    def expect_header(self, user: str, document: Plain, type_key: str) -> None:
        """The open sheet has a document's picture, name and type."""
        picture = [each.attributes["src"] for each in self.find(user, "window", "header img")]
        name = [shown_in(each) for each in self.find(user, "window", '[name="name"]')]
        type = language_file(self.platform.shipped, self.language)[type_key]
        shown = [picture, name, self.read(user, "window", ".rules-kind")]
        self.expect(msg("a sheet’s header"), shown, [[document["img"]], [document["name"]], [type]])

    def open_full_sheet(self, user: str, index: int) -> None:
        self.do("sheet", user, index)
        if self.find(user, "window", ".rules-compact"):
            self.do("click", user, "window", '[data-action="switchLayout"]')

    def read(self, user: str, where: str | int, selector: str) -> list[str]:
        return [words_in(node) for node in self.find(user, where, selector)]

    def source(self, index: int) -> Plain:
        return dict(self.run("return fighters[at].toObject();", at=index))

    def messages(self) -> list[Plain]:
        return list(self.run("return game.messages.map((message) => message.toObject());"))

    def expect_world(self, what: str, world: Plain) -> None:
        names = [name for name, spec in self.specs.items() if is_compared(spec)]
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
        """Two player characters and two foes, all standing, with something in every list.

        The first is offered as much as can be of what a sheet may hide.
        """
        world = deepcopy(self.party)
        for name, spec in user_fields(self.game.fighter).items():
            if (
                name in self.specs
                and spec.kind.is_sequence
                and (spec.kind.element.is_free_text or spec.kind.element.fields)
            ):
                world["fighters"][0][name] = [_entry(spec.kind.element, f"{name} {number}") for number in (1, 2)]
        self.platform.lay(world)
        return world

    @property
    def party(self) -> Plain:
        if self.kind not in self.platform.parties:
            random, tried = Random(0), []
            for _ in range(_TRIES):
                world = deepcopy(sample_world(self.game, random, (0, 1, 0, 1)))
                if self.kind:
                    world["fighters"] = [recast(self.game, each, self.kind) for each in world["fighters"]]
                fighters = self.table(world).fighters
                lacks = (
                    any(map(self.game.turns.is_out, fighters)),
                    sum(not holds(fighters[0]) for holds in self._conditions()),
                )
                tried.append((lacks, world))
                if not any(lacks):
                    break
            self.platform.parties[self.kind] = min(tried, key=lambda each: each[0])[1]
        return self.platform.parties[self.kind]

    def unseen_entries(self, world: Plain | None = None) -> set[object]:
        """Those of the sections that the party's first fighter is not shown, such as one for the GM's characters."""
        me, sections = self.table(world or self.party).fighters[0], self.game.sheet.sections
        kind = self.game.actors.get(self.kind)
        conditional = (each for each in sections if each.when and (not kind or kind.takes(each.when)))
        return {entry for each in conditional if each.when and not each.when(me) for entry in each.entries}

    def _conditions(self) -> list[Rule]:
        """Those that the party's first fighter could meet."""
        kind, conditions = self.game.actors.get(self.kind), self.game.conditions()
        barred = [f"action.{id}" for id, action in self.game.actions.items() if kind and not kind.may_take(action)]
        return [rule for key, rule in conditions.items() if key not in barred]

    def table(self, world: Plain) -> MoveTable:
        return MoveTable(self.game, world, Generator(0))


@contextmanager
def on_stored_values() -> Iterator[None]:
    """Runs the rules on values that came from the export. If they fail there, the export is to blame."""
    try:
        yield
    except (InputError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        what = msg("it stored values that the rules cannot use")
        raise BrokenError(f"{what} ({error!r})") from None


def _entry(kind: Kind, name: str) -> Any:
    if kind.is_free_text:
        return name
    blank = blank_record(kind.cls)
    return blank | {"name": name} if "name" in blank else blank
