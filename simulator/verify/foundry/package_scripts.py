"""A package's macros, actors and own scripts, run in the stand-in."""

import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence

from exporters.foundry.package.compendium import PARTY_MACRO, TEST_MACRO, macro_id
from exporters.foundry.package.packs import Pack, departures, nested
from exporters.foundry.package.publishing import Publication
from exporters.foundry.package.renames import data_version
from exporters.foundry.package.self_test import self_test_data
from hybor_core.content import ready_characters
from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain, blank_record
from hybor_core.errors import InputError
from hybor_core.files.roster import roster_from
from hybor_core.files.validation import user_fields
from hybor_core.language import tr
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.shipped import Shipped

PART = "package"
# Every actor's data has been compared by now. These many of each pack are also loaded, saved and read back.
_MOST_LOADED, _LOADED_QUICKLY = 12, 1

_SPY_ON_MACROS = """
const { api } = game.system;
const real = { ...api };
const calls = [];
for (const name of Object.keys(real)) api[name] = async (...given) => void calls.push([name, ...given]);
const seen = [];
for (const run of [%s]) {
  const error = await run().then(() => null, String);
  seen.push(error ?? calls.splice(0));
}
Object.assign(api, real);
return seen;
"""


def check_package_scripts(
    shipped: Shipped,
    game: Game,
    publication: Publication,
    stored: Sequence[tuple[Pack, Mapping[str, Plain]]],
    findings: Findings,
) -> None:
    """`stored` has each pack that the game calls for, with the entries that the shipped one holds."""
    packs = [(pack, nested(entries, pack.type)) for pack, entries in stored]
    with FoundryPlatform(shipped, game) as platform:
        checks = {
            "macros": _macro_faults(platform, game, packs),
            "data version": _stamp_faults(platform, game, publication),
            "saved party": _party_faults(platform, game, publication, packs, findings.quick),
        }
        if not findings.quick:
            checks["self-test"] = _self_test_faults(platform, game, publication, packs)
        for subject, faults in checks.items():
            try:
                found = [Difference(PART, subject, *fault) for fault in faults]
            except BrokenError as error:
                findings.differences.append(Difference(PART, subject, str(error)))
                return
            findings.differences += found
            if not found:
                findings.count(PART, subject)


# What is wrong, what was expected, and what was found.
_Faults = Iterator[tuple[str, object, object]]
_Packs = Sequence[tuple[Pack, list[Plain]]]


def _macro_faults(platform: FoundryPlatform, game: Game, packs: _Packs) -> _Faults:
    """Each macro must make one call to the system, which the other checks then follow."""
    calls = {macro_id(id): ["startAction", id] for id in game.actions}
    calls |= {macro_id(PARTY_MACRO): ["saveParty"], macro_id(TEST_MACRO): ["selfTest"]}
    macros = [(pack, macro) for pack, documents in packs if pack.type == "Macro" for macro in documents]
    runs = ", ".join(f"async (speaker, actor, token) => {{\n{macro.get('command')}\n}}" for _, macro in macros)
    for (pack, macro), seen in zip(macros, platform.run(_SPY_ON_MACROS % runs), strict=True):
        if seen != [calls[macro["_id"]]]:
            name = f"{pack.path}, {macro['name']}"
            yield tr(f"{name} does something else", f"{name} fait autre chose"), [calls[macro["_id"]]], seen


def _stamp_faults(platform: FoundryPlatform, game: Game, publication: Publication) -> _Faults:
    stamp = json.loads(
        platform.run(f"return game.settings.get({json.dumps(publication.id)}, 'dataVersion');") or "null"
    )
    if stamp != data_version(game):
        yield tr("a new world has the wrong stamp", "un monde neuf a la mauvaise estampille"), data_version(game), stamp


def _party_faults(
    platform: FoundryPlatform, game: Game, publication: Publication, packs: _Packs, quick: bool
) -> _Faults:
    """Packed actors go into a world, come out as a saved party, and must then be the core's characters."""
    with game.in_force():
        blank = blank_record(game.fighter)
    for pack, documents in packs:
        if pack.type != "Actor":
            continue
        core = ready_characters(game, pack.language) if pack.language else [blank | each for each in publication.roster]
        expected = {each["name"]: each for each in core[: _LOADED_QUICKLY if quick else _MOST_LOADED]}
        saved = _saved(platform, game, [each for each in documents if each["name"] in expected])
        for key, one, other in departures(_as_written(game, expected), _as_written(game, saved)):
            yield tr(f"{pack.path}: `{key}` differs", f"{pack.path} : `{key}` diffère"), one, other


def _as_written(game: Game, fighters: Mapping[str, Plain]) -> Plain:
    names = [name for name in user_fields(game.fighter) if name != "player"]
    return {key: {name: fighter[name] for name in names} for key, fighter in fighters.items()}


def _saved(platform: FoundryPlatform, game: Game, actors: Sequence[Plain]) -> dict[str, Plain]:
    """Foes go in as player characters, since those are the party."""
    platform.run(
        "for (const source of sources) await Actor.create({ ...source, type: 'character' });"
        "game.system.api.saveParty();",
        sources=actors,
    )
    files = platform.do("journal")["files"]
    platform.run("for (const actor of game.actors.contents) await actor.delete();")
    try:
        characters = roster_from(game, tomllib.loads(files[-1]["content"]), files[-1]["file"]) if files else []
    except (InputError, tomllib.TOMLDecodeError) as error:
        raise BrokenError(str(error)) from None
    return {each.fighter["name"]: each.fighter for each in characters}


def _self_test_faults(platform: FoundryPlatform, game: Game, publication: Publication, packs: _Packs) -> _Faults:
    for pack, documents in packs:
        platform.do("addPack", pack.name, pack.type, documents)
    # One check for each pack and each case, and one that actors can be made.
    expected = {"failures": [], "count": len(packs) + len(self_test_data(game, publication.id)["cases"]) + 1}
    if (result := platform.run("return game.system.api.selfTest();")) != expected:
        yield tr("it does not pass", "il ne réussit pas"), expected, result
    if left := platform.run("return game.actors.contents.map((actor) => actor.name);"):
        yield tr("it leaves actors behind", "il laisse des acteurs derrière lui"), [], left
