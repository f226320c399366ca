"""Exporting a game for both VTTs."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from exporters.archive import zip_of
from exporters.compiler.module import compile_game
from exporters.compiler.simulator_only import warn_of_unplayed
from exporters.coverage.declared_rolls import warn_of_misthrows
from exporters.coverage.figures import warn_of_gauges, warn_of_hooks, warn_of_the_scene
from exporters.foundry.package.assets import custom_files
from exporters.foundry.package.changes import content_changes, dropped_rules, rule_changes
from exporters.foundry.package.data_folder import packs_to_leave, systems_folder
from exporters.foundry.package.publishing import OPTIONS, checked_options, publication_in, version_key
from exporters.foundry.package.release import next_release
from exporters.output import Output, last_record, refuse_conflicts, salvage
from exporters.provenance import RECORD_FILE, TARGETS, Provenance, Target
from exporters.roll20.macros import rolls_without_macro
from exporters.roll20_bundle import roll20_bundle
from hybor_core.engine.game import Game
from hybor_core.errors import HyborWarning, InputError
from hybor_core.files.loading import load_game
from hybor_core.files.roster import read_roster
from hybor_core.language import current_language
from hybor_core.locale import msg
from hybor_core.model import Plain
from hybor_core.parsing.problems import system_cause
from hybor_core.parsing.spelling import not_among
from hybor_core.writing import Changes, culprit, locked, mend, write_together

_TARGET_NAMES = {"foundry": "Foundry VTT", "roll20": "Roll20"}


@dataclass(frozen=True)
class Export:
    """Where the files are, and what differs from the last export there. What was not asked for is None.

    Args:
        installed: The system's folder among Foundry's data.
        version: The Foundry system's, like `previous_version` and `manifest_url`.
        rule_changes: A line for the players about each setting that changed.
        dropped_rules: The keys of the house rules that were not given again.
        other_changes: Lines for the GM about their own characters and files.
        dropped: A line about each kind of thing that the last export had and this one lacks: house rules,
            characters, files.
        lost_macros: A line about each roll that has no macro for free Roll20 accounts, with the reason.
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
    dropped: tuple[str, ...] = ()
    lost_macros: tuple[str, ...] = ()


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
    dry_run: bool = False,
    check: Callable[[Path], None] | None = None,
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
        dry_run: Write nothing, and tell what would change.
        check: Given the files in a temporary folder, as `verify` takes it, before any is written. If it raises, none
            is. What it passes is installed whole, so a pack that is out of date and open in Foundry is an error.
    """
    where = {"out": out, "to": to, "foundry_data": foundry_data, "assets": assets}
    named = {"id": id, "title": title, "version": version, "author": author, "url": url, "verified": verified}
    options, systems = checked_request(where | named)
    game, root = load_game(game, rules), None if out is None else Path(out)
    characters = read_roster(game, Path(roster)) if roster else []
    custom = {} if to == "roll20" else custom_files(game, Path(assets) if assets else None)
    # Before anything runs the rules: code outside the subset may never end.
    compile_game(game)
    warn_of_unplayed(game)
    warn_of_misthrows(game)
    warn_of_gauges(game)
    warn_of_the_scene(game)
    if to != "foundry":
        warn_of_hooks(game)
    request = _Request(game, to, root, systems, options, characters, custom)
    try:
        while True:
            for folder in request.roots:
                salvage(folder)
                mend(folder)
            earlier = request.earlier_records()
            build = _Build(request, earlier, is_whole=check is not None)
            if dry_run:
                build.changes()
                return build.result
            if check:
                build.submit_to(check)
            with locked(request.roots):
                # If another export ended while this one was being built, this one is built again, to follow it.
                if request.earlier_records() == earlier:
                    write_together(build.changes())
                    return build.result
    except OSError as error:
        nothing = msg("Nothing was written.")
        raise InputError(f"{culprit(error, request.roots[0])}: {system_cause(error)}. {nothing}") from None


def _lost_macros(game: Game) -> tuple[str, ...]:
    return tuple(
        msg("No macro for “{roll}”: {why}.", roll=game.texts()[f"roll.{id}"], why=why[current_language()])
        for id, why in rolls_without_macro(game).items()
    )


def checked_request(given: Mapping[str, Any]) -> tuple[dict[str, str], Path | None]:
    """From `export`'s arguments, the publishing options that were given, and Foundry's folder of systems."""
    to, foundry_data = given.get("to"), given.get("foundry_data")
    options = checked_options({name: given.get(name) for name in OPTIONS})
    if to not in (None, *TARGETS):
        raise InputError(f"to: {not_among(str(to), TARGETS)}")
    if given["out"] is None and foundry_data is None:
        raise InputError(msg("Say where to write, with --out DIR."))
    if to == "roll20" and foundry_data is not None:
        raise InputError(msg("--foundry-data does not go with --to roll20."))
    unused = ", ".join(f"--{name}" for name in (*OPTIONS, "assets") if name != "id" and given.get(name))
    if to == "roll20" and unused:
        message = msg("{unused}: for Foundry alone, so not used", unused=unused)
        warnings.warn(message, HyborWarning, stacklevel=3)
    return options, None if foundry_data is None else systems_folder(Path(foundry_data))


@dataclass(frozen=True)
class _Request:
    """The arguments of `export`, checked and read. `systems` is Foundry's folder of systems."""

    game: Game
    to: Target | None
    out: Path | None
    systems: Path | None
    options: Mapping[str, str]
    roster: Sequence[Plain]
    custom: Mapping[str, bytes]

    @property
    def roots(self) -> list[Path]:
        return [folder for folder in (self.out, self.systems) if folder]

    def earlier_records(self) -> dict[Path, Provenance]:
        """The record of each export that is already there, by its folder."""
        parents = [*(self.out / target for target in TARGETS if self.out), *filter(None, [self.systems])]
        folders = {file.parent for parent in parents for file in parent.glob(f"*/{RECORD_FILE}")}
        folders |= {file.with_suffix("") for file in self.out.glob("foundry/*.zip")} if self.out else set()
        return {folder: record for folder in sorted(folders) if (record := last_record(folder))}


