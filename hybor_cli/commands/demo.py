"""`hybor demo`."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path
from typing import Annotated

import typer

import hybor
from hybor import display
from hybor.display import msg
from hybor_cli.commands.duel import show_duel
from hybor_cli.commands.export import show_export
from hybor_cli.commands.verify import show_verification

_SEED, _FIGHTS = 7, 100_000


def demo(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write.")] = Path("hybor-demo"),
) -> None:
    """Export each built-in game, play a duel, simulate it, and verify the exports."""
    exports = [hybor.export(id, out) for id in hybor.built_in_games()]
    with ThreadPoolExecutor(1) as pool:
        # Verifying is mostly waiting for child processes, so the duels go on meanwhile.
        verifying = pool.submit(copy_context().run, lambda: hybor.verify(out, quick=True))
        for export in exports:
            title, scenario = export.game.texts()["title"], export.game.folder / "scenarios" / "demo.toml"
            _heading(msg("{title}: a duel", title=title))
            show_duel(hybor.duel(scenario, seed=_SEED))
            _heading(msg("{title}: the same duel, many times", title=title))
            display.print_wins(hybor.simulate(scenario, _FIGHTS, seed=_SEED))
        verification = verifying.result()
    _heading(msg("The exports, checked on a sample of rolls"))
    show_verification(verification, in_detail=False)
    typer.echo(msg("To check every roll: ") + f'hybor verify "{out}"')
    _heading(msg("Your files"))
    for export in exports:
        show_export(export)
    if not verification.ok:
        raise typer.Exit(1)


def _heading(title: str) -> None:
    typer.secho(f"\n== {title} ==", bold=True)
