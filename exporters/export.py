"""Exporting a game for both VTTs."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from exporters.archive import zip_of
from exporters.foundry.package.assets import custom_files
from exporters.foundry.package.changes import dropped_rules, package_changes, rule_changes
from exporters.foundry.package.data_folder import packs_to_leave, systems_folder
from exporters.foundry.package.publishing import OPTIONS, checked_options, publication_in, version_key
from exporters.foundry.package.release import next_release
from exporters.foundry.system import System
from exporters.output import Output, record_in, write_together
from exporters.provenance import RECORD_FILE, TARGETS, Provenance, Target
from exporters.roll20.bundle import roll20_bundle
from hybor_core.content import ready_characters
from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain
from hybor_core.errors import HyborWarning, InputError
from hybor_core.files.roster import read_roster
from hybor_core.files.spelling import not_among
from hybor_core.language import current_language, tr
from hybor_core.loading import load_game


@dataclass(frozen=True)
class Export:
    """Where the files are, and what differs from the last export there. What was not asked for is None.

    Args:
        installed: The system's folder among Foundry's data.
        version: The Foundry system's, like `previous_version` and `manifest_url`.
        rule_changes: A line for the players about each setting that changed.
        dropped_rules: The keys of the house rules that were not given again.
        other_changes: Lines for the GM about their own characters and files.
    """

    game: Game
    foundry: Path | None = None
    foundry_zip: Path | None = None
    roll20: Path | None = None
    installed: Path | None = None
    version: str | None = None
    previous_version: str | None = None
    manifest_url: str | None = None
    rule_changes: tuple[str, ...] = ()
    dropped_rules: tuple[str, ...] = ()
    other_changes: tuple[str, ...] = ()


def export(
    game: str | Path | Game,
    out: str | Path | None = None,
    *,
    to: Target | None = None,
    rules: str | Path | None = None,
    roster: str | Path | None = None,
    assets: str | Path | None = None,
    foundry_data: str | Path | None = None,
    id: str | None = None,
    title: str | None = None,
    version: str | None = None,
    author: str | None = None,
    url: str | None = None,
    verified: str | None = None,
) -> Export:
    """Write `out/foundry/<id>/`, `out/foundry/<id>.zip` and `out/roll20/<id>/`.

    The publishing options, from `id` on, are kept from the last export into the same folder. An empty text takes
    one back.

    Args:
        to: One target alone.
        rules: A house-rules file.
        roster: A file of the GM's own characters.
        assets: A folder of styles, scripts and pictures to add to the Foundry system.
        foundry_data: Foundry's data folder, to install the system there. `out` may then be left out.
        id: The system's id, and the name of both targets' folders. By default, the game's.
        version: By default 1.0.0, then raised whenever the system differs.
        url: The web folder that will hold `system.json` and the zip.
        verified: The version of Foundry in which you ran the system.
    """
    where = {"out": out, "to": to, "foundry_data": foundry_data, "assets": assets}
    named = {"id": id, "title": title, "version": version, "author": author, "url": url, "verified": verified}
    options, systems = checked_request(where | named)
    game, root = load_game(game, rules), None if out is None else Path(out)
    characters = read_roster(game, Path(roster)) if roster else []
    parents = [*(root / target for target in TARGETS if root), *filter(None, [systems])]
    id = options["id"] = options.get("id") or _id_in_use(game, parents)
    result, previous = Export(game), None
    outputs = {place: Output(place) for place in (systems, root) if place}

    if root and to != "foundry":
        folder = root / "roll20" / id
        result, previous = replace(result, roll20=folder), record_in(folder)
        outputs[root].add_folder(folder, roll20_bundle(game, _with_ready(game, characters), previous))
    if to != "roll20":
        last = _last_release(root and root / "foundry" / id, systems and systems / id)
        system = next_release(game, options, characters, custom_files(game, Path(assets) if assets else None), last)
        result, previous = _with_release(result, system, last), last or previous
        if root:
            folder, archive = root / "foundry" / id, root / "foundry" / f"{id}.zip"
            result = replace(result, foundry=folder, foundry_zip=archive)
            outputs[root].add_folder(folder, system.files)
            outputs[root].add_zip(archive, zip_of(system.files))
        if systems:
            result = replace(result, installed=systems / id)
            outputs[systems].add_folder(systems / id, system.files, packs_to_leave(system, systems / id))

    write_together(outputs.values())
    return _with_rule_changes(result, previous) if previous else result


def checked_request(given: Mapping[str, Any]) -> tuple[dict[str, str], Path | None]:
    """From `export`'s arguments, the publishing options that were given, and Foundry's folder of systems."""
    to, foundry_data = given["to"], given["foundry_data"]
    options = checked_options({name: given[name] for name in OPTIONS})
    if to not in (None, *TARGETS):
        raise InputError(f"to: {not_among(str(to), TARGETS)}")
    if given["out"] is None and foundry_data is None:
        raise InputError(tr("Say where to write, with --out DIR.", "Indiquez où écrire, avec --out DOSSIER."))
    if to == "roll20" and foundry_data is not None:
        raise InputError(
            tr("--foundry-data does not go with --to roll20.", "--foundry-data ne va pas avec --to roll20.")
        )
    unused = ", ".join(f"--{name}" for name in (*OPTIONS, "assets") if name != "id" and given[name])
    if to == "roll20" and unused:
        message = tr(f"{unused}: for Foundry alone, so not used", f"{unused} : pour Foundry seul, donc sans effet")
        warnings.warn(message, HyborWarning, stacklevel=3)
    return options, None if foundry_data is None else systems_folder(Path(foundry_data))


def _with_release(result: Export, system: System, last: Provenance | None) -> Export:
    published = system.publication
    return replace(
        result,
        version=published.version,
        previous_version=publication_in(last).version if last else None,
        manifest_url=f"{published.url}/system.json" if published.url else None,
        other_changes=tuple(package_changes(last, system.record) if last else ()),
    )


def _with_rule_changes(result: Export, previous: Provenance) -> Export:
    lines = rule_changes(result.game, previous.rules, current_language())
    return replace(result, rule_changes=tuple(lines), dropped_rules=tuple(dropped_rules(result.game, previous)))


def _id_in_use(game: Game, parents: Sequence[Path]) -> str:
    """The id under which this game was last exported there, or else its own."""
    folders = (file.parent for parent in parents for file in parent.glob(f"*/{RECORD_FILE}"))
    # A folder that was copied under another name, as a backup, is not where the next export goes.
    records = ((folder.name, record_in(folder)) for folder in folders)
    ids = {name for name, record in records if record and record.game == game.id and record.options.get("id") == name}
    if len(ids) > 1 and game.id not in ids:
        listed = ", ".join(sorted(ids))
        raise InputError(
            tr(
                f"This game was exported here under several ids ({listed}). Choose one with --id.",
                f"Ce jeu a été exporté ici sous plusieurs identifiants ({listed}). Choisissez-en un avec --id.",
            )
        )
    return ids.pop() if len(ids) == 1 else checked_options({"id": game.id})["id"]


def _last_release(*folders: Path | None) -> Provenance | None:
    records = (record for folder in folders if folder and (record := record_in(folder)))
    return max(records, key=lambda record: version_key(publication_in(record).version), default=None)


def _with_ready(game: Game, own: Sequence[Plain]) -> list[Plain]:
    """A GM's character takes the place of a ready one of the same name."""
    names = {each["name"] for each in own}
    return [*own, *(each for each in ready_characters(game) if each["name"] not in names)]
