"""Builds and runs the programs of `baselines/`."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT, RELEASE = Path(__file__).parent.parent, "83faf8c"
BASELINES = ROOT / "benchmarks" / "baselines"
LIBRARIES = ("icepool==2.2.2", "d20==1.1.2")
_IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 12))"


@dataclass(frozen=True)
class Rivals:
    """Each method runs a baseline, which gives the first fighter's share of wins, and its own measure."""

    folder: Path
    python: Path

    def in_c(self, name: str = "champion") -> tuple[float, float]:
        return _two_numbers(self.folder / f"{name}.exe")

    @property
    def release(self) -> Path:
        """The source of the first release. Python imports Hybor from there when it is the working folder."""
        return self.folder / "release"

    def on_d20(self) -> tuple[float, float]:
        return _two_numbers(self.python, BASELINES / "champion_d20.py")

    def in_icepool(self) -> tuple[float, float]:
        return _two_numbers(self.python, BASELINES / "champion_icepool.py")


def prepare(folder: Path, python: Path | None) -> Rivals:
    """Compile the C loops, unpack the release, and install the libraries in an environment of their own."""
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise SystemExit("The benchmark needs a C compiler: cc, gcc or clang.")
    for source in BASELINES.glob("*.c"):
        subprocess.run([compiler, "-O3", "-march=native", source, "-o", folder / f"{source.stem}.exe"], check=True)
    unpack_release(folder)
    environment = folder / "venv"
    subprocess.run([*([python] if python else _recent_python()), "-m", "venv", environment], check=True)
    inside = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    subprocess.run([inside, "-m", "pip", "install", "-qq", *LIBRARIES], check=True)
    return Rivals(folder, inside)


def unpack_release(folder: Path) -> Path:
    subprocess.run(["git", "archive", "--output", folder / "release.zip", RELEASE], cwd=ROOT, check=True)
    shutil.unpack_archive(folder / "release.zip", folder / "release")
    return folder / "release"


def _recent_python() -> list[str]:
    for command in _pythons():
        if (
            shutil.which(command[0])
            and not subprocess.run([*command, "-c", _IS_RECENT], capture_output=True).returncode
        ):
            return command
    raise SystemExit("icepool needs Python 3.12 or later, and none was found. Name one with --python.")


def _pythons() -> Iterator[list[str]]:
    yield [sys.executable]
    yield from ([f"python3.{minor}"] for minor in range(12, 20))
    yield ["py", "-3"]
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from ([str(path)] for path in sorted(pyenv.glob("versions/3.*/bin/python")))


def _two_numbers(*command: Path) -> tuple[float, float]:
    share, measure = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(share), float(measure)
