"""The keys of a scenario file. Those of a character and of `[rules]` come from the game."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

MAX_FIGHTERS = 200
MAX_ROUNDS = 10_000


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Seat(_Keys):
    """The keys of a `[[fighters]]` entry that concern this fight rather than the character."""

    side: str | None = None
    count: int = Field(default=1, ge=1, le=MAX_FIGHTERS)
    agent: str | None = None
    arrives: int = Field(default=0, ge=0, le=MAX_ROUNDS)
    leader: bool = False
    target: str | None = None


class SideKeys(_Keys):
    yields_after: int = Field(default=0, ge=0, le=MAX_FIGHTERS)
    yields_with_leader: bool = False
    focus_fire: bool = False


class Script(_Keys):
    """`dice` has the sides of each roll, in order. A choice is `{ <question> = <answer> }`, with `who` and `note`
    if wanted; questions that the next choice does not fit go to the agents."""

    dice: list[list[int]] = []
    choices: list[dict[str, Any]] = []


class Expectation(_Keys):
    """`events` must happen in this order, others between them allowed. `state` gives fields by fighter."""

    winner: str | None = None
    draw: bool | None = None
    rounds: int | None = None
    events: list[dict[str, Any]] = []
    state: dict[str, dict[str, Any]] = {}


class ScenarioFile(_Keys):
    game: str
    max_rounds: int = Field(default=100, ge=1, le=MAX_ROUNDS)
    rules: dict[str, Any] = {}
    scene: dict[str, Any] = {}
    sides: dict[str, SideKeys] = {}
    fighters: list[dict[str, Any]]
    script: Script | None = None
    expect: Expectation | None = None
