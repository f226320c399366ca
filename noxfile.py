"""Checks and benchmarks. `nox` alone runs what CI runs."""

import shutil
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests", "build"]
nox.options.reuse_existing_virtualenvs = True


@nox.session
def tests(session: nox.Session) -> None:
    """The tests that need only Python."""
    session.install("-e", ".[test]")
    session.run("pytest", "-n", "auto", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    session.install("ruff")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")


@nox.session
def types(session: nox.Session) -> None:
    session.install("-e", ".[dev]")
    session.run("mypy")


@nox.session(reuse_venv=False)
def build(session: nox.Session) -> None:
    """Build the wheel, install it, and run the demo away from the checkout."""
    session.install("build")
    scratch = Path(session.create_tmp()).resolve()
    shutil.rmtree(scratch / "dist", ignore_errors=True)
    session.run("python", "-m", "build", "--outdir", scratch / "dist")
    session.install(str(next((scratch / "dist").glob("*.whl"))))
    session.chdir(scratch)
    session.run("hybor", "demo")


@nox.session
def bench(session: nox.Session) -> None:
    """Speed, as ratios to the baselines in one run. It needs a C compiler."""
    session.install("-e", ".")
    session.run("python", "-m", "benchmarks.speed", *session.posargs)
