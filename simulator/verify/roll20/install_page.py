"""Checks what the install page gives a GM to copy or to type."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from exporters.compiler.terms import Attribute
from exporters.roll20.attributes import attribute_label, attribute_name
from exporters.roll20.paths import bulk_path, coverage_path, install_path
from exporters.roll20.revisions import Revisions
from hybor_core.engine.game import Game
from hybor_core.engine.rulebook import rulebook
from hybor_core.files.content import in_language
from hybor_core.language import Language
from hybor_core.locale import msg
from hybor_core.model import Kind, blank_record, fields_of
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
        self._check_attributes(read)
        self._check_conventions()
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
        for source in self.tree.css("textarea, input, #handout, td code[id]"):
            # Its button is in its row, or around it; that of the handout is in its section.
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

    def _check_attributes(self, read: Mapping[str, Attribute]) -> None:
        game, rows = self.game, self.tree.css("#attributes tr")[1:]
        for node in self.tree.css("#attributes small, #attributes mark, .characters small"):
            node.decompose()
        listed = [_cells(row) for row in rows]
        names = [row[0] for row in listed if row]
        self._has(msg("an attribute to create"), sorted(read), names)
        attributes = [read[name] for name in names if name in read]
        blank = blank_record(game.fighter)
        wanted = [
            [attribute_name(each), _words(attribute_label(game, self.texts, each)), str(int(_held(game, each, blank)))]
            for each in attributes
        ]
        self._same(msg("the attributes"), wanted, listed)

        shown: list[tuple[str, ...]] = []
        for table in self.tree.css("table.characters"):
            titles, *columns = zip(*map(_cells, table.css("tr")), strict=False)
            self._same(msg("the attributes"), [row[0] for row in wanted], titles[1:])
            shown += columns
        try:
            characters = in_language(game, self.shipped.record.options.get("characters", []), self.language)
            values = [(_words(who["name"]), *(str(int(_held(game, a, who))) for a in attributes)) for who in characters]
        except (KeyError, TypeError, AttributeError, ValueError, StopIteration):
            raise BrokenError(msg("the recorded characters do not fit the game")) from None
        self._same(msg("a character’s values"), values if attributes else [], shown)

    def _check_conventions(self) -> None:
        statuses = [(self.texts[f"label.{each.id}"], each.marker) for each in self.game.sheet.statuses]
        wanted = [(_words(label), marker) for label, marker in (*statuses, (self.texts["label.out"], "dead"))]
        rows = [
            (_cells(row)[0], code.text().strip()) for row in self.tree.css("#tokens tr") for code in row.css("code")
        ]
        self._same(msg("the token markers"), wanted, rows)
        handout = _words(" ".join(node.text() for node in self.tree.css("#handout")))
        entries = rulebook(self.game, self.language).pages
        passages = (text for entry in entries for text in (entry.title, *(each.text for each in entry.passages)))
        self._has(msg("the rules handout"), map(_words, passages), handout)

    def _check_marks(self) -> None:
        revisions = Revisions.recorded_in(self.shipped.record) or Revisions()
        for article in self.tree.css("article[id]"):
            is_due = article.id in revisions.pieces and revisions.is_fresh(str(article.id))
            what = msg("{article} is marked to paste again", article=article.id)
            expect(what, is_due, bool(article.css("mark")))
