"""The exact odds of a whole fight."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from exporters.runtime import runtime
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario, load_scenario, require_one_fight, without_script
from hybor_core.locale import msg
from simulator.blame import blame_script, blaming
from simulator.duels.defaults import warn_of_defaults
from simulator.exact.inputs import index_of
from simulator.exact.limits import DEFAULT_BUDGET, FORMAT, LARGEST_BUDGET, OverBudgetError
from simulator.machine.source import MOST_FIGHTERS, tracer_source
from simulator.on_disk import on_disk
from simulator.programs import kept
from simulator.sampling.python_tally import play_in_python
from simulator.v8 import V8, ScriptError, script, warm_context

_FIGHTS_TO_FIND_AN_ERROR = 5000
_FEW_STATES = 20_000
_FOLDER = Path(__file__).parent
_Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Chances:
    """The chances of each result of a fight.

    `unfinished` is the chance that the rounds run out, as they do in a stalemate.
    """

    wins: dict[str, float]
    all_out: float
    unfinished: float
    mean_rounds: float

    @property
    def draw(self) -> float:
        return self.all_out + self.unfinished

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"draw": self.draw}


@dataclass(frozen=True)
class MistakeExample:
    """A state in which a mistake is made.

    It has each fighter's health as the turn began, and what the better answer then adds to the chance to win.
    """

    health: dict[str, int]
    gain: float


@dataclass(frozen=True)
class Mistake:
    """Where the agent gives `answer` though `better` wins more. `times` and `cost` are means over its fights."""

    question: str
    context: dict[str, Any]
    answer: Any
    better: Any
    times: float
    cost: float
    situations: list[MistakeExample]


@dataclass(frozen=True)
class BestPlay:
    """The fight when one fighter always makes the best choice. Its agent's `mistakes` cost `loss` in all."""

    fighter: str
    side: str
    chances: Chances
    loss: float
    mistakes: list[Mistake]


@dataclass(frozen=True)
class Odds(Chances):
    """The exact odds with the scenario's agents, found over `states` different states."""

    states: int
    best: BestPlay | None

    def as_json(self) -> dict[str, Any]:
        described: dict[str, Any] = {"format": FORMAT, "exact": True} | super().as_json()
        best = described.pop("best")
        if self.best:
            del best["chances"]
            described["best"] = best | self.best.chances.as_json()
        return described


def odds(
    scenario: str | Path | Scenario,
    *,
    best: str | None = None,
    budget: int = DEFAULT_BUDGET,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
    agents: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Odds:
    """Try every roll of a fight, merging equal states. Raises `OverBudgetError` past `budget` of them.

    Args:
        best: The name of a fighter whose best choices are solved for too.
        progress: Called about ten times a second with the states met and the budget. What it raises stops the work.
    """
    if not 1 <= budget <= LARGEST_BUDGET:
        raise InputError(msg("the budget is from 1 to {largest_budget} states", largest_budget=LARGEST_BUDGET))
    loaded = without_script(require_one_fight(load_scenario(scenario, game=game, rules=rules, agents=agents), "odds"))
    warn_of_defaults(loaded)
    who = None if best is None else index_of(loaded, best)
    solved = _solve(loaded, budget, who, progress) if len(loaded.names) <= MOST_FIGHTERS else None
    if solved is None:
        cause = msg(
            "{source}: this fight is past the budget of exact odds ({budget} states).",
            source=loaded.source,
            budget=budget,
        )
        may_be_raised = budget < LARGEST_BUDGET and len(loaded.names) <= MOST_FIGHTERS
        hint = (
            msg("Sample it with `hybor simulate`, or raise --budget.")
            if may_be_raised
            else msg("Sample it with `hybor simulate`.")
        )
        raise OverBudgetError(f"{cause} {hint}")
    if solved.get("endless"):
        raise InputError(
            msg("{source}: --best cannot solve a fight in which a round can go on without end.", source=loaded.source)
        )
    usual = _chances(loaded, solved["odds"])
    return Odds(**vars(usual), states=solved["states"], best=None if who is None else _best(loaded, who, usual, solved))


def solver_source(scenario: Scenario, who: int | None = None) -> str:
    """The program that solves a scenario, with the best choices of the fighter `who`. The last few are kept."""
    return kept(scenario, (json.dumps(scenario.world), who), partial(_written, scenario.played, scenario, who))


@on_disk
def _written(game: Game, scenario: Scenario, who: int | None) -> str:
    scripts = [script(_FOLDER / name) for name in ("rows.js", "regions.js", "graph.js", "solver.js")]
    scripts += [] if who is None else [runtime("replay"), script(_FOLDER / "best.js")]
    machine = tracer_source(scenario, None if who is None else _answers(scenario, who))
    return "\n".join(['"use strict";', machine, *scripts])


def _solve(scenario: Scenario, budget: int, who: int | None, progress: _Progress | None) -> dict[str, Any] | None:
    try:
        with warm_context(solver_source(scenario, who)) as v8:
            solved = _work(v8, "startSolving", scenario.world, scenario.max_rounds, budget, who)
            while solved and "soFar" in solved:
                if progress:
                    progress(solved["soFar"], budget)
                solved = _work(v8, "goOnSolving")
            if solved is None or solved["states"] > _FEW_STATES:
                v8.free_memory()
    except ScriptError as error:
        # Python knows the file and line of what went wrong, if one of its fights gets there.
        with blaming(scenario.game):
            play_in_python(scenario, 0, 0, _FIGHTS_TO_FIND_AN_ERROR, False)
        raise blame_script(error, scenario.game, scenario.source) from None
    return solved


def _work(v8: V8, function: str, *arguments: object) -> dict[str, Any] | None:
    try:
        solved: dict[str, Any] | None = v8.call(function, *arguments)
    except KeyboardInterrupt:
        # Wait for this moment's work, since a context that is closed under it prints a traceback.
        v8.run("")
        raise
    return solved


def _answers(scenario: Scenario, who: int) -> dict[str, Rule]:
    game = scenario.game
    agent = list(game.agents.values())[scenario.world["fighters"][who]["agent"]]
    choosers = {id: agent.answers.get(id) or question.default for id, question in game.questions.items()}
    return {f"answer {id}": chooser for id, chooser in choosers.items() if chooser}


def _chances(scenario: Scenario, solved: dict[str, Any]) -> Chances:
    wins = dict(zip(scenario.sides, map(float, solved["wins"]), strict=True))
    return Chances(wins, *(float(solved[key]) for key in ("allOut", "unfinished", "meanRounds")))


def _best(scenario: Scenario, who: int, usual: Chances, solved: dict[str, Any]) -> BestPlay:
    side = scenario.sides[scenario.world["fighters"][who]["side"]]
    chances = _chances(scenario, solved["best"])
    for mistake in solved["mistakes"]:
        mistake["situations"] = [
            MistakeExample(dict(zip(scenario.names, each["health"], strict=True)), each["gain"])
            for each in mistake["situations"]
        ]
    mistakes = [Mistake(**each) for each in solved["mistakes"]]
    return BestPlay(scenario.names[who], side, chances, max(0.0, chances.wins[side] - usual.wins[side]), mistakes)
