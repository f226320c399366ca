"""`hybor check`."""

from pathlib import Path
from typing import Annotated

import typer

import hybor
from hybor_cli.options import AgentsOption, GameOption, JsonOption, RulesOption, print_json


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Scenarios, house rules or rosters.")],
    game: GameOption = None,
    rules: RulesOption = None,
    agents: AgentsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Read your files, and say what they hold or all that is wrong in them."""
    sound, columns, problems, missed = [], list[object](), list[str](), list[str]()
    for path in files:
        try:
            checked = hybor.check_file(path, game=game, rules=rules, agents=agents)
            # Only playing a script shows whether its dice and choices fit.
            if checked.scenario and checked.scenario.script:
                missed += [f"{path}: {line}" for line in hybor.duel(checked.scenario).missed]
        except hybor.InputError as error:
            problems += error.problems
            continue
        if as_json:
            sound.append(checked.as_json())
            columns.extend({"file": str(path)} | each.as_json() for each in checked.columns)
        else:
            typer.echo("\n".join(checked.summary()))
    if as_json:
        print_json({"ok": not (problems or missed), "files": sound, "columns": columns, "problems": problems + missed})
    elif missed:
        typer.echo("\n".join(missed))
    if problems:
        raise hybor.InputError(*dict.fromkeys(problems))
    if missed:
        raise typer.Exit(1)
