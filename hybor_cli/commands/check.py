"""`hybor check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hybor_cli.options import AgentsOption, GameOption, JsonOption, RulesOption, print_json

if TYPE_CHECKING:
    from hybor_core.files.checking import CheckedFile

_NAMES_SHOWN = 8


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Scenarios, house rules or rosters.")],
    game: GameOption = None,
    rules: RulesOption = None,
    agents: AgentsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Read your files, and say what they hold or all that is wrong in them."""
    from hybor_core.errors import InputError
    from hybor_core.files.checking import check_file

    sound, problems, missed = [], list[str](), list[str]()
    for path in files:
        try:
            checked = check_file(path, game=game, rules=rules, agents=agents)
            missed += _missed_by_script(checked)
        except InputError as error:
            problems += error.problems
            continue
        if as_json:
            sound.append(checked.as_json())
        else:
            typer.echo(_summary(checked))
    if as_json:
        print_json({"ok": not (problems or missed), "files": sound, "problems": problems + missed})
    elif missed:
        typer.echo("\n".join(missed))
    if problems:
        raise InputError(*dict.fromkeys(problems))
    if missed:
        raise typer.Exit(1)


def _missed_by_script(checked: "CheckedFile") -> list[str]:
    """Only playing a script shows whether its dice and choices fit."""
    if checked.scenario is None or checked.scenario.script is None:
        return []
    from simulator.duels.play import duel

    return [f"{checked.path}: {line}" for line in duel(checked.scenario).missed]


def _summary(checked: "CheckedFile") -> str:
    from hybor_core.files.house_rules import changed_rules
    from hybor_core.files.schemas import kind_in_words
    from hybor_core.files.toml_writing import toml_value
    from hybor_core.language import tr

    what, title = kind_in_words(checked.kind), checked.game.texts()["title"]
    if checked.kind == "roster" and checked.scenario:
        what = kind_in_words("scenario") + tr(" or ", " ou ") + what
    lines = [
        tr(f"{checked.path}: {what} for {title}, with no error", f"{checked.path} : {what} pour {title}, sans erreur")
    ]
    if names := [fighter["name"] for fighter in checked.fighters]:
        lines.append(tr(f"  Characters ({len(names)}): ", f"  Personnages ({len(names)}) : ") + _listed(names))
    if checked.scenario and (sides := checked.scenario.sides) != names:
        lines.append(tr("  Sides: ", "  Camps : ") + _listed(sides))
    changed = [f"{id} = {toml_value(value)}" for id, value in changed_rules(checked.game).items()]
    if changed or checked.kind == "rules":
        lines.append(tr("  Changed rules: ", "  Règles changées : ") + (", ".join(changed) or tr("none", "aucune")))
    return "\n".join(lines)


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + ("…" if len(names) > _NAMES_SHOWN else "")
