"""What plays a scenario's fights: its compiled rules where they compile, or else the Python ones."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any
from uuid import uuid4

from exporters import compiler
from hybor_core.errors import GameError
from hybor_core.files.house_rules import rule_values
from hybor_core.files.loading import is_built_in, load_game
from hybor_core.files.scenario import Scenario, scenario_from
from hybor_core.files.user_agents import agent_files, with_agents
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from simulator.blame import blaming
from simulator.sampling.job import WORTH_REMEMBERING, Job, job_for
from simulator.sampling.python_tally import play_in_python
from simulator.sampling.tally import Tally

_rebuilt: dict[str, Scenario] = {}
_MOST_REBUILT = 4


@frozen
class _SharingAProgram(Scenario):
    """A scenario that is compiled with the agents of other variants too, so that all run on one warm program."""

    alongside: Collection[str]

    @property
    def agents(self) -> list[str]:
        wanted = {*super().agents, *self.alongside}
        return [id for id in self.game.agents if id in wanted]


def _job_for(scenario: Scenario, fights: int, alongside: Collection[str]) -> Job:
    if alongside and fights < WORTH_REMEMBERING:
        with suppress(GameError):
            return job_for(_SharingAProgram(**vars(scenario), alongside=alongside), fights, is_shared=True)
    return job_for(scenario, fights)


class Engine:
    """Plays a scenario's fights, and can be pickled.

    Another process that needs the Python rules loads the game and its agents again, from the same paths.

    `why_reference` is what the compiler refused, and is empty where the fights run in V8.
    """

    def __init__(self, scenario: Scenario, fights: int, alongside: Collection[str] = ()) -> None:
        game = scenario.game
        self.why_reference = ""
        self._job: Job | None = None
        try:
            self._job = _job_for(scenario, fights, alongside)
        except GameError as refusal:
            compiler.compile_game(game)  # Only agents may leave the subset: a fault in the rules stays an error.
            self.why_reference = str(refusal)
        self._scenario: Scenario | None = scenario
        self._token = uuid4().hex
        self._game = game.id if is_built_in(game) else game.folder
        self._agent_files, self._agents = agent_files(game), list(game.agents)
        self._written, self._source = {**scenario.written, "rules": rule_values(game)}, scenario.source
        self._world = scenario.world

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_scenario": None}

    def play(self, seed: int, first: int, count: int, each_fight: bool = False) -> Tally:
        if self._job is None:
            return self._in_python(seed, first, count, each_fight)
        try:
            return self._job.play(seed, first, count, each_fight)
        except GameError:
            # Python knows the file and line of what went wrong.
            self._in_python(seed, _first_failure(self._job, seed, first, count), 1, False)
            raise

    def _in_python(self, seed: int, first: int, count: int, each_fight: bool) -> Tally:
        scenario = self._scenario or _rebuilt.get(self._token) or self._rebuild()
        with blaming(scenario.game):
            return play_in_python(scenario, seed, first, count, each_fight)

    def _rebuild(self) -> Scenario:
        game = load_game(self._game)
        for file in self._agent_files:
            game = with_agents(game, file)
        if list(game.agents) != self._agents:
            raise GameError(
                msg("{source}: another process cannot find these agents. Define them in a file.", source=self._source)
            )
        if len(_rebuilt) >= _MOST_REBUILT:
            _rebuilt.clear()
        scenario = replace(scenario_from(self._written, self._source, game=game), world=self._world)
        _rebuilt[self._token] = scenario
        return scenario


def _first_failure(job: Job, seed: int, first: int, count: int) -> int:
    while count > 1:
        half = count // 2
        try:
            job.play(seed, first, half)
        except GameError:
            count = half
        else:
            first, count = first + half, count - half
    return first
