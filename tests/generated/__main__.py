"""Runs many generated games: `python -m tests.generated --games 2000`. Exits 1 if any leg disagrees with Python."""

import argparse
import faulthandler
import shutil
import sys
from collections import Counter
from itertools import count, islice
from pathlib import Path

from simulator.v8 import expect_brief_scripts
from tests.generated.games import generate
from tests.generated.legs import LEGS, judge

_MOST_SECONDS = 120


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.generated", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--having", default="", help="only the games whose source has this text, such as ability.held")
    parser.add_argument("--legs", nargs="*", choices=LEGS, default=list(LEGS))
    parser.add_argument("--out", type=Path, default=Path("build/generated"), help="keeps each game that fails")
    options = parser.parse_args()

    expect_brief_scripts()
    outcomes, agreed, faults = Counter(), Counter(), Counter()
    seed = options.first
    games = (each for each in map(generate, count(options.first)) if options.having in each.source)
    for generated in islice(games, options.games):
        seed, folder = generated.seed, options.out.resolve() / str(generated.seed)
        # V8 cannot be stopped from here, so an endless loop ends the run, and leaves its game in the folder.
        faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True)
        verdict = judge(generated, folder, options.legs)
        outcomes[verdict.outcome] += 1
        agreed.update(verdict.agreed)
        faults.update(verdict.faults.keys())
        for leg, fault in verdict.faults.items():
            print(f"seed {seed}, {leg} ({', '.join(generated.doubts) or 'no doubts'}): {fault}", flush=True)
        if not verdict.faults:
            shutil.rmtree(folder)
    print(f"seeds: {options.first} to {seed}\ngames: {dict(outcomes)}\nagreed: {dict(agreed)}\nfaults: {dict(faults)}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
