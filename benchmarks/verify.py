"""The time and the memory, child processes included, that `hybor verify` takes on each game's full export."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

import hybor
from hybor_core.loading import built_in_games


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


def main() -> None:
    print("| Command | Seconds | Peak MB | Share of its limits |\n|---|---|---|---|")
    for id in built_in_games():
        with tempfile.TemporaryDirectory() as out:
            hybor.export(id, out)
            seconds, megabytes = measure("verify", out, "--json")
        shares = f"{seconds / 20:.2f} of 20 s, {megabytes / 500:.2f} of 500 MB"
        print(f"| `hybor verify`, {id} | {seconds:.1f} | {megabytes:.0f} | {shares} |")
    with tempfile.TemporaryDirectory() as out:
        seconds, megabytes = measure("demo", "--out", out)
    print(f"| `hybor demo` | {seconds:.1f} | {megabytes:.0f} | {seconds / 10:.2f} of 10 s |")


if __name__ == "__main__":
    main()
