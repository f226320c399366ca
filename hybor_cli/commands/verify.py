"""`hybor verify`."""

from pathlib import Path
from typing import Annotated

import typer

import hybor
from hybor import display
from hybor.display import msg
from hybor_cli.console import command_line
from hybor_cli.options import GameOption, JsonOption, RulesOption, print_json


def verify(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="An export’s folder, one platform’s folder, or a zip.")],
    rules: RulesOption = None,
    game: GameOption = None,
    quick: Annotated[bool, typer.Option("--quick", help="Try a small sample, not every roll.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail if a line or a branch of the rules stays unreached.")
    ] = False,
    failures: Annotated[
        Path | None,
        typer.Option("--failures", metavar="DIR", help="Where to write a failure as a scripted duel. Default: here."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Run exported files in our stand-ins for the VTTs, and compare what they do with the rules."""
    verification = hybor.verify(path, game=game, rules=rules, quick=quick, strict=strict)
    if as_json:
        print_json(verification.as_json())
    else:
        show_verification(verification)
    # The JSON holds each failure's scenario already.
    if failures or not as_json:
        _write_failures(verification, failures or Path(), game, to_stderr=as_json)
    if not verification.ok:
        raise typer.Exit(1)


def show_verification(verification: "hybor.Verification", *, in_detail: bool = True) -> None:
    for line in display.verdict(verification, in_detail):
        typer.secho(line, bold=line.startswith("\n"))


def _write_failures(verification: "hybor.Verification", folder: Path, game: str | None, to_stderr: bool) -> None:
    for difference in verification.differences:
        try:
            file = hybor.save_failure(difference, folder)
        except hybor.InputError as error:
            typer.echo(str(error), err=True)
            continue
        if file is None:
            continue
        on = "roll20" if difference.part == "mod" else difference.part
        through = [] if on == "rules" else ["--on", on, "--export", difference.place]
        command = command_line(["duel", file, *through, *(["--game", game] if game else [])])
        which = f" ({difference.subject})" if len(verification.differences) > 1 else ""
        typer.echo(msg("To replay it{which}: ", which=which) + command, err=to_stderr)
