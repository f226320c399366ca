"""Scenarios: who fights, under which rules, and perhaps with which dice."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from hybor_core.engine.casting import can_fight
from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.files.characters import check_names_differ, laid_over, with_fighters
from hybor_core.files.documents import read_document
from hybor_core.files.entries import Entry, EntryReader
from hybor_core.files.formats import DEFAULT_ROUNDS, SCENARIO, check_format, check_game
from hybor_core.files.house_rules import read_settings, settings_in, with_settings
from hybor_core.files.loading import built_in_games, game_named_in, own_game_near
from hybor_core.files.scenario_format import Expectation, Script, check_script, expect_shape, script_shape
from hybor_core.files.spreadsheets import is_spreadsheet
from hybor_core.files.user_agents import with_agents
from hybor_core.files.validation import build
from hybor_core.files.vocabulary import shape_of
from hybor_core.locale import msg
from hybor_core.model import KIND, Plain, RecordKind, Side, encode_record
from hybor_core.parsing.limits import MAX_SMALL_FILE_BYTES
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import Words, fold_name, quoted


@dataclass(frozen=True)
class Scenario:
    """A validated scenario. `world` is the fight's start.

    `written` is the file as it could have been written: English keys, true numbers, and the characters and house
    rules of other files filled in. It stands alone, and `scenario_from` reads it back. `ready` names the entries that
    start from one of the game's own characters.
    """

    source: str
    game: Game
    world: Plain
    max_rounds: int
    script: Script | None
    expect: Expectation | None
    written: Mapping[str, Any]
    ready: frozenset[str] = field(default=frozenset(), kw_only=True, compare=False)

    @property
    def names(self) -> list[str]:
        return [fighter["name"] for fighter in self.world["fighters"]]

    @property
    def sides(self) -> list[str]:
        return [side["name"] for side in self.world["sides"]]

    @property
    def agents(self) -> list[str]:
        """The ids of the agents in play."""
        playing = {fighter["agent"] for fighter in self.world["fighters"]}
        return [id for index, id in enumerate(self.game.agents) if index in playing]


def load_scenario(
    scenario: str | Path | Scenario,
    *,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
    agents: str | Path | None = None,
) -> Scenario:
    """Read a scenario file.

    Args:
        game: A user's own game, which the file alone can never make us import.
        rules: A house-rules file, laid over the scenario's `[rules]`.
        agents: A Python file of the user's own agents.
    """
    if isinstance(scenario, Scenario):
        unchanged = game is None and rules is None and agents is None
        source, written, game = scenario.source, scenario.written, game or scenario.game
        return scenario if unchanged else scenario_from(written, source, game=game, rules=rules, agents=agents)
    if is_spreadsheet(Path(scenario)):
        cause = msg("a spreadsheet is a roster, not a scenario; `hybor init scenario` writes one that can name it")
        raise InputError(f"{scenario}: {cause}")
    reader = partial(scenario_from, source=str(scenario), game=game, rules=rules, agents=agents)
    return read_document(Path(scenario), reader, MAX_SMALL_FILE_BYTES)


def require_a_fight(scenario: Scenario) -> Scenario:
    """The scenario, unless its game has no fights or one of its characters never fights."""
    game, problems = scenario.game, Problems(scenario.source)
    if not game.has_fights:
        cause = msg(
            "{game} has no fights; play a script’s `moves` with `hybor duel`, or use `hybor odds --action`",
            game=game.id,
        )
        raise problems.fatal("", cause)
    for fighter in (each for each in scenario.world["fighters"] if not can_fight(game, each)):
        name, kind = quoted(fighter["name"]), quoted(game.texts()[f"enum.actor.{fighter[KIND]}"])
        problems.add("fighters", msg("{name} is of the kind {kind}, which never fights", name=name, kind=kind))
    problems.raise_any()
    return scenario


def without_script(scenario: Scenario) -> Scenario:
    """The scenario as a fight for agents: without its script and expectations, with a warning if it had any."""
    require_a_fight(scenario)
    if not (scenario.script or scenario.expect):
        return scenario
    cause = msg("left aside, as only `hybor duel` plays it")
    Problems(scenario.source).warn("script" if scenario.script else "expect", cause)
    written = {key: value for key, value in scenario.written.items() if key not in ("script", "expect")}
    return replace(scenario, script=None, expect=None, written=written)


def scenario_from(
    written: Mapping[str, Any],
    source: str,
    *,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
    agents: str | Path | None = None,
) -> Scenario:
    """A scenario from the data that its file would hold. `source` names it in errors, and rosters lie beside it."""
    problems = Problems(source)
    check_format(written, problems)
    file: Plain = SCENARIO.read(written, "", problems) or {}
    played = _under_house_rules(with_agents(_game_of(file, game, problems), agents), file, rules, problems)
    file["game"] = played.id
    with played.in_force():
        scene = _scene(played, file, problems)
        reader = EntryReader(played, Path(source).parent, file.pop("roster", None), problems)
        entries = reader.read(file.get("fighters"))
        file["fighters"] = [entry.written for entry in entries]
        sides = _sides(played, entries, file, problems)
        lineup = [(entry, name) for entry in entries for name in entry.names]
        check_names_differ(((join(entry.key, "name"), name) for entry, name in lineup), problems)
        _respell_targets(entries, problems)
        names = [name for _, name in lineup]
        scene = with_fighters(RecordKind(played.scene), scene, file.get("scene", {}), names, "scene", problems)
        fighters = [
            with_fighters(RecordKind(played.fighter), entry.fighter, entry.written, names, entry.key, problems)
            for entry, _ in lineup
        ]
        if "script" in file:
            file["script"] = script_shape(played, names).read(file["script"], "script", problems)
        if "expect" in file:
            file["expect"] = expect_shape(played, names, sides, file.get("script")).read(
                file["expect"], "expect", problems
            )
        check_script(played, file.get("script") or {}, file.get("expect") or {}, problems)
    problems.raise_any()
    max_rounds = file.get("max_rounds", DEFAULT_ROUNDS)
    _warn_of_what_never_happens(entries, file.get("sides", {}), max_rounds, problems)
    world = {
        "round": 0,
        "scene": scene,
        "sides": [encode_record(Side, Side(name=name, **file.get("sides", {}).get(name, {}))) for name in sides],
        "fighters": [fighter | _place(index, lineup, sides) for index, fighter in enumerate(fighters)],
    }
    script = Script(**file["script"]) if "script" in file else None
    expect = Expectation(**file["expect"]) if "expect" in file else None
    ready = frozenset(entry.name for entry in entries if entry.is_ready)
    return Scenario(source, played, world, max_rounds, script, expect, file, ready=ready)


def game_of(named: str, given: str | Path | Game | None, problems: Problems) -> Game:
    """The game that a file names, in any letter case."""
    try:
        game = game_named_in(f"{problems.source}: game", Words(built_in_games()).find(named) or named, given)
    except InputError as error:
        raise type(error)(*problems.found, *error.problems) from None
    check_game(game, named, problems)
    if given is None:
        warn_of_own_game(game, problems)
    return game


def warn_of_own_game(game: Game, problems: Problems) -> None:
    """Warn that a file is read under a built-in game, though it lies in a user's own game or beside a copy."""
    if folder := own_game_near(Path(problems.source), game):
        option = f'--game "{folder}"'
        cause = msg(
            "this uses the built-in game {game}, not yours ({folder}); for yours, add {option}",
            game=game.id,
            folder=folder,
            option=option,
        )
        problems.warn("", cause)


