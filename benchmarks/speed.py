"""Fights a second on one core, against the same duel hard-wired in C."""

import subprocess
import tempfile
import time
from pathlib import Path

import hybor

HERE = Path(__file__).parent
CHAMPION = HERE.parent / "tests" / "cases" / "hybor-champion.toml"
FIGHTS, TRIES = 5_000_000, 3


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "champion"
        subprocess.run(["cc", "-O3", "-march=native", HERE / "baselines" / "champion.c", "-o", program], check=True)
        in_c, ours = 0.0, 0.0
        for _ in range(TRIES):
            in_c = max(in_c, float(subprocess.run([program], capture_output=True, check=True).stdout.split()[1]))
            start = time.perf_counter()
            hybor.simulate(CHAMPION, FIGHTS, seed=1)
            ours = max(ours, FIGHTS / (time.perf_counter() - start))
    print(f"C: {in_c:,.0f} fights/s; hybor: {ours:,.0f} fights/s; ratio {ours / in_c:.2f}")


if __name__ == "__main__":
    main()
