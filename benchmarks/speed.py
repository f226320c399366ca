"""Measures each speed beside its baseline, and prints Markdown tables. See docs/benchmarks.md."""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import trials
from benchmarks.rivals import ROOT, Rivals, prepare
from benchmarks.trials import apart

CHAMPION, SABRES, BAND = "hybor-champion", "rencontre-sabres", "hybor-band"
PATIENT = "rencontre-patient"
SHORT_RUNS = ((CHAMPION, 100), (BAND, 2000), (BAND, 20_000))
CROWDS = (2, 10, 50, 100, 200)
TRIES = 3
WARM = 10
MILLION = 1_000_000

Row = Sequence[str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, help="a Python 3.12 or later, for icepool")
    with tempfile.TemporaryDirectory() as folder:
        rivals = prepare(Path(folder), parser.parse_args().python)
        print(
            f"{_processor()}, {os.cpu_count()} logical cores, {platform.system()}, Python {platform.python_version()}."
        )
        rows = (row for part in (band(rivals), sampling(rivals), short_runs(rivals), exact(rivals)) for row in part)
        _print_table(["Measure", "Measured", "Against", "Ratio"], rows)
    _print_table(["Time per attack", *(f"{count} fighters" for count in CROWDS), "50 to 200"], crowds())


def band(rivals: Rivals) -> Iterator[Row]:
    tries = [(rivals.in_c("band"), apart(trials.simulate, BAND, 2 * MILLION)) for _ in range(TRIES)]
    _check_agreement("band.c", tries[0][0][0], tries[0][1].share, 0.002)
    in_c = max(rate for (_, rate), _ in tries)
    yield from _against_c(f"`{BAND}`, 4 against 8, against `band.c`", [run for _, run in tries], in_c)


def _against_c(measure: str, runs: Sequence[trials.Run], in_c: float) -> Iterator[Row]:
    yield _rates(measure, max(run.once_started for run in runs), in_c)
    yield _rates("The same, with our start-up", max(run.rate for run in runs), in_c)


def short_runs(rivals: Rivals) -> Iterator[Row]:
    for case, fights in SHORT_RUNS:
        tries = []
        # One more try, since the first writes Python's bytecode.
        for _ in range(1 + TRIES):
            with tempfile.TemporaryDirectory() as cache:
                tries.append([trials.command(each, case, fights, cache) for each in (ROOT, ROOT, rivals.release)])
        first, later, theirs = map(min, zip(*tries, strict=True))
        measure = f"A whole `simulate -n {fights}` of `{case}`, against the release"
        for name, ours in ((measure, later), ("The same, on the first run, with an empty cache", first)):
            yield [name, f"{ours:.2f} s", f"{theirs:.2f} s", _shown(ours / theirs)]


def sampling(rivals: Rivals) -> Iterator[Row]:
    tries = [(rivals.in_c(), apart(trials.simulate, CHAMPION, 20 * MILLION)) for _ in range(TRIES)]
    in_c, ours = max(rate for (_, rate), _ in tries), max(run.rate for _, run in tries)
    _check_agreement("the C loop", tries[0][0][0], tries[0][1].share, 0.001)
    yield from _against_c(f"`{CHAMPION}`, a long run, against `champion.c`", [run for _, run in tries], in_c)
    without_memo = [apart(trials.without_memo, CHAMPION, 3 * MILLION) for _ in range(TRIES)]
    _check_agreement("the C loop", tries[0][0][0], without_memo[0].share, 0.002)
    yield from _against_c(f"`{CHAMPION}` with the memo off, against `champion.c`", without_memo, in_c)

    share, on_d20 = rivals.on_d20()
    _check_agreement("the d20 loop", share, tries[0][1].share, 0.02)
    yield _rates("The long run, against the `d20` loop", ours, on_d20)

    compiled, reference = apart(trials.simulate, SABRES, 3 * MILLION), apart(trials.in_python, SABRES, 5000)
    yield _rates(f"`{SABRES}`, against the rules in Python", compiled.rate, reference)

    short = apart(trials.simulate, CHAMPION, 10 * MILLION)
    one, two = (apart(trials.simulate, CHAMPION, 100 * MILLION, workers) for workers in (1, 2))
    yield _rates("Two workers, against one", two.rate, one.rate)
    with ThreadPoolExecutor(2) as pair:
        together = sum(rate for _, rate in pair.map(Rivals.in_c, [rivals] * 2))
    yield _rates("What this machine allows: two C loops, against one", together, in_c)
    figures = [f"{one.memory:.0f} MB", f"{short.memory:.0f} MB", _shown(one.memory / short.memory)]
    yield ["Peak memory at 100 million fights, against 10 million", *figures]


def exact(rivals: Rivals) -> Iterator[Row]:
    tries = [(rivals.in_icepool(), apart(trials.solve, CHAMPION, started=True)) for _ in range(TRIES)]
    _check_agreement("icepool", tries[0][0][0], tries[0][1].share, 1e-9)
    theirs = min(seconds for (_, seconds), _ in tries)
    for measure, solves in {
        f"Exact `{CHAMPION}`, against `icepool`": [solve for _, solve in tries],
        "The same, in a warm context": [apart(trials.solve, CHAMPION, started=True, earlier=WARM) for _ in tries],
        "The same, with our start-up": [apart(trials.solve, CHAMPION, started=False) for _ in tries],
    }.items():
        ours = min(solve.seconds for solve in solves)
        yield [measure, f"{ours:.3f} s", f"{theirs:.3f} s", _shown(theirs / ours)]

    for case in (SABRES, PATIENT):
        solve = apart(trials.solve, case, started=True)
        sampled = trials.command(rivals.release, case, 10 * MILLION) - trials.command(rivals.release, case, 100)
        figures = [f"{solve.seconds:.1f} s, {solve.memory:.0f} MB", f"{sampled:.1f} s", _shown(solve.seconds / sampled)]
        yield [f"Exact `{case}`, against the release sampling 10 million fights", *figures]


def crowds() -> Iterator[Row]:
    for case, variant, side in (
        (CHAMPION, "", lambda count: {}),
        (CHAMPION, ", with focus fire", lambda count: {"focus_fire": True}),
        (CHAMPION, ", yielding at half", lambda count: {"yields_after": count // 4}),
        (SABRES, "", lambda count: {}),
    ):
        seconds = {count: apart(trials.seconds_an_attack, case, count, side(count)) for count in CROWDS}
        growth = seconds[200] / seconds[50]
        times = [f"{each * 1e6:.2f} µs" for each in seconds.values()]
        yield [f"`{case}`{variant}", *times, f"{growth:.1f} times"]


def _rates(measure: str, ours: float, theirs: float) -> Row:
    return [measure, f"{ours:,.0f} fights/s", f"{theirs:,.0f} fights/s", _shown(ours / theirs)]


def _shown(ratio: float) -> str:
    return f"{ratio:,.2f}" if ratio < 100 else f"{ratio:,.0f}"


def _check_agreement(rival: str, theirs: float, ours: float, tolerance: float) -> None:
    if abs(theirs - ours) > tolerance:
        raise SystemExit(f"{rival} gives {theirs} and Hybor {ours}: they do not play the same duel.")


def _print_table(columns: Row, rows: Iterable[Row]) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def _processor() -> str:
    lines = Path("/proc/cpuinfo").read_text("utf-8").splitlines() if sys.platform == "linux" else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


if __name__ == "__main__":
    main()