def _game_of(file: Plain, given: str | Path | Game | None, problems: Problems) -> Game:
    if "game" not in file:
        known = ", ".join(built_in_games())
        cause = msg("this key is needed, at the top ({known})", known=known)
        raise problems.fatal("game", cause)
    return game_of(file["game"], given, problems)


def _under_house_rules(game: Game, file: Plain, path: str | Path | None, problems: Problems) -> Game:
    settings = settings_in(game, file.pop("rules", {}), "rules", problems)
    game = with_settings(game, settings, "rules", problems)
    if path is not None:
        theirs = Problems(str(path))
        try:
            added = read_settings(game, Path(path))
        except InputError as error:
            raise InputError(*problems.found, *error.problems) from None
        game, settings = with_settings(game, added, "", theirs), laid_over(settings, added)
        problems.found += theirs.found
    if settings:
        file["rules"] = settings
    return game


def _scene(game: Game, file: Plain, problems: Problems) -> Plain | None:
    before = len(problems.found)
    read = shape_of(game, game.scene).read(file.pop("scene", {}), "scene", problems)
    if read:
        file["scene"] = read
    scene = build(game.scene, read, "scene", problems) if len(problems.found) == before else None
    return None if scene is None else encode_record(game.scene, scene)


def _sides(game: Game, entries: list[Entry], file: Plain, problems: Problems) -> list[str]:
    """The sides' names. However a side is spelt, it keeps its first spelling."""
    spellings = {fold_name(entry.name): entry.name for entry in entries if not entry.written.get("side")}
    own = {entry.name for entry in entries if not entry.written.get("side")}
    for entry in entries:
        if entry.side not in own:
            entry.written["side"] = spellings.setdefault(fold_name(entry.side), entry.side)
    sides = list(dict.fromkeys(entry.side for entry in entries))
    if len(sides) == 1 and game.has_fights and all(can_fight(game, e.fighter) for e in entries if e.fighter):
        problems.add("fighters", msg("a fight needs two sides or more"))

    words, led = Words(sides, folded=fold_name), {entry.side for entry in entries if entry.written.get("leader")}
    for name, side in file.get("sides", {}).items():
        if words.find(name) is None:
            problems.add(join("sides", name), words.why_not(name))
        elif side and side.get("yields_with_leader") and words.find(name) not in led:
            cause = msg("none of its fighters has `leader = true`")
            problems.add(join(join("sides", name), "yields_with_leader"), cause)
    if "sides" in file:
        file["sides"] = {words.find(name): side for name, side in file["sides"].items()}
    return sides