class _Build:
    """An export's files, in memory, and what they change from the earlier exports."""

    def __init__(self, request: _Request, earlier: Mapping[Path, Provenance], *, is_whole: bool) -> None:
        self._request, self._is_whole, game, out = request, is_whole, request.game, request.out
        id = request.options.get("id") or _id_in_use(game, earlier)
        self.result, records = Export(game), dict[Path, Provenance]()
        if request.to != "roll20":
            foundry, installed = out and out / "foundry" / id, request.systems and request.systems / id
            folders = [folder for folder in (foundry, installed) if folder]
            last = _last_release(earlier[folder] for folder in folders if folder in earlier)
            self._system = next_release(game, {**request.options, "id": id}, request.roster, request.custom, last)
            published = self._system.publication
            self.result = replace(
                self.result,
                foundry=foundry,
                foundry_zip=out and out / "foundry" / f"{id}.zip",
                installed=installed,
                version=published.version,
                previous_version=publication_in(last).version if last else None,
                manifest_url=f"{published.url}/system.json" if published.url else None,
            )
            records |= dict.fromkeys(folders, self._system.record)
        if out and request.to != "foundry":
            roll20 = out / "roll20" / id
            self._bundle = roll20_bundle(game, request.roster, earlier.get(roll20))
            self.result = replace(self.result, roll20=roll20, lost_macros=_lost_macros(game))
            records[roll20] = Provenance.model_validate_json(self._bundle[RECORD_FILE])
        replaced = [(earlier[folder], record) for folder, record in records.items() if folder in earlier]
        self.result = _with_changes(self.result, replaced, {record.target for record in records.values()})

    def submit_to(self, check: Callable[[Path], None]) -> None:
        # What is in the way is better told before a long check than after it.
        self.changes()
        result, targets = self.result, {}
        if system := result.foundry or result.installed:
            targets[f"foundry/{system.name}"] = self._system.files
        if result.roll20:
            targets[f"roll20/{result.roll20.name}"] = self._bundle
        with TemporaryDirectory(prefix="hybor-") as folder:
            for place, files in targets.items():
                for path, content in files.items():
                    Path(folder, place, path).parent.mkdir(parents=True, exist_ok=True)
                    Path(folder, place, path).write_bytes(content)
            check(Path(folder))

    def changes(self) -> dict[Path, Changes]:
        """What to write and remove below each root. Raises `InputError` if a user's file is in the way."""
        out, systems, result = self._request.out, self._request.systems, self.result
        outputs = {root: Output() for root in self._request.roots}
        if out and result.roll20:
            outputs[out].add_folder(result.roll20, self._bundle)
        for root, folder in ((out, result.foundry), (systems, result.installed)):
            if root and folder:
                outputs[root].add_folder(
                    folder, self._system.files, packs_to_leave(self._system, folder, self._is_whole)
                )
        if out and result.foundry_zip:
            outputs[out].add_zip(result.foundry_zip, zip_of(self._system.files))
        refuse_conflicts(outputs.values())
        return {root: output.changes for root, output in outputs.items()}


def _with_changes(result: Export, replaced: Sequence[tuple[Provenance, Provenance]], targets: set[Target]) -> Export:
    """Compare each record with the one that replaces it. A line that holds for one target alone names it."""
    game, losses = result.game, set[str]()
    concerned: defaultdict[str, set[Target]] = defaultdict(set)
    for before, now in replaced:
        for line, is_loss in content_changes(game, before, now).items():
            concerned[line].add(now.target)
            losses |= {line} if is_loss else set()
    lines = {
        line: line if some == targets else f"{line} ({_TARGET_NAMES[min(some)]})" for line, some in concerned.items()
    }
    changed = (line for before, _ in replaced for line in rule_changes(game, before.rules, current_language()))
    keys = tuple(dict.fromkeys(key for before, _ in replaced for key in dropped_rules(game, before)))
    dropped = [shown for line, shown in lines.items() if line in losses]
    if names := ", ".join(keys):
        dropped.insert(0, msg("House rules no longer in force: {names}", names=names))
    return replace(
        result,
        rule_changes=tuple(dict.fromkeys(changed)),
        dropped_rules=keys,
        other_changes=tuple(lines.values()),
        dropped=tuple(dropped),
    )


def _id_in_use(game: Game, earlier: Mapping[Path, Provenance]) -> str:
    """The id under which this game was last exported there, or else its own."""
    # A folder that was copied under another name, as a backup, is not where the next export goes.
    ids = {at.name for at, record in earlier.items() if record.game == game.id and record.options.get("id") == at.name}
    # An id that has only its zip left counts if no other has a folder.
    ids = {at.name for at in earlier if at.name in ids and at.is_dir()} or ids
    if len(ids) > 1 and game.id not in ids:
        listed = ", ".join(sorted(ids))
        raise InputError(
            msg("This game was exported here under several ids ({listed}). Choose one with --id.", listed=listed)
        )
    return ids.pop() if len(ids) == 1 else checked_options({"id": game.id})["id"]


def _last_release(records: Iterable[Provenance]) -> Provenance | None:
    return max(records, key=lambda record: version_key(publication_in(record).version), default=None)
