"""`hybor check`."""

from pathlib import Path
from typing import Annotated

import typer

from hybor_cli.options import AgentsOption, GameOption, JsonOption, RulesOption, print_json


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Scenarios, house rules or rosters.")],
    game: GameOption = None,
    rules: RulesOption = None,
    agents: AgentsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Read your files, and say what they hold or all that is wrong in them."""
    from hybor_core.errors import InputError
    from simulator.duels.checking import check_file
    from simulator.duels.play import duel

    sound, columns, problems, missed = [], list[object](), list[str](), list[str]()
    for path in files:
        try:
            checked = check_file(path, game=game, rules=rules, agents=agents)
            # Only playing a script shows whether its dice and choices fit.
            if checked.scenario and checked.scenario.script:
                missed += [f"{path}: {line}" for line in duel(checked.scenario).missed]
        except InputError as error:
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
        raise InputError(*dict.fromkeys(problems))
    if missed:
        raise typer.Exit(1)
