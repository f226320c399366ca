"""`python -m benchmarks.mutation`: plant the faults, run the checks, and print the score with every survivor."""

import argparse
import re
import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue

import hybor
from benchmarks.mutation.in_the_generator import FAULTS, export_with
from benchmarks.mutation.judging import is_caught
from benchmarks.mutation.plan import KINDS, Planting, plantings
from hybor_core.loading import built_in_games
from simulator.verify.sandbox import Sandbox
from simulator.verify.shipped import Shipped, find_shipped

TARGET = 0.98
SURVIVORS = [
    tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(Path(__file__).parent.glob("survivors/*.toml"))
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--sample", action="store_true", help="one fault of each kind, and two in the generator")
    parser.add_argument("--only", default="", help="the kinds of file whose names match this pattern")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        planned = _plan(Path(scratch), options.seed, options.only, options.sample)
        survivors = _survivors(planned, options.workers)
    in_generator = [] if options.only else FAULTS[:: len(FAULTS) // 2] if options.sample else FAULTS
    missed = [fault for fault in in_generator if not _is_caught_in_generator(fault)]
    score = _report(planned, survivors)
    print(f"In the compiler and the templates: {len(in_generator) - len(missed)} of {len(in_generator)} caught.")
    for fault in missed:
        print(f"- missed: {fault}")
    # A sample is too small for a score: it fails on a survivor that is not listed yet.
    unlisted = [each for each in survivors if _verdict(each)[0] == "unlisted"]
    sys.exit(bool(missed or unlisted or (score < TARGET and not options.sample)))


def _plan(scratch: Path, seed: str, only: str, sample: bool) -> list[Planting]:
    planned, games = [], built_in_games()
    for number, id in enumerate(games):
        game = hybor.export(id, scratch / id).game
        exports = [each for each in find_shipped(scratch / id) if each.place.is_dir()]
        found = [each for each in plantings(game, exports, seed) if re.search(only, each.kind.name)]
        firsts = {each.kind.name: each for each in reversed(found)}
        planned += list(firsts.values())[number :: len(games)] if sample else found
    return planned


def _survivors(planned: list[Planting], workers: int) -> list[Planting]:
    sandboxes: SimpleQueue[Sandbox] = SimpleQueue()

    def is_noticed(shipped: Shipped, each: Planting) -> bool:
        sandbox = sandboxes.get()
        try:
            return is_caught(sandbox, shipped, each.game, each.kind.check)
        finally:
            sandboxes.put(sandbox)

    with ExitStack() as stack:
        for _ in range(workers):
            sandboxes.put(stack.enter_context(Sandbox()))
        pool = stack.enter_context(ThreadPoolExecutor(workers))
        # A check that fails with no fault planted would seem to catch them all.
        clean = list({(each.game.id, each.kind.check): each for each in planned}.values())
        for each, fails in zip(clean, pool.map(lambda each: is_noticed(each.shipped, each), clean), strict=True):
            if fails:
                raise SystemExit(f"{each.game.id}: the {each.kind.check} check fails on a fresh export")
        survivors = []
        verdicts = pool.map(lambda each: is_noticed(each.faulty(), each), planned)
        for number, (each, caught) in enumerate(zip(planned, verdicts, strict=True), 1):
            place = f"{number}/{len(planned)}, {each.game.id}, {each.kind.name}"
            print(f"{place}: {'caught' if caught else f'survived: {each.fault.line}'}", file=sys.stderr)
            survivors += [] if caught else [each]
        return survivors


def _is_caught_in_generator(fault: tuple[str, str, str, str]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        out = export_with(fault, Path(scratch))
        return not (hybor.verify(out, quick=True).ok and hybor.verify(out).ok)


def _verdict(planting: Planting) -> tuple[str, str]:
    for verdict in ("harmless", "missed"):
        for entry in (entry for listed in SURVIVORS for entry in listed.get(verdict, [])):
            if (
                entry["fault"] in planting.fault.line
                and entry.get("in", "") in f"{planting.game.id}, {planting.kind.name}"
            ):
                return verdict, entry["why"]
    return "unlisted", "not yet in survivors/"


def _report(planned: list[Planting], survivors: list[Planting]) -> float:
    planted = Counter(each.kind.name for each in planned)
    harmless = Counter(each.kind.name for each in survivors if _verdict(each)[0] == "harmless")
    missed = Counter(each.kind.name for each in survivors) - harmless
    print("| Kind of file | Planted | Caught | Harmless | Missed |\n|---|---|---|---|---|")
    rows = {kind.name: (planted[kind.name], harmless[kind.name], missed[kind.name]) for kind in KINDS}
    for name, (all_, spared, lost) in (rows | {"All": (planted.total(), harmless.total(), missed.total())}).items():
        print(f"| {name} | {all_} | {all_ - spared - lost} | {spared} | {lost} |")
    score = 1 - missed.total() / (planted.total() - harmless.total())
    print(f"\nCaught {score:.1%} of the faults that change behaviour.\n")
    for each in survivors:
        print(f"- {each.game.id}, {each.kind.name}: `{each.fault.line}`: {': '.join(_verdict(each))}")
    return score


if __name__ == "__main__":
    main()
