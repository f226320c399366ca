"""Scenarios: who fights, under which rules, and perhaps with which dice."""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from functools import partial
from pathlib import Path
from typing import Any

from hybor_core.engine.casting import can_fight
from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.files.characters import laid_over
from hybor_core.files.documents import read_document
from hybor_core.files.encounters import Draft, EveningReader
from hybor_core.files.entries import EntryReader
from hybor_core.files.formats import DEFAULT_ROUNDS, SCENARIO, check_format, check_game
from hybor_core.files.house_rules import read_settings, settings_in, with_settings
from hybor_core.files.lineup import Lineup, read_scene
from hybor_core.files.loading import built_in_games, game_named_in, own_game_near
from hybor_core.files.rests import Rest
from hybor_core.files.scenario_format import Expectation, Script, check_script, expect_shape, script_shape
from hybor_core.files.spreadsheets import is_spreadsheet
from hybor_core.files.user_agents import with_agents
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import KIND, Plain
from hybor_core.parsing.limits import MAX_SMALL_FILE_BYTES
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import Words, quoted


@frozen
class Encounter:
    """One fight of an evening.

    Args:
        fight: The same fight on its own, with the party, who come first, as they begin the evening.
        rests: What is done before it, in order.
        scene: The scene's fields that are set as it opens: those that the file gives anywhere. Others carry over.
        party: For each member, the fields that are set as it opens.
    """

    name: str
    fight: "Scenario"
    rests: tuple[Rest, ...]
    scene: Plain
    party: tuple[Plain, ...]


@frozen
class Scenario:
    """A validated scenario. `world` is the fight's start.

    `written` is the file as it could have been written: English keys, true numbers, and the characters and house
    rules of other files filled in. It stands alone, and `scenario_from` reads it back. `ready` names the entries that
    start from one of the game's own characters.

    An evening has `encounters`. Its own `world` has the party alone, on the first of all the evening's sides.
    """

    source: str
    game: Game
    world: Plain
    max_rounds: int
    script: Script | None
    expect: Expectation | None
    written: Mapping[str, Any]
    ready: frozenset[str] = field(default=frozenset(), kw_only=True, compare=False)
    encounters: tuple[Encounter, ...] = field(default=(), kw_only=True)

    @property
    def fights(self) -> list["Scenario"]:
        """Each encounter's fight, or else this one."""
        return [each.fight for each in self.encounters] or [self]

    @property
    def names(self) -> list[str]:
        return [fighter["name"] for fighter in self.world["fighters"]]

    @property
    def sides(self) -> list[str]:
        return [side["name"] for side in self.world["sides"]]

    @property
    def played(self) -> Game:
        """The game as the simulator compiles it: less the abilities that nobody here has."""
        return self.game.for_fighters(each for fight in self.fights for each in fight.world["fighters"])

    @property
    def agents(self) -> list[str]:
        """The ids of the agents in play."""
        playing = {fighter["agent"] for fight in self.fights for fighter in fight.world["fighters"]}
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
    for fighter in (each for fight in scenario.fights for each in fight.world["fighters"] if not can_fight(game, each)):
        name, kind = quoted(fighter["name"]), quoted(game.texts()[f"enum.actor.{fighter[KIND]}"])
        problems.add("fighters", msg("{name} is of the kind {kind}, which never fights", name=name, kind=kind))
    problems.raise_any()
    return scenario


def require_one_fight(scenario: Scenario, command: str) -> Scenario:
    """The scenario, unless it is an evening, which this command cannot take."""
    if scenario.encounters:
        cause = msg(
            "`{command}` takes one fight, not an evening. Use `hybor simulate`, or give that fight a file of its own.",
            command=command,
        )
        raise Problems(scenario.source).fatal("encounters", cause)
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
        scene = read_scene(played, file, "", problems)
        reader = EntryReader(played, Path(source).parent, file.pop("roster", None), problems)
        entries = reader.read(file.get("fighters"))
        file["fighters"] = [entry.written for entry in entries]
        if "encounters" not in file:
            lineup, drafts = Lineup(played, entries, scene, file, "", problems), []
        else:
            evening = EveningReader(played, reader, entries, scene, file, problems)
            lineup, drafts = evening.party, evening.encounters
        names = list(dict.fromkeys([*lineup.names, *(name for each in drafts for name in each.lineup.names)]))
        _read_script(played, names, lineup.sides, file, problems)
    problems.raise_any()
    script = Script(**file["script"]) if "script" in file else None
    expect = Expectation(**file["expect"]) if "expect" in file else None
    encounters = tuple(_encounters(source, played, drafts))
    max_rounds = file.get("max_rounds", DEFAULT_ROUNDS)
    return Scenario(
        source, played, lineup.world(), max_rounds, script, expect, file, ready=lineup.ready, encounters=encounters
    )


def _read_script(game: Game, names: list[str], sides: list[str], file: Plain, problems: Problems) -> None:
    if "script" in file:
        file["script"] = script_shape(game, names).read(file["script"], "script", problems)
    if "expect" in file:
        file["expect"] = expect_shape(game, names, sides, file.get("script")).read(file["expect"], "expect", problems)
    script = file.get("script") or {}
    check_script(game, script, file.get("expect") or {}, problems)
    for key in (each for each in ("moves", "rolls", "start") if each in script and "encounters" in file):
        problems.add(join("script", key), msg("an evening’s script has only `dice`, `choices` and `draws`"))


def _encounters(source: str, game: Game, drafts: list[Draft]) -> Iterator[Encounter]:
    given = tuple(dict.fromkeys(id for each in drafts for id in each.lineup.table["scene"]))
    for name, lineup, rests, party in drafts:
        fight = Scenario(source, game, lineup.world(), lineup.max_rounds, None, None, lineup.table, ready=lineup.ready)
        yield Encounter(name, fight, rests, {id: fight.world["scene"][id] for id in given}, party)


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
