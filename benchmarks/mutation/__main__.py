"""`python -m benchmarks.mutation`: plant the faults, run the checks, and print the score with every survivor."""

import argparse
import json
import math
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import hybor
from benchmarks.mutation import in_the_generator
from benchmarks.mutation.judging import BY_A_LIMIT, CAUGHT, outcomes
from benchmarks.mutation.labels import label_of
from benchmarks.mutation.plan import KINDS, Planting, plantings
from hybor_core.files.loading import built_in_games
from simulator.verify.shipped import find_shipped

TARGET = 0.98


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument(
        "--share", type=float, default=1, help="plant only this share of each kind's faults, as in 0.25"
    )
    parser.add_argument("--sample", action="store_true", help="one fault of each kind, and two in the generator")
    parser.add_argument("--only", default="", help="the kinds of file, or `generator`, whose names match this pattern")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--results", type=Path, help="add each result to this file at once, and skip those that it has")
    options = parser.parse_args()
    if not 0 < options.share <= 1 or options.workers < 1:
        parser.error("--share is above 0 and at most 1, and --workers is at least 1")
    results = _Results(options.results)
    with tempfile.TemporaryDirectory() as scratch:
        planned = _plan(Path(scratch), options)
    due = [each for each in planned if each.key not in results.known]
    for number, (each, outcome) in enumerate(outcomes(due, options.workers), len(planned) - len(due) + 1):
        results.add(each.key, outcome, f"{number}/{len(planned)}")
    unlisted, score = _report(planned, results.known) if planned else (0, 1)
    # A sample is too small for a score.
    holds = not unlisted if options.sample else score >= TARGET
    in_generator = _plant_in_the_generator(options, results) if re.search(options.only, "generator") else True
    sys.exit(not (holds and in_generator))


class _Results:
    """The outcome of each fault, by its key. The file has a line of JSON for each."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path and path.exists() else []
        self.known: dict[str, str] = {each["fault"]: each["outcome"] for each in map(json.loads, lines)}

    def add(self, key: str, outcome: str, progress: str) -> None:
        self.known[key] = outcome
        print(f"{progress} {outcome}: {key}", file=sys.stderr, flush=True)
        if self._path:
            with self._path.open("a", encoding="utf-8") as file:
                print(json.dumps({"fault": key, "outcome": outcome}), file=file)


def _plan(scratch: Path, options: argparse.Namespace) -> list[Planting]:
    planned, games = [], built_in_games()
    for number, id in enumerate(games):
        game = hybor.export(id, scratch / id).game
        exports = [each for each in find_shipped(scratch / id) if each.place.is_dir()]
        for kind in KINDS[number :: len(games)] if options.sample else KINDS:
            if re.search(options.only, kind.name):
                count = 1 if options.sample else math.ceil(kind.count * options.share)
                planned += plantings(game, exports, kind, options.seed)[:count]
    return planned


def _plant_in_the_generator(options: argparse.Namespace, results: _Results) -> bool:
    """Whether every fault could be planted, and was caught. A sample takes two of those that can."""
    stale = [each for each in in_the_generator.FAULTS if not each.path]
    faults = [each for each in in_the_generator.FAULTS if each.path]
    faults = [faults[0], faults[-1]] if options.sample else faults[: math.ceil(len(faults) * options.share)]
    for number, fault in enumerate(faults, 1):
        if fault.key not in results.known:
            results.add(fault.key, fault.outcome(), f"{number}/{len(faults)}")
    missed = [each for each in faults if not results.known[each.key].startswith(CAUGHT)]
    print(f"In the generator: {len(faults) - len(missed)} of {len(faults)} caught.")
    for fault in missed:
        print(f"- {results.known[fault.key]}: {fault.key}")
    for fault in stale:
        print(f"- not planted, as no single file of exporters/ has its text now: {fault.key}")
    return not missed and (options.sample or not stale)


def _report(planned: list[Planting], known: dict[str, str]) -> tuple[int, float]:
    """Print the table, and give the number of survivors that are not listed, and the score."""
    survivors = [(each, *label_of(each, known[each.key])) for each in planned if not known[each.key].startswith(CAUGHT)]
    planted = Counter(each.kind.name for each in planned)
    harmless = Counter(each.kind.name for each, label, _ in survivors if label == "harmless")
    missed = Counter(each.kind.name for each, label, _ in survivors if label != "harmless")
    print("| Kind of file | Planted | Caught | Harmless | Missed |\n|---|---|---|---|---|")
    rows = {kind.name: (planted[kind.name], harmless[kind.name], missed[kind.name]) for kind in KINDS}
    for name, (all_, spared, lost) in (rows | {"All": (planted.total(), harmless.total(), missed.total())}).items():
        if all_:
            print(f"| {name} | {all_} | {all_ - spared - lost} | {spared} | {lost} |")
    caught, unlisted = len(planned) - len(survivors), sum(label == "unlisted" for _, label, _ in survivors)
    score = caught / (caught + missed.total()) if caught or missed else 1
    print(f"\nRaw share: {caught} of {len(planned)} caught, {caught / len(planned):.1%}.")
    print(f"Score: {score:.1%} of those not labelled harmless. Unlisted survivors, counted as missed: {unlisted}.")
    stopped = sum(known[each.key].startswith(BY_A_LIMIT) for each in planned)
    print(f"Caught by a limit on time or memory, which a very busy machine can also trip: {stopped}.\n")
    for each, label, why in survivors:
        print(f"- {label}, {each.key}\n  {why}")
        if label == "unlisted":
            print(each.context())
    return unlisted, score


if __name__ == "__main__":
    main()
