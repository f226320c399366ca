"""The time and the memory, child processes included, that `hybor verify` takes on each game's full export."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

import hybor
from hybor_core.files.loading import built_in_games

RUNS = 3


def measure(*arguments: str) -> tuple[float, float]:
    """Seconds, and the peak in MB of the resident memory of all its processes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "hybor_cli", *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"hybor {' '.join(arguments)} failed")
    return time.perf_counter() - start, peak / 1e6


def row(name: str, *arguments: str) -> str:
    seconds, megabytes = zip(*(measure(*arguments) for _ in range(RUNS)), strict=True)
    times = ", ".join(f"{each:.1f}" for each in sorted(seconds))
    return f"| {name} | {times} | {max(megabytes):.0f} |"


def main() -> None:
    print("| Command | Seconds | Peak MB |\n|---|---|---|")
    for id in built_in_games():
        with tempfile.TemporaryDirectory() as out:
            hybor.export(id, out)
            print(row(f"`hybor verify`, {id}", "verify", out, "--json"))
    with tempfile.TemporaryDirectory() as out:
        print(row("`hybor demo`", "demo", "--out", out))


if __name__ == "__main__":
    main()
