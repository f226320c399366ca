"""The checks of a Foundry system as a package: its manifest, texts and packs, read from the shipped bytes."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from exporters.foundry.languages import language_file
from exporters.foundry.package.assets import CUSTOM, Portraits, loaded
from exporters.foundry.package.compendium import PACKAGE_FOLDER, compendium
from exporters.foundry.package.leveldb_reader import DamagedError
from exporters.foundry.package.manifest import manifest
from exporters.foundry.package.packs import OLDEST_CORE, Pack, departures, read_pack
from exporters.foundry.package.publishing import Publication, checked_options, publication_in, version_key
from hybor_core.engine.game import Game
from hybor_core.engine.rulebook import rulebook
from hybor_core.engine.texts import PLACEHOLDER, flatten
from hybor_core.engine.world import Plain
from hybor_core.errors import HyborWarning, InputError
from hybor_core.language import LANGUAGES, Language, tr
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.foundry.package_scripts import PART, check_package_scripts
from simulator.verify.shipped import Shipped

# The owner may reword these in a manifest, and the system behaves the same.
_FREE_KEYS = ("title", "description", "version", "authors")
_MOST_SHOWN = 5


def check_package(shipped: Shipped, game: Game, findings: Findings) -> None:
    try:
        publication = publication_in(shipped.record)
    except InputError as error:
        raise BrokenError(str(error)) from None
    custom = {path: sha for path, sha in shipped.record.files.items() if path.startswith(f"{CUSTOM}/")}
    with warnings.catch_warnings(action="ignore", category=HyborWarning):  # The export gave them.
        packs = compendium(game, publication, Portraits(game, publication.id, custom))
        checks = _Checks(shipped, game, publication, findings)
        before = len(findings.differences)
        checks.manifest(manifest(game, publication, packs, custom))
        for language in LANGUAGES:
            checks.language(language)
        stored = [(pack, checks.pack(pack)) for pack in packs]
        if len(findings.differences) == before:
            check_package_scripts(shipped, game, publication, stored, findings)
    if scripts := ", ".join(loaded(custom, ".js", ".mjs")):
        findings.note(
            tr(f"Your own scripts were not run: {scripts}", f"Vos scripts n’ont pas été exécutés : {scripts}")
        )


class _Checks:
    def __init__(self, shipped: Shipped, game: Game, publication: Publication, findings: Findings) -> None:
        self._shipped = shipped
        self._game = game
        self._id = publication.id
        self._findings = findings

    def _report(self, subject: str, found: Iterator[Difference], cases: int) -> None:
        differences = list(found)
        self._findings.differences += differences[:_MOST_SHOWN]
        if not differences:
            self._findings.count(PART, subject, cases)

    def manifest(self, expected: Plain) -> None:
        self._report("system.json", self._manifest_faults(expected), 1)
        place = self._shipped.place
        if place.is_dir() and place.resolve().name != self._id:
            self._findings.note(
                tr(
                    f"Foundry loads {place} only from a folder named {self._id}.",
                    f"Foundry ne charge {place} que depuis un dossier nommé {self._id}.",
                )
            )

    def _manifest_faults(self, expected: Plain) -> Iterator[Difference]:
        def fault(what: str, wanted: Any = None, found: Any = None) -> Difference:
            return Difference(PART, "system.json", what, wanted, found)

        got = self._shipped.json("system.json")
        if not isinstance(got, dict):
            raise BrokenError(tr("system.json is not a manifest", "system.json n’est pas un manifeste"))
        try:
            checked_options({"version": str(got.get("version"))}, "")
        except InputError as error:
            yield fault(str(error))
        for key, value in expected.items():
            if key not in got:
                yield fault(tr(f"`{key}` is missing", f"`{key}` est absent"))
            elif key in _FREE_KEYS:
                continue
            elif isinstance(value, list):
                listed = got.get(key) or []
                for entry in value:
                    if all(any(departures(entry, each)) for each in listed):
                        yield fault(tr(f"`{key}` lacks an entry", f"il manque une entrée à `{key}`"), entry)
            else:
                for path, wanted, found in departures(value, got.get(key), key):
                    yield fault(tr(f"`{path}` differs", f"`{path}` diffère"), wanted, found)
        for path in _files_named_in(got):
            if path not in self._shipped.files:
                yield fault(tr(f"it names {path}, which is missing", f"il nomme {path}, qui est absent"))

    def language(self, language: Language) -> None:
        path, expected = f"lang/{language}.json", language_file(self._game, language, PACKAGE_FOLDER)
        self._report(path, self._language_faults(path, expected, language), len(expected))

    def _language_faults(self, path: str, expected: Mapping[str, str], language: Language) -> Iterator[Difference]:
        written = self._shipped.json(path)
        got = dict(flatten(written)) if isinstance(written, dict) else {}
        groups = {key[:at] for key in got for at, letter in enumerate(key) if letter == "."}
        for key in sorted(groups & got.keys()):
            what = tr(
                f"`{key}` is both a text and the start of another key, so Foundry drops the whole file",
                f"`{key}` est à la fois un texte et le début d’une autre clé : Foundry rejette tout le fichier",
            )
            yield Difference(PART, path, what)
        own = self._game.texts(language)
        for key, text in expected.items():
            if key not in got:
                yield Difference(PART, path, tr(f"`{key}` is missing", f"`{key}` est absent"))
            # The game's own words say what the rules did. Those of the interface may be put another way.
            elif got[key] != text and (key.removeprefix("GAME.") in own or _blanks(got[key]) != _blanks(text)):
                yield Difference(PART, path, tr(f"`{key}` differs", f"`{key}` diffère"), text, got[key])

    def pack(self, pack: Pack) -> dict[str, Plain]:
        """Gives what the pack holds."""
        try:
            stored = read_pack(self._shipped.files, pack.path)
        except DamagedError as error:
            self._findings.differences.append(Difference(PART, pack.path, str(error)))
            return {}
        self._report(pack.path, self._pack_faults(pack, stored), len(stored))
        return stored

    def _pack_faults(self, pack: Pack, stored: Mapping[str, Plain]) -> Iterator[Difference]:
        def fault(name: object, what: str, wanted: Any = None, found: Any = None) -> Difference:
            return Difference(PART, pack.path, tr(f"{name}: {what}", f"{name} : {what}"), wanted, found)

        expected = pack.entries()
        # Opening a pack turns its log into tables, and Foundry then stamps each document as its own.
        opened = any(path.startswith(f"{pack.path}/") and path.endswith(".ldb") for path in self._shipped.files)
        for key in sorted(stored.keys() - expected.keys()):
            yield fault(stored[key].get("name", key), tr("it was not exported", "cela n’a pas été exporté"))
        for key, wanted in expected.items():
            if (got := stored.get(key)) is None:
                yield fault(wanted["name"], tr("it is missing", "cela manque"))
                continue
            for path, one, other in departures(_as_seen(wanted), _as_seen(got)):
                yield fault(wanted["name"], tr(f"`{path}` differs", f"`{path}` diffère"), *_parting(one, other))
            if opened:
                continue
            stats = got.get("_stats") or {}
            for path, one, other in departures(pack.stats | {"coreVersion": stats.get("coreVersion")}, stats, "_stats"):
                yield fault(wanted["name"], tr(f"`{path}` differs", f"`{path}` diffère"), one, other)
            if not _is_old_enough(stamp := stats.get("coreVersion")):
                what = tr("an older Foundry would refuse its stamp", "un Foundry plus ancien refuserait son estampille")
                yield fault(wanted["name"], what, OLDEST_CORE, stamp)
        if pack.type == "JournalEntry":
            pages = " ".join(_as_seen(each).get("text", {}).get("content", "") for each in stored.values())
            for entry in rulebook(self._game, pack.language).entries:
                if any(" ".join(passage.text.split()) not in pages for passage in entry.passages):
                    what = tr("the journal does not state this rule", "le journal n’énonce pas cette règle")
                    yield Difference(PART, pack.path, what, rules=(entry.id,))


def _files_named_in(manifest: Plain) -> Iterator[str]:
    for key, inner in (("esmodules", ""), ("scripts", ""), ("styles", "src"), ("languages", "path")):
        paths = (str(entry.get(inner)) if isinstance(entry, dict) else entry for entry in manifest.get(key) or [])
        yield from (path for path in paths if "://" not in path)
    yield from (f"{pack.get('path')}/CURRENT" for pack in manifest.get("packs") or [])


def _blanks(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text))


def _as_seen(document: Plain) -> Plain:
    """A page is the words that it shows. A macro's command is judged by running it."""
    seen = {key: value for key, value in document.items() if key != "command"}
    if isinstance(text := seen.get("text"), dict):
        words = LexborHTMLParser(str(text.get("content"))).text(separator=" ")
        seen["text"] = text | {"content": " ".join(words.split())}
    return seen


def _parting(one: Any, other: Any) -> Sequence[Any]:
    """Of two long texts, the words around the place where they part."""
    if not (isinstance(one, str) and isinstance(other, str)):
        return one, other
    words = [one.split(" "), other.split(" ")]
    at = next((at for at, pair in enumerate(zip(*words, strict=False)) if pair[0] != pair[1]), min(map(len, words)))
    return [" ".join(each[max(0, at - 8) : at + 8]) for each in words]


def _is_old_enough(stamp: object) -> bool:
    is_version = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})*", str(stamp))
    return bool(is_version) and version_key("13") <= version_key(str(stamp)) <= version_key(OLDEST_CORE)
