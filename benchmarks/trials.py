"""Our side of each comparison. Every trial runs in a new process, so that none is warmed by another."""

import multiprocessing
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from math import inf
from pathlib import Path
from time import perf_counter, process_time
from typing import ParamSpec, TypeVar

import psutil

import hybor
from hybor_core.engine.generator import Generator
from hybor_core.engine.loop import play_fight
from hybor_core.engine.seeded import SeededTable
from hybor_core.files.scenario import scenario_from
from simulator.exact.fight import odds, solver_source
from simulator.sampling.job import job_for
from simulator.v8 import V8

CASES = Path(__file__).parent.parent / "tests" / "cases"
_BATCHES, _BATCH_SECONDS = 14, 0.1

P = ParamSpec("P")
ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class Run:
    """`share` is the first side's wins, and `memory` the process's peak, in MB.

    The rates are fights a second: over the whole call, and `once_started`, from the end of its first few fights.
    """

    share: float
    rate: float
    once_started: float
    memory: float


@dataclass(frozen=True)
class Solve:
    """`share` is the first side's chance, and `memory` the process's peak, in MB."""

    share: float
    seconds: float
    memory: float


def apart(trial: Callable[P, ResultT], *arguments: P.args, **named: P.kwargs) -> ResultT:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(trial, *arguments, **named).result()


def simulate(case: str, fights: int, workers: int = 1) -> Run:
    """The whole public call: reading the file, compiling, starting V8, and every statistic."""
    start, marks = perf_counter(), list[tuple[int, float]]()
    result = hybor.simulate(
        CASES / f"{case}.toml",
        fights,
        seed=1,
        workers=workers,
        progress=lambda played, _: marks.append((played, perf_counter())),
    )
    return _run(next(iter(result.as_json()["wins"].values())), fights, start, *marks[0])


def _run(share: float, fights: int, start: float, first_fights: int, started: float) -> Run:
    end = perf_counter()
    return Run(share, fights / (end - start), (fights - first_fights) / (end - started), _peak_memory())


def command(source: Path, case: str, fights: int, cache: str = "off") -> float:
    """The seconds of a whole `hybor simulate` on one core, by the Hybor in this folder, with this cache folder."""
    program = "import sys; from hybor_cli.main import main; sys.exit(main())"
    arguments = ["simulate", str(CASES / f"{case}.toml"), "-n", str(fights), "--seed", "1", "--workers", "1"]
    start, environment = perf_counter(), os.environ | {"HYBOR_CACHE": cache}
    command = [sys.executable, "-c", program, *arguments]
    subprocess.run(command, cwd=source, env=environment, capture_output=True, check=True)
    return perf_counter() - start


def without_memo(case: str, fights: int) -> Run:
    start = perf_counter()
    job = job_for(hybor.load_scenario(CASES / f"{case}.toml"))
    tally, started = job.play(1, 0, 1), perf_counter()
    for first in range(1, fights, fights // 20):
        tally += job.play(1, first, min(fights // 20, fights - first))
    return _run(tally.wins[0] / fights, fights, start, 1, started)


def in_python(case: str, fights: int) -> float:
    """With no statistics and no record, which is Python at its fastest."""
    scenario, start = hybor.load_scenario(CASES / f"{case}.toml"), perf_counter()
    with scenario.game.in_force():
        for fight in range(fights):
            play_fight(SeededTable(scenario.game, scenario.world, Generator(1, fight)), scenario.max_rounds)
    return fights / (perf_counter() - start)


def solve(case: str, *, started: bool, earlier: int = 0) -> Solve:
    """Once `started`, the rules are compiled and V8 is loaded. Its context is new, but for `earlier` solves."""
    start = perf_counter()
    scenario = hybor.load_scenario(CASES / f"{case}.toml")
    if started:
        solver_source(scenario)
        V8().close()
        for _ in range(earlier):
            odds(scenario)
        start = perf_counter()
    return Solve(next(iter(odds(scenario).wins.values())), perf_counter() - start, _peak_memory())


def seconds_an_attack(case: str, fighters: int, side: Mapping[str, object]) -> float:
    """The case's two fighters become two bands, each with the keys of `side`. All CPU time is put down to attacks."""
    scenario = hybor.load_scenario(CASES / f"{case}.toml")
    bands = [each | {"count": fighters // 2, "side": str(at)} for at, each in enumerate(scenario.written["fighters"])]
    sides = {each["side"]: dict(side) for each in bands}
    job = job_for(scenario_from({**scenario.written, "fighters": bands, "sides": sides}, case))
    fights, best = 1, inf
    # The batch grows until it can be timed, and the first few warm V8 up.
    for _ in range(_BATCHES):
        start = process_time()
        attacks = job.play(1, 0, fights).events["attacked"].total
        seconds = process_time() - start
        best = min(best, seconds / attacks) if seconds >= _BATCH_SECONDS / 2 else best
        fights *= 4 if seconds < _BATCH_SECONDS / 2 else 1
    return best


def _peak_memory() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    if sys.platform == "linux":
        # Unlike getrusage, this leaves out the parent process.
        return int(Path("/proc/self/status").read_text("utf-8").split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
