"""Each button of a sheet pressed, beside the core, on the same characters, dice and answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from exporters.roll20.characters.values import cell_text, read_cells
from exporters.roll20.sheet.files import text_of
from exporters.roll20.sheet.plan import TICKED, WHISPER, Button, Plan
from hybor_core.engine.records import Side
from hybor_core.engine.world import Plain, blank_record
from hybor_core.language import Language, tr
from simulator.verify.roll20_sheet.cards import Card, tidy
from simulator.verify.roll20_sheet.platform import SheetTable
from simulator.verify.roll20_sheet.reference import Reference, Turn
from simulator.verify.roll20_sheet.samples import sample_cells, sample_fighter
from simulator.verify.roll20_sheet.state import character_of, expect, expect_character, rows_in

_ME, _FOE = "-Roller0000000000001", "-Target_000000000002"


@dataclass
class Case:
    """
    Args:
        me: The roller's attributes, with the inputs and ticks that are set.
        foe: The target's, if another character is picked.
        foe_is_opened: Whether its sheet was ever opened.
        target: The id of the character that is picked.
        left: What the roller's inputs and ticks hold afterwards.
        after: The core's world afterwards, or None if it refuses.
    """

    inputs: Plain
    me: dict[str, str]
    foe: dict[str, str] | None
    foe_is_opened: bool
    target: str | None
    left: dict[str, str]
    turns: list[Turn]
    after: Plain | None
    path: tuple[object, ...]


class Playing:
    """Needs the game in force."""

    def __init__(self, plan: Plan, table: SheetTable, random: Random, characters: int) -> None:
        self.plan, self.table, self.random = plan, table, random
        self._fighters = [sample_fighter(plan, random) for _ in range(characters)]
        self._characters = [character_of(plan, fighter) for fighter in self._fighters]
        self._side, self._scene = blank_record(Side), blank_record(plan.game.scene)

    def cases(self, button: Button, language: Language, tried: int, usual: int) -> Iterator[Case]:
        """The first few, then of those tried on the core only the ones that go some new way."""
        seen: set[object] = set()
        for number in range(tried):
            case = self._case(button, language)
            if number < usual or not seen.issuperset(case.path):
                seen.update(case.path)
                yield case

    def _case(self, button: Button, language: Language) -> Case:
        plan, random, cells = self.plan, self.random, button.offer.inputs
        mine, theirs = (random.randrange(len(self._fighters)) for _ in range(2))
        typed = sample_cells(plan, cells, random, 0.6)
        scene = self._scene | sample_cells(plan, plan.scene, random, 0.3)
        me = self._characters[mine] | {cell.name: cell_text(cell, typed[cell.path[0]]) for cell in cells}
        me |= {cell.name: cell_text(cell, scene[cell.path[0]]) for cell in plan.scene}
        left = {
            cell.name: me[cell.name] if cell.kind.tag == "enum" else cell_text(cell, cell.default) for cell in cells
        }
        me[WHISPER.name] = left[WHISPER.name] = random.choice("01")
        inputs = typed | button.preset
        ticked = self._tick(button, me, inputs, left)

        fighters, target, is_opened = [self._fighters[mine]], None, True
        if button.offer.has_foe and inputs.get("foe", True):
            target = _ME if random.random() < 0.05 else _FOE
        if target == _FOE:
            blank = {cell.path[0]: cell.default for cell in plan.tracked}
            # A sheet that was never opened has packed nothing, so its numbers are all that can be read.
            is_opened = plan.shared != ["name"] or random.random() < 0.8
            unnamed = {} if is_opened else {"name": text_of(plan.game, language, "sheet.chat.target")}
            fighters.append(self._fighters[theirs] | blank | unnamed | {"index": 1, "side": 1})
        inputs |= {"me": 0, "foe": len(fighters) - 1 if target else None}

        world = {"round": 0, "scene": scene, "sides": [self._side] * 2, "fighters": fighters}
        reference = Reference(plan, button, world, language, random)
        after = reference.play(inputs)
        foe = self._characters[theirs] if target == _FOE else None
        path = (*reference.path, *ticked, (target, is_opened, after is None))
        return Case(inputs, me, foe, is_opened, target, left, reference.turns, after, path)

    def _tick(self, button: Button, me: dict[str, str], inputs: Plain, left: dict[str, str]) -> list[object]:
        """Ticks some rows. Those that this button has no use for stay ticked."""
        cells, ways = {cell.path[0]: cell for cell in button.offer.inputs}, []
        for tick in self.plan.game.sheet.ticks:
            for rows in (rows for rows in self.plan.layout.sections if rows.path == (tick.field,)):
                for row in (row for row in rows_in(rows, me) if self.random.random() < 0.3):
                    me[f"{row}_{TICKED.name}"], left[f"{row}_{TICKED.name}"] = "1", "0" if tick.sets in cells else "1"
                    if tick.sets in cells:
                        ways.append((tick.field, not inputs[tick.sets]))
                        added = read_cells(rows.columns, me, f"{row}_")[tick.amount] if tick.amount else 0
                        inputs[tick.sets] = (
                            min(inputs[tick.sets] + added, cells[tick.sets].most) if tick.amount else True
                        )
        return list(ways)

    def play(self, button: Button, case: Case, language: Language) -> None:
        """Raises `MismatchError` or `BrokenError`."""
        table = self.table
        table.create(_ME, case.me)
        table.open(_ME)
        if case.foe:
            table.create(_FOE, case.foe)
            if case.foe_is_opened:
                table.open(_FOE)
        table.target, link = case.target, ""
        for turn in case.turns:
            table.dice = list(turn.dice)
            cards = table.follow(link) if link else table.click(_ME, button.name)
            _expect_cards(turn, cards)
            audience = "gm" if case.me[WHISPER.name] == "1" else ""
            expect(
                tr("who is whispered to", "le destinataire"),
                [audience] * len(cards),
                [each.whispered_to for each in cards],
            )
            if link:
                expect(tr("a used button", "un bouton déjà utilisé"), [], [each.words for each in table.follow(link)])
            if turn.answer is not None:
                link = self._link(cards[-1], turn.answer)
        self._expect_sheet(case, language)

    def _link(self, card: Card, answer: int) -> str:
        what = tr("the buttons of a question", "les boutons d’une question")
        expect(what, True, answer < len(card.buttons))
        link = card.buttons[answer][1]
        call, _, payload = link.partition("||")
        for stale in (call, f"{link}999", f"{call}||x{payload}"):
            expect(what, [], [each.words for each in self.table.follow(stale)])
        return link

    def _expect_sheet(self, case: Case, language: Language) -> None:
        what, attributes = tr("the sheet afterwards", "la fiche après le jet"), self.table.attributes(_ME)
        if case.after is None:
            expect(what, case.me, {name: attributes.get(name) for name in case.me})
            return
        expect_character(self.plan, what, case.after["fighters"][0], attributes, language)
        left = case.left | {cell.name: cell_text(cell, case.after["scene"][cell.path[0]]) for cell in self.plan.scene}
        expect(what, left, {name: attributes.get(name) for name in left})


def _expect_cards(turn: Turn, cards: list[Card]) -> None:
    expect(
        tr("the cards in chat", "les cartes du tchat"),
        [tidy(words) for words in turn.cards],
        [card.words for card in cards],
    )
    expect(tr("the turn tracker", "l’ordre du tour"), turn.tracker, "".join(card.tracker for card in cards))
