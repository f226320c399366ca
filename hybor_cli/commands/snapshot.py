"""`hybor snapshot`."""

from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal

import typer

import hybor
from hybor.display import msg
from hybor_cli.options import GameOption, JsonOption, RulesOption, print_json

_CHANGES_SHOWN = 8


def snapshot(
    action: Annotated[Literal["record", "check"], typer.Argument(metavar="ACTION", help="record or check.")],
    source: Annotated[
        str, typer.Argument(metavar="MACROS", help="A game, an export, or your own macros: a folder, .txt or .json.")
    ],
    file: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", help="The snapshot; NAME.snapshot.txt if left out.")
    ] = None,
    accept: Annotated[bool, typer.Option("--accept", help="After a check, keep the new results.")] = False,
    characters: Annotated[
        Path | None, typer.Option("--characters", metavar="FILE", help="Who rolls: a TOML table of attributes each.")
    ] = None,
    rules: RulesOption = None,
    game: GameOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record what Roll20 macros show over fixed dice and characters, or check them against that record."""
    if action == "record":
        report = hybor.record_snapshot(source, file, characters=characters, rules=rules, game=game)
    else:
        report = hybor.check_snapshot(source, file, accept=accept, characters=characters, rules=rules, game=game)
    size = msg("macros: {macros}, cases: {cases}", macros=report.macros, cases=report.cases)
    if as_json:
        print_json(report.as_json())
    elif action == "record":
        typer.echo(msg("Recorded in {file} ({size}).", file=report.file, size=size))
    elif report.ok:
        typer.echo(msg("Nothing differs from {file} ({size}).", file=report.file, size=size))
    else:
        _show_changes(report, accept)
    if not (report.ok or accept):
        raise typer.Exit(1)


def _show_changes(report: "hybor.SnapshotReport", accepted: bool) -> None:
    for macro, grouped in groupby(report.changes, lambda change: change.macro):
        changes = list(grouped)
        typer.echo(macro)
        for change in changes[:_CHANGES_SHOWN]:
            others = f", +{change.cases - 1}" if change.cases > 1 else ""
            typer.echo(f"  {change.what}" + (f"  [{change.situation}{others}]" if change.situation else ""))
        if (more := len(changes) - _CHANGES_SHOWN) > 0:
            typer.echo(msg("  and {more} more; --json lists them all", more=more))
    if accepted:
        typer.echo(msg("Accepted: {file} is up to date.", file=report.file))
    else:
        typer.echo(msg("If this is what you meant, add --accept."))