def _warn_of_what_never_happens(entries: list[Entry], sides: Plain, max_rounds: int, problems: Problems) -> None:
    for entry in entries:
        if entry.written.get("arrives", 0) > max_rounds:
            cause = msg("it is past max_rounds, so it never comes")
            problems.warn(join(entry.key, "arrives"), cause)
    for name, side in sides.items():
        if side.get("yields_after", 0) > sum(len(entry.names) for entry in entries if entry.side == name):
            cause = msg("the side has fewer fighters than that")
            problems.warn(join(join("sides", name), "yields_after"), cause)


def _respell_targets(entries: list[Entry], problems: Problems) -> None:
    """Spell each target as the foe, the band or the side that it names."""
    for entry in entries:
        if (target := entry.written.get("target")) is not None:
            foes = (other for other in entries if other.side != entry.side)
            words = Words([name for foe in foes for name in (*foe.names, foe.name, foe.side)], folded=fold_name)
            entry.written["target"] = words.find(target)
            if entry.written["target"] is None:
                problems.add(join(entry.key, "target"), words.why_not(target))


def _place(index: int, lineup: list[tuple[Entry, str]], sides: list[str]) -> Plain:
    entry, name = lineup[index]
    target = entry.written.get("target")
    quarry = [
        at
        for at, (other, its_name) in enumerate(lineup if target else ())
        if other.side != entry.side and target in (its_name, other.name, other.side)
    ]
    place = {"index": index, "name": name, "side": sides.index(entry.side), "quarry": quarry}
    return place | {"arrives": entry.written.get("arrives", 0), "leader": entry.written.get("leader", False)}
