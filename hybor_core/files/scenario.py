"""Scenarios: who fights, under which rules, and perhaps with which dice."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain, encode_record
from hybor_core.files.documents import Problems, read_toml
from hybor_core.files.house_rules import apply_house_rules, read_house_rules
from hybor_core.files.scenario_format import MAX_FIGHTERS, Expectation, ScenarioFile, Script, Seat, SideKeys
from hybor_core.files.validation import join, not_among, validate
from hybor_core.language import tr
from hybor_core.loading import game_named_in


@dataclass(frozen=True)
class Scenario:
    """A validated scenario. `world` is the fight's start, and `written` what the file held."""

    source: str
    game: Game
    world: Plain
    max_rounds: int
    script: Script | None
    expect: Expectation | None
    written: Mapping[str, Any]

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
    scenario: str | Path | Scenario, *, game: str | Path | Game | None = None, rules: str | Path | None = None
) -> Scenario:
    """Read a scenario file.

    Args:
        game: A user's own game, which the file alone can never make us import.
        rules: A house-rules file, laid over the scenario's `[rules]`.
    """
    if isinstance(scenario, Scenario):
        unchanged = game is None and rules is None
        source, written, game = scenario.source, scenario.written, game or scenario.game
        return scenario if unchanged else scenario_from(written, source, game=game, rules=rules)
    return scenario_from(read_toml(Path(scenario)), str(scenario), game=game, rules=rules)


def scenario_from(
    written: Mapping[str, Any], source: str, *, game: str | Path | Game | None = None, rules: str | Path | None = None
) -> Scenario:
    """A scenario from the data that its file would hold. `source` names it in errors."""
    problems = Problems(source)
    file = validate(ScenarioFile, written, "", problems)
    problems.raise_any()
    assert file is not None
    played = game_named_in(f"{source}: game", file.game, game)
    if played.id != file.game:
        problems.add("game", not_among(file.game, [played.id]))
        problems.raise_any()
    played = apply_house_rules(played, file.rules, source, "rules")
    if rules is not None:
        played = read_house_rules(played, Path(rules))
    with played.in_force():
        world = _world(played, file, problems)
    return Scenario(source, played, world, file.max_rounds, file.script, file.expect, written)


@dataclass(frozen=True)
class _Entry:
    key: str
    seat: Seat
    character: Plain

    @property
    def side(self) -> str:
        return self.seat.side or str(self.character["name"])

    @property
    def names(self) -> list[str]:
        name, count = self.character["name"], self.seat.count
        return [name] if count == 1 else [f"{name} {number}" for number in range(1, count + 1)]


def _entries(game: Game, file: ScenarioFile, problems: Problems) -> list[_Entry]:
    entries = []
    for at, written in enumerate(file.fighters):
        key = join("fighters", at)
        seat = validate(Seat, {name: written[name] for name in written if name in Seat.model_fields}, key, problems)
        rest = {name: written[name] for name in written if name not in Seat.model_fields}
        character = validate(game.fighter, rest, key, problems)
        if seat and seat.agent is not None and seat.agent not in game.agents:
            problems.add(join(key, "agent"), not_among(seat.agent, game.agents))
        if character and not character.name.strip():
            problems.add(join(key, "name"), tr("a name cannot be empty", "un nom ne peut pas être vide"))
        if seat and character:
            entries.append(_Entry(key, seat, encode_record(game.fighter, character)))
    return entries


def _world(game: Game, file: ScenarioFile, problems: Problems) -> Plain:
    scene = validate(game.scene, file.scene, "scene", problems)
    entries = _entries(game, file, problems)
    problems.raise_any()
    sides = list(dict.fromkeys(entry.side for entry in entries))
    seated = [(entry, name) for entry in entries for name in entry.names]
    _check_cast(file, seated, sides, problems)

    fighters = []
    for index, (entry, name) in enumerate(seated):
        seat = entry.seat
        place = {"index": index, "name": name, "side": sides.index(entry.side), "arrives": seat.arrives}
        agent = 0 if seat.agent is None else list(game.agents).index(seat.agent)
        tactics = {"agent": agent, "leader": seat.leader, "quarry": _quarry(entry, seated)}
        fighters.append(entry.character | place | tactics)
    for entry in entries:
        if entry.seat.target is not None and not _quarry(entry, seated):
            foes = (name for other, name in seated if other.side != entry.side)
            problems.add(join(entry.key, "target"), not_among(entry.seat.target, foes))
    problems.raise_any()
    return {
        "round": 0,
        "scene": encode_record(game.scene, scene),
        "sides": [{"name": name, **file.sides.get(name, SideKeys()).model_dump()} for name in sides],
        "fighters": fighters,
    }


def _quarry(entry: _Entry, seated: list[tuple[_Entry, str]]) -> list[int]:
    """A target names one foe, a band or a side."""
    return [
        index
        for index, (other, name) in enumerate(seated)
        if other.side != entry.side and entry.seat.target in (name, other.character["name"], other.side)
    ]


def _check_cast(file: ScenarioFile, seated: list[tuple[_Entry, str]], sides: list[str], problems: Problems) -> None:
    if len(seated) > MAX_FIGHTERS:
        count = len(seated)
        problems.add("fighters", tr(f"{count} is over {MAX_FIGHTERS}", f"{count}, c’est plus que {MAX_FIGHTERS}"))
        problems.raise_any()
    if len(sides) < 2:
        problems.add("fighters", tr("a fight needs two sides or more", "un combat demande au moins deux camps"))
    seen: set[str] = set()
    for entry, name in seated:
        if name in seen:
            cause = tr(f"two fighters are named “{name}”", f"deux combattants s’appellent « {name} »")
            problems.add(join(entry.key, "name"), cause)
        seen.add(name)
    led = {entry.side for entry, _ in seated if entry.seat.leader}
    for name, side in file.sides.items():
        if name not in sides:
            problems.add(join("sides", name), not_among(name, sides))
        elif side.yields_with_leader and name not in led:
            cause = tr("none of its fighters has `leader = true`", "aucun de ses combattants n’a `leader = true`")
            problems.add(join(join("sides", name), "yields_with_leader"), cause)
