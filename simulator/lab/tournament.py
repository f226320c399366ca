"""Every pair of a roster's characters, or of a game's agents."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any, Literal, Unpack

from hybor_core.errors import InputError
from hybor_core.files.loading import load_game
from hybor_core.files.roster import read_characters
from hybor_core.files.scenario import Scenario, require_one_fight, scenario_from
from hybor_core.files.user_agents import with_agents
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from simulator.duels.defaults import warn_of_defaults
from simulator.lab.sweep import USUAL_FIGHTS, check_size
from simulator.lab.variables import entries_of, named
from simulator.sampling.intervals import Estimate, average
from simulator.sampling.runner import Options, Runner, open_scenario
from simulator.sampling.simulation import Simulation, json_heading, sample_each

Pair = tuple[str, str]


@frozen
class Tournament:
    """The result of `tournament`. In each of the `bouts`, the first of the pair has the first side.

    Characters meet once. Agents meet both ways round, and themselves, since the two sides differ.
    """

    of: Literal["characters", "agents"]
    entrants: tuple[str, ...]
    bouts: dict[Pair, Simulation]
    interrupted: bool

    def wins(self, row: str, column: str, side: int = 0) -> Estimate | None:
        """The share that the row wins against the column (with `side` 1, the reverse). None if they did not meet."""
        if self.of == "characters" and (column, row) in self.bouts:
            row, column, side = column, row, 1 - side
        bout = self.bouts.get((row, column))
        return list(bout.wins.values())[side] if bout else None

    def ranking(self, side: int = 0) -> dict[str, Estimate]:
        """Each entrant's mean share of wins when it has that side, best first."""
        means = {}
        for one in self.entrants:
            shares = [self.wins(other, one, 1) if side else self.wins(one, other) for other in self.entrants]
            if any(shares):
                means[one] = average(list(filter(None, shares)))
        return dict(sorted(means.items(), key=lambda entry: -entry[1].value))

    @property
    def rankings(self) -> dict[str, dict[str, Estimate]]:
        """The rankings: for agents, one for each side, by its name; for characters, a single one named "all"."""
        sides = next(iter(self.bouts.values())).scenario.sides if self.of == "agents" else ["all"]
        return {name: self.ranking(side) for side, name in enumerate(sides)}

    def as_json(self) -> dict[str, Any]:
        matrix = [[self.wins(row, column) for column in self.entrants] for row in self.entrants]
        return {
            **json_heading(next(iter(self.bouts.values())), self.interrupted),
            "of": self.of,
            "entrants": list(self.entrants),
            "matrix": [[cell and cell.as_json() for cell in row] for row in matrix],
            "rankings": {
                name: {entrant: estimate.as_json() for entrant, estimate in ranking.items()}
                for name, ranking in self.rankings.items()
            },
            "bouts": [{"pair": list(pair), **bout.summary()} for pair, bout in self.bouts.items()],
        }


def tournament(
    scenario: str | Path | Scenario | None = None,
    fights: int | None = None,
    *,
    roster: str | Path | None = None,
    only: Sequence[str] = (),
    **options: Unpack[Options],
) -> Tournament:
    """Play every pair of agents on the two sides of a scenario, or every pair of a `roster`, which needs `game`.

    Args:
        fights: For each pair: 20,000 unless told.
        only: The agents or characters who take part. By default, all.
    """
    runner = Runner(fights, options, USUAL_FIGHTS)
    if scenario is not None and roster is None:
        pairings = _agent_pairings(open_scenario(scenario, options, ["agent"]), only)
    elif scenario is None and roster is not None:
        pairings = _character_pairings(Path(roster), only, options)
    else:
        raise InputError(msg("Give a scenario, or a roster."))
    bouts = sample_each(runner, pairings)
    entrants = tuple(dict.fromkeys(entrant for pair in pairings for entrant in pair))
    return runner.deliver(Tournament("characters" if roster else "agents", entrants, bouts, runner.interrupted))


def _agent_pairings(base: Scenario, only: Sequence[str]) -> dict[Pair, Scenario]:
    if len(require_one_fight(base, "tournament").sides) != 2:
        cause = msg("a tournament of agents needs exactly two sides")
        raise InputError(f"{base.source}: {cause}")
    agents = _chosen(base.game.agents, only, base.source)
    check_size(len(agents) ** 2)

    def pairing(pair: Pair) -> Scenario:
        fighters = [entry | {"agent": pair[fighter["side"]]} for entry, fighter in entries_of(base)]
        return scenario_from({**base.written, "fighters": fighters}, base.source, game=base.game)

    return {pair: pairing(pair) for pair in product(agents, agents)}


def _character_pairings(roster: Path, only: Sequence[str], options: Options) -> dict[Pair, Scenario]:
    if (given := options.get("game")) is None:
        raise InputError(msg("{roster}: say which game it is for, with --game", roster=roster))
    game = with_agents(load_game(given, options.get("rules")), options.get("agents"))
    characters = {each["name"]: each for each in read_characters(game, roster)}
    names = _chosen(characters, only, str(roster))
    check_size(len(names) * (len(names) - 1) // 2)
    everyone = {"game": game.id, "fighters": [characters[name] for name in names]}
    warn_of_defaults(scenario_from(everyone, str(roster), game=game), ["player"])
    return {
        pair: scenario_from({"game": game.id, "fighters": [characters[name] for name in pair]}, str(roster), game=game)
        for pair in combinations(names, 2)
    }


def _chosen(known: Iterable[str], only: Sequence[str], source: str) -> list[str]:
    chosen = list(dict.fromkeys(named(word, known, "only") for word in only) or known)
    if len(chosen) < 2:
        cause = msg("a tournament needs two entrants or more")
        raise InputError(f"{source}: {cause}")
    return chosen
