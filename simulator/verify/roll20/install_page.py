"""Checks what the install page gives a GM to copy or to type."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from exporters.compiler.terms import Attribute
from exporters.roll20.attributes import attribute_label, name_of
from exporters.roll20.paths import bulk_path, coverage_path, install_path
from exporters.roll20.revisions import Revisions
from hybor_core.engine.game import Game
from hybor_core.engine.rulebook import rulebook
from hybor_core.files.content import in_language
from hybor_core.language import Language
from hybor_core.locale import msg
from hybor_core.model import Kind, Plain, blank_record, decode_record, fields_of
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import expect
from simulator.verify.roll20.self_test import Answers
from simulator.verify.shipped import Shipped


def _words(text: str) -> str:
    return " ".join(text.split())


def _cells(row: LexborNode) -> list[str]:
    return [_words(cell.text()) for cell in row.css("td, th")]


def _held(game: Game, attribute: Attribute, fighter: Mapping[str, Any]) -> Any:
    """What the rules would read in a plain fighter."""

    def step(held: Any, name: str | Attribute) -> Any:
        key = name if isinstance(name, str) else _held(game, name, fighter)
        return held.get(key, 0) if isinstance(held, dict) else getattr(held, key)

    first = str(attribute.path[0])
    kind: Kind = fields_of(game.fighter)[first].kind
    return reduce(step, attribute.path[1:], kind.decode(fighter[first]))


class InstallPage:
    """An install page. `copies` has its text for each shipped file, and `names` its name for each macro."""

    def __init__(self, shipped: Shipped, game: Game, language: Language) -> None:
        self.shipped, self.game, self.language = shipped, game, language
        self.texts = game.texts(language)
        self.tree = LexborHTMLParser(shipped.text(install_path(language)))
        self.copies = {str(area.attributes["data-file"]): area.text() for area in self.tree.css("textarea[data-file]")}
        self.names = {
            str(box.id).removesuffix(":name"): box.attributes.get("value") for box in self.tree.css("article input[id]")
        }

    def check(self, read: Mapping[str, Attribute], answers: Answers | None) -> None:
        """Check the page. `read` has the attributes that the macros read, by name. Needs the game in force."""
        self._check_buttons_and_links()
        self._check_conventions()
        # The first release's page was no checklist.
        (self._check_first_tables if self.shipped.record.format == 1 else self._check_characters)(read)
        self._check_marks()
        if answers is not None:
            rows = [_cells(row) for row in self.tree.css("#answers tr")[1:]]
            wanted = [[_words(title), _words(" · ".join(shown))] for title, shown in answers]
            self._same(msg("the self-test’s answers"), wanted, rows)

    @staticmethod
    def _same(what: str, wanted: Sequence[Any], got: Sequence[Any]) -> None:
        for pair in zip(wanted, got, strict=False):
            expect(what, *pair)
        expect(msg("{what}: how many", what=what), len(wanted), len(got))

    def _check_buttons_and_links(self) -> None:
        ids = {node.id for node in self.tree.css("[id]")}
        for source in self.tree.css("textarea, input[readonly], #handout"):
            # Its button is in its row, or around it; that of the handout is in its step.
            beside = [node.attributes["data-copy"] for node in (source.parent or source).css("[data-copy]")]
            expect(msg("a copy button"), [source.id], beside)
        links = [str(link.attributes.get("href")) for link in self.tree.css("a")]
        for link in links:
            if link.removeprefix("#") not in (
                ids if link.startswith("#") else (*self.shipped.files, coverage_path(self.language))
            ):
                raise BrokenError(msg("its link to {link} leads nowhere", link=link))
        self._has(msg("its links"), [bulk_path(self.language)], links)

    @staticmethod
    def _has(what: str, wanted: Iterable[str], held: str | list[str]) -> None:
        for each in wanted:
            expect(what, each, each if each in held else None)

    def _values_of(self, read: Mapping[str, Attribute], who: Plain) -> dict[str, str]:
        """What a character must hold in Roll20. Its token's bar is under `bar 1`."""
        game, live = self.game, decode_record(self.game.fighter, who)
        gauges = [(name_of(each.spent), who[each.spent], each.size(live)) for each in game.sheet.health_gauges]
        values = {name: str(int(_held(game, each, who))) for name, each in read.items()}
        values |= {name: f"{spent} / {size}" for name, spent, size in gauges if gauges[1:]}
        left, full = sum(max(0, size - spent) for _, spent, size in gauges), sum(size for _, _, size in gauges)
        return values | ({"bar 1": f"{left} / {full}"} if gauges else {})

    def _check_characters(self, read: Mapping[str, Attribute]) -> None:
        """Follow each character's step as a GM would: duplicate another, then type the values that are shown."""
        game, blank = self.game, blank_record(self.game.fighter)
        try:
            recorded = self.shipped.record.options.get("characters", [])
            worded = zip(recorded, in_language(game, recorded, self.language), strict=True)
            known = {"": blank} | {who["name"]: blank | each for who, each in worded}
            wanted = {key: self._values_of(read, who) for key, who in known.items()}
        except (KeyError, TypeError, AttributeError, ValueError, StopIteration):
            raise BrokenError(msg("the recorded characters do not fit the game")) from None
        for node in self.tree.css(".character small"):
            node.decompose()
        entries = [each.attributes for each in self.tree.css("#changes [data-key]")]
        keys = {each["data-step"]: str(each["data-key"])[len("character/") : -1] for each in reversed(entries)}
        made: dict[str, dict[str, str]] = {}
        steps = self.tree.css(".character")
        self._same(msg("the characters"), sorted(known), sorted(keys.get(step.id, "") for step in steps))
        for step in steps:
            key, name = keys.get(step.id, ""), _words("".join(each.text() for each in step.css(".word")[:1]))
            expect(msg("the characters"), _words(known[key]["name"]) if key else name, name)
            what, rows = f"{name}: {msg('a character’s values')}", [(each, _cells(each)) for each in step.css("tr")]
            source = {k: v for each in step.css(".source") for k, v in made.get(_words(each.text()), {}).items()}
            bar = {"bar 1": _words(shown.text())} if (shown := step.css_first(".bar")) else {}
            typed = {
                cells[0]: "".join(cells[1:2]) for row, cells in rows if "same" not in str(row.attributes.get("class"))
            }
            made.setdefault(name, source | typed | bar)
            listed = {cells[0]: "".join(cells[1:2]) for _, cells in rows} | bar
            for each in wanted[key]:
                expect(f"{what}, {each}", [wanted[key][each]] * 2, [(source | typed | bar).get(each), listed.get(each)])
            labels = {each: [_words(attribute_label(game, self.texts, read[each]))] for each in read}
            expect(msg("the attributes"), labels, {cells[0]: cells[2:] for _, cells in rows if cells[0] in read})

    def _check_first_tables(self, read: Mapping[str, Attribute]) -> None:
        for node in self.tree.css(".characters small"):
            node.decompose()
        self._has(
            msg("an attribute to create"), sorted(read), [each.text() for each in self.tree.css("#attributes code")]
        )
        characters = in_language(self.game, self.shipped.record.options.get("characters", []), self.language)
        known = {_words(who["name"]): blank_record(self.game.fighter) | who for who in characters}
        for table in self.tree.css("table.characters"):
            (_, *names), *columns = zip(*map(_cells, table.css("tr")), strict=False)
            for who, *values in (each for each in columns if each[0] in known):
                wanted = self._values_of(read, known[who])
                self._same(msg("a character’s values"), [wanted.get(each) for each in names], values)

    def _check_conventions(self) -> None:
        statuses = [(self.texts[f"label.{each.id}"], each.marker) for each in self.game.sheet.statuses]
        wanted = [(_words(label), marker) for label, marker in (*statuses, (self.texts["label.out"], "dead"))]
        rows = [
            (_cells(row)[0], code.text().strip()) for row in self.tree.css("#tokens tr") for code in row.css("code")
        ]
        self._same(msg("the token markers"), wanted, rows)
        handout = _words(" ".join(node.text() for node in self.tree.css("#handout")))
        entries = rulebook(self.game, self.language).pages
        passages = [each for entry in entries for each in entry.passages]
        if self.shipped.record.format == 1:
            # The first release drew no tables.
            passages = [each for each in passages if not any(block.rows for block in each.blocks)]
        wanted_texts = (*(entry.title for entry in entries), *(each.text for each in passages))
        self._has(msg("the rules handout"), map(_words, wanted_texts), handout)

    def _check_marks(self) -> None:
        """The list of what to redo starts with what differs from version 1, and its script has the record's history."""
        revisions, due = Revisions.recorded_in(self.shipped.record) or Revisions(), set[str | None]()
        for entry in self.tree.css("#changes [data-key]"):
            key, step = str(entry.attributes["data-key"]), entry.attributes.get("data-step")
            what = msg("what to redo for {key}", key=key)
            expect(
                what, [[*each] for each in revisions.history.get(key, [])], _json(entry.attributes.get("data-history"))
            )
            was, now = revisions.value(key, 1), revisions.value(key, revisions.number)
            for value in entry.css("b"):
                expect(what, _words(now or "–"), _words(value.text()))
            if not (step in due and was is None):
                expect(what, was != now, "hidden" not in entry.attributes)
            due |= {step} if was != now else set()
        for node in self.tree.css(".step"):
            expect(msg("what to redo for {key}", key=node.id), node.id in due, bool(node.css("mark:not([hidden])")))


def _json(text: str | None) -> Any:
    try:
        return json.loads(text or "")
    except ValueError:
        return text
