"""What a system's packs must hold, given the game's content and rulebook and the roster that the export recorded."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from exporters.foundry.package.leveldb_reader import DamagedError
from exporters.foundry.package.packs import nested, read_pack
from exporters.foundry.package.publishing import Publication
from hybor_core.engine.game import Game
from hybor_core.engine.rulebook import Setting, rulebook
from hybor_core.files.content import Ready, ready_content
from hybor_core.files.formats import NOTES
from hybor_core.language import Language
from hybor_core.locale import msg
from hybor_core.model import Plain, blank_record
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import Findings
from simulator.verify.foundry.faults import Faults, about, missing, report, unless_sorted, unlike
from simulator.verify.foundry.manifest import OLDEST_FOUNDRY, is_old_enough
from simulator.verify.foundry.storage import actor_data, item_data, token_of
from simulator.verify.shipped import Shipped
from simulator.verify.wording import as_worded

_ID = re.compile("[A-Za-z0-9]{16}")
_TYPES = {"roster": "Actor", "characters": "Actor", "items": "Item", "macros": "Macro", "rules": "JournalEntry"}
# For each collection, the lists of embedded documents that Foundry looks for in its entries.
_EMBEDDED = {"actors": ("items", "effects"), "items": ("effects",), "journal": ("pages", "categories")}
_HTML = 1


@dataclass(frozen=True)
class WantedPack:
    """A pack that the system must have.

    `ready` are its characters or items, each item with its field. The roster's pack has no language.
    """

    kind: str
    language: Language | None
    ready: Sequence[tuple[str, Ready]] = ()

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.language}" if self.language else self.kind

    @property
    def path(self) -> str:
        return f"packs/{self.name}"

    @property
    def type(self) -> str:
        return _TYPES[self.kind]

    def listing(self, system_id: str) -> Plain:
        """The pack's entry in the manifest. Actors would give the foes away, so they are the GM's alone."""
        ownership = {"PLAYER": "NONE" if self.type == "Actor" else "OBSERVER", "ASSISTANT": "OWNER"}
        return {"name": self.name, "type": self.type, "path": self.path, "system": system_id, "ownership": ownership}


def wanted_packs(game: Game, publication: Publication) -> list[WantedPack]:
    with game.in_force():
        blank = blank_record(game.fighter)
    roster = [("", Ready(each["name"], blank | each, each.get(NOTES, ""))) for each in publication.roster]
    packs = [WantedPack("roster", None, roster)]
    contents = ready_content(game)
    for language, content in ((each, contents[each]) for each in game.languages):
        packs += [
            WantedPack("characters", language, [("", each) for each in content.characters]),
            WantedPack("items", language, [(field, each) for field, found in content.items.items() for each in found]),
            WantedPack("macros", language),
            WantedPack("rules", language),
        ]
    return [pack for pack in packs if pack.ready or pack.kind in ("macros", "rules")]


class PackCheck:
    """Checks packs. `documents` has the documents of each pack that could be read, with embedded ones inside them."""

    def __init__(self, shipped: Shipped, game: Game, publication: Publication, findings: Findings) -> None:
        self._shipped, self._game, self._publication = shipped, as_worded(game, shipped), publication
        self._findings = findings
        self._ids: dict[str, set[str]] = {}
        self.documents: list[tuple[WantedPack, list[Plain]]] = []
        with game.in_force():
            self._blank = blank_record(game.fighter)

    def check(self, pack: WantedPack) -> None:
        report(self._findings, pack.path, self._faults(pack), len(pack.ready) or 1)

    def _faults(self, pack: WantedPack) -> Faults:
        try:
            entries = read_pack(self._shipped.files, pack.path)
        except DamagedError as error:
            raise BrokenError(str(error)) from None
        # Opening a pack turns its log into tables, and Foundry then stamps each document as its own.
        opened = any(path.startswith(f"{pack.path}/") and path.endswith(".ldb") for path in self._shipped.files)
        for key, entry in entries.items():
            if flaws := [*self._flaws(pack, key, entries), *(() if opened else self._stamp_flaws(entry))]:
                yield from about(entry.get("name", key), flaws)
                return
        documents = sorted(nested(entries, pack.type), key=lambda each: (each["name"], each.get("sort", 0)))
        self.documents.append((pack, documents))
        folders = {each["_id"]: each["name"] for key, each in entries.items() if key.startswith("!folders!")}
        match pack.type:
            case "Macro":
                yield from self._macro_faults(pack, documents, folders)
            case "JournalEntry":
                yield from self._journal_faults(pack, documents)
            case _:
                yield from self._content_faults(pack, documents, folders)
        # Links to a document must hold when a table changes language.
        ids = {each["_id"] for each in documents}
        if self._ids.setdefault(pack.kind, ids) != ids:
            what = msg("its ids are not those of the other language")
            yield what, None, None

    def _flaws(self, pack: WantedPack, key: str, entries: Mapping[str, Plain]) -> Faults:
        """Where a pack's entry breaks Foundry's own requirements."""
        _, collections, ids = key.split("!")
        entry, (*parents, collection), (*parent_ids, id) = entries[key], collections.split("."), ids.split(".")
        yield from unlike({"_id": id if _ID.fullmatch(id) else "?" * 16}, entry)
        if not isinstance(entry.get("name"), str) or not entry["name"].strip():
            yield missing("name")
        if not isinstance(entry.get("sort"), int) and pack.language and (not parents or collection == "pages"):
            yield missing("sort")
        if parents and id not in entries.get(f"!{'.'.join(parents)}!{'.'.join(parent_ids)}", {}).get(collection, []):
            yield msg("nothing holds it"), None, None
        for inner in _EMBEDDED.get(collection, ()):
            if not all(f"!{collections}.{inner}!{ids}.{child}" in entries for child in entry.get(inner, ["?"])):
                yield missing(inner)
        # The first release wrote no author.
        if collection == "macros" and self._shipped.record.format > 1 and not _ID.fullmatch(str(entry.get("author"))):
            yield missing("author")
        if collection == "folders":
            yield from (*unlike({"type": pack.type}, entry), *unless_sorted(entry))
        elif collection in ("actors", "items", "macros") and not self._has_picture(entry.get("img")):
            yield msg("its picture is missing"), None, entry.get("img")

    def _stamp_flaws(self, entry: Plain) -> Faults:
        stats, publication = entry.get("_stats") or {}, self._publication
        yield from about("_stats", unlike({"systemId": publication.id, "systemVersion": publication.version}, stats))
        if not is_old_enough(version := stats.get("coreVersion")):
            what = msg("an older Foundry would refuse its stamp")
            yield what, OLDEST_FOUNDRY, version

    def _has_picture(self, path: object) -> bool:
        """Whether a picture is one of the system's files, or of Foundry's own icons."""
        root, _, file = unquote(str(path)).partition(f"systems/{self._publication.id}/")
        return root.startswith("icons/svg/") or (not root and file in self._shipped.files)

    def _content_faults(self, pack: WantedPack, documents: Sequence[Plain], folders: Mapping[str, str]) -> Faults:
        """Compare a pack with the characters or items that it must hold. Documents of one name are matched in order."""
        language, left = pack.language or self._game.languages[0], defaultdict[str, list[Plain]](list)
        for each in documents:
            left[each["name"]].append(each)
        for field, ready in pack.ready:
            if field:
                wanted = item_data(self._game, field, ready.plain, language, equipped=False)
            else:
                wanted = actor_data(self._game, ready.plain, self._blank, language)
            name = wanted["name"]
            if not left[name]:
                yield from about(name, [(msg("it is missing"), None, None)])
                continue
            got = left[name].pop(0)
            if not field:
                texture = {"texture": {"src": got["img"]}, "appendNumber": not ready.plain["player"]}
                wanted["prototypeToken"] = token_of(self._game, wanted) | texture
            yield from about(name, unlike(wanted, got))
            yield from about(name, self._notes_faults(pack, ready, got["system"].get("vtt", {}).get("notes")))
            if pack.kind == "characters":
                folder = self._game.texts(language)["package.heroes" if ready.plain["player"] else "package.foes"]
                yield from about(name, self._worded(pack, "folder", folder, folders.get(got.get("folder", ""))))
        for name in (name for name, unmatched in left.items() if unmatched):
            yield from about(name, [(msg("it was not exported"), None, None)])

    def _notes_faults(self, pack: WantedPack, ready: Ready, notes: object) -> Faults:
        """Compare notes. A game's blurb may have been reworded since the export, but a GM's notes are in the record."""
        if pack.language and notes and ready.blurb and notes != ready.blurb:
            self._note_rewording(pack)
        else:
            yield from unlike({"notes": ready.blurb}, {"notes": notes})

    def _worded(self, pack: WantedPack, key: str, wanted: str, got: object) -> Faults:
        """Compare a text.

        If the export recorded no texts, another wording may have been right then, and is only noted.
        """
        if got != wanted and got and self._may_be_reworded(pack):
            self._note_rewording(pack)
        else:
            yield from unlike({key: wanted}, {key: got})

    def _may_be_reworded(self, pack: WantedPack) -> bool:
        paths = (path for path in self._shipped.record.files if path.startswith(f"{pack.path}/"))
        return not self._shipped.record.texts and all(map(self._shipped.is_as_exported, paths))

    def _note_rewording(self, pack: WantedPack) -> None:
        place = self._shipped.place / pack.path
        self._findings.note(msg("{place} words some texts in another way than the game does now.", place=place))

    def _macro_faults(self, pack: WantedPack, documents: Sequence[Plain], folders: Mapping[str, str]) -> Faults:
        """Check the macros' documents. What each macro does is checked elsewhere, by running it."""
        texts, wanted = self._game.texts(pack.language), wanted_macros(self._game, pack.language)
        yield from unlike({"names": [name for name, _, _ in wanted]}, {"names": [each["name"] for each in documents]})
        for (name, _, is_gms), got in zip(wanted, documents, strict=False):
            folder = texts["package.for_the_gm" if is_gms else "package.for_everyone"]
            seen = got | {"folder": folders.get(got.get("folder", ""))}
            yield from about(name, unlike({"type": "script", "scope": "global", "folder": folder}, seen))

    def _journal_faults(self, pack: WantedPack, documents: Sequence[Plain]) -> Faults:
        pages = sorted((page for each in documents for page in each["pages"]), key=lambda page: page["sort"])
        wanted = list(self._pages(pack.language or self._game.languages[0]))
        if len(pages) != len(wanted):
            yield msg("the number of pages"), len(wanted), len(pages)
            return
        for (title, passages, settings), page in zip(wanted, pages, strict=True):
            shape = {"type": "text", "title": {"show": True, "level": 1}, "text": {"format": _HTML}}
            yield from about(page["name"], unlike(shape, page))
            yield from self._worded(pack, "name", title, title if title in page["name"] else page["name"])
            tree = LexborHTMLParser(str(page["text"].get("content")))
            rows = [[cell.text(separator=" ") for cell in row.iter()] for row in tree.css("body > table > tbody > tr")]
            yield from about(page["name"], _settings_faults(settings, rows))
            for label, row in zip((each.label for each in settings), rows, strict=False):
                yield from about(page["name"], self._worded(pack, "label", label, label if label in row[0] else row[0]))
            for table in tree.css("body > table"):
                table.decompose()
            said = " ".join(tree.text(separator=" ").split())
            for passage in (" ".join(each.split()) for each in passages):
                yield from about(
                    page["name"], self._worded(pack, "text", passage, passage if passage in said else said)
                )

    def _pages(self, language: Language) -> Iterator[tuple[str, list[str], Sequence[Setting]]]:
        """Each page's title, its passages, and the settings in its table."""
        book, texts = rulebook(self._game, language), self._game.texts(language)
        changed = [setting for entry in book.entries for setting in entry.settings if setting.changed]
        plain = [] if changed else [texts["package.no_house_rules"]]
        yield texts["package.overview"], [book.summary, book.credit, *plain], changed
        if history := self._publication.history:
            lines = [line for each in history for line in (each.version, *each.lines.get(language, []))]
            yield texts["package.history"], lines, ()
        for entry in book.pages:
            passages = [f"{each.label}. {each.text}" if each.label else each.text for each in entry.passages]
            # The first release listed a table among the settings.
            yield entry.title, passages, entry.settings if self._shipped.record.format == 1 else entry.listed


def wanted_macros(game: Game, language: Language | None) -> list[tuple[str, list[str], bool]]:
    """By name: each macro's name, the one call that it must make to the system, and whether it is the GM's."""
    texts, started = game.texts(language), [each for each in game.actions.values() if not each.is_dragged]
    macros = [
        *((texts[f"action.{each.id}"], ["startAction", each.id], each.gm) for each in started),
        (texts["package.party.name"], ["saveParty"], False),
        (texts["package.self_test.name"], ["selfTest"], True),
    ]
    return sorted(macros, key=lambda macro: macro[0])


def _settings_faults(settings: Sequence[Setting], rows: Sequence[Sequence[str]]) -> Faults:
    """Check a table of settings. A row has a label, a value and, for a house rule, the usual value."""

    def words(text: str) -> list[str]:
        return re.findall(r"[^\s,/]+", text)

    wanted = [words(f"{each.value} {each.default if each.changed else ''}") for each in settings]
    yield from unlike({"settings": wanted}, {"settings": [words(" ".join(row[1:])) for row in rows]})
