"""The guided menu of `hybor` alone in a terminal. It asks a few questions, then shows and runs a command."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import typer

import hybor
from hybor.display import tr
from hybor_cli.console import command_line


class _NoAnswerError(Exception):
    """The user goes back to the first question."""


class Menu:
    """`run` takes a command's arguments."""

    def __init__(self, run: Callable[[Sequence[str]], int]) -> None:
        self._run = run
        self._out = "hybor-export"
        self._own_game: str | None = None

    def show(self) -> None:
        jobs = {
            tr("Export a game to Foundry VTT and Roll20", "Exporter un jeu vers Foundry VTT et Roll20"): self._export,
            tr("Simulate a fight", "Simuler un combat"): self._simulate,
            tr("Verify an export against the rules", "Vérifier qu’un export suit les règles"): self._verify,
            tr(
                "Start a scenario, house rules or a roster", "Créer un scénario, des règles maison, une liste"
            ): self._init,
            tr("Check one of your files", "Relire un de vos fichiers"): self._check,
            tr("Quit", "Quitter"): None,
        }
        typer.secho("Hybor", bold=True)
        typer.echo(
            tr(
                "Type a number, then Enter. Enter alone takes what is in [ ].",
                "Tapez un numéro, puis Entrée. Entrée seule prend ce qui est entre [ ].",
            )
        )
        typer.echo(tr(f"Your files go in {Path.cwd()}", f"Vos fichiers vont dans {Path.cwd()}"))
        try:
            while job := list(jobs.values())[_choose(tr("What shall we do?", "Que faire ?"), list(jobs))]:
                with suppress(_NoAnswerError):
                    arguments = job()
                    typer.secho(f"\n> {command_line(arguments)}", bold=True)
                    self._run(arguments)
        except (EOFError, KeyboardInterrupt):
            typer.echo()

    def _game(self) -> str:
        ids = hybor.built_in_games()
        titles = [hybor.load_game(id).texts()["title"] for id in ids]
        chosen = _choose(tr("Which game?", "Quel jeu ?"), [*titles, tr("A game of your own", "Un jeu à vous")])
        return ids[chosen] if chosen < len(ids) else self._users_game()

    def _users_game(self) -> str:
        self._own_game = _existing(tr("Your game’s folder", "Le dossier de votre jeu"), self._own_game)
        return self._own_game

    def _game_for(self, file: str) -> list[str]:
        """A file never makes us import a user's game, so we ask for it."""
        try:
            is_own = hybor.needs_own_game(file)
        except hybor.InputError:
            return []  # the command will say what is wrong
        return ["--game", self._users_game()] if is_own else []

    def _export(self) -> list[str]:
        game = self._game()
        targets = [tr("Both", "Les deux"), "Foundry VTT", "Roll20"]
        options = {"to": [None, "foundry", "roll20"][_choose(tr("For which VTT?", "Pour quel VTT ?"), targets)]}
        while True:
            options["rules"] = _optional(tr("A house-rules file", "Un fichier de règles maison"))
            options["roster"] = _optional(tr("A roster of your characters", "Une liste de vos personnages"))
            if "out" in options:
                options["assets"] = _optional(tr("A folder of your own pictures", "Un dossier de vos propres images"))
            options["out"] = self._out = _ask(tr("The folder to write", "Le dossier à écrire"), self._out)
            if _may_replace(game, options):
                return ["export", game, *_as_arguments(options)]

    def _simulate(self) -> list[str]:
        games = [hybor.load_game(id) for id in hybor.built_in_games()]
        labels = [tr("{}: the example duel", "{} : le duel d’exemple").format(game.texts()["title"]) for game in games]
        chosen = _choose(tr("Which fight?", "Quel combat ?"), [*labels, tr("Your scenario", "Votre scénario")])
        if chosen < len(games):
            arguments = [str(games[chosen].folder / "scenarios" / "demo.toml")]
        else:
            file = _existing(tr("The scenario file", "Le fichier du scénario"), _if_there("scenario.toml"))
            arguments = [file, *self._game_for(file)]
        rules = _optional(tr("A house-rules file", "Un fichier de règles maison"))
        return ["simulate", *arguments, *_as_arguments({"rules": rules})]

    def _verify(self) -> list[str]:
        path = _existing(tr("The export’s folder or zip", "Le dossier ou le zip de l’export"), _if_there(self._out))
        answers = [tr("A built-in game", "Un jeu fourni"), tr("A game of your own", "Un jeu à vous")]
        is_own = _choose(tr("Where does it come from?", "D’où vient-il ?"), answers) == 1
        arguments = ["verify", path, *(["--game", self._users_game()] if is_own else [])]
        typer.echo(
            tr("Trying every roll can take a minute or more.", "Essayer tous les jets peut prendre une minute ou plus.")
        )
        return arguments

    def _init(self) -> list[str]:
        kinds = {
            tr("A scenario", "Un scénario"): ("scenario", "scenario.toml"),
            tr("House rules", "Des règles maison"): ("rules", tr("rules.toml", "regles.toml")),
            tr("A roster, as a spreadsheet", "Une liste de personnages, en tableur"): ("roster", "roster.xlsx"),
        }
        kind, name = list(kinds.values())[_choose(tr("Which file?", "Quel fichier ?"), list(kinds))]
        game = self._game()
        return ["init", kind, _ask(tr("Its name", "Son nom"), name), "--game", game]

    def _check(self) -> list[str]:
        file = _existing(tr("The file", "Le fichier"), _if_there("scenario.toml"))
        return ["check", file, *self._game_for(file)]


def _ask(question: str, default: str | None) -> str:
    """A path that is dragged into a terminal comes in quotes; in PowerShell, after `& `."""
    if default is None:
        question += tr(" (Enter to go back)", " (Entrée pour revenir)")
    answer = input(f"{question}{f' [{default}]' if default else ''}{tr(': ', ' : ')}").strip().removeprefix("& ")
    if len(answer) > 1 and answer[0] == answer[-1] and answer[0] in "\"'":
        answer = answer[1:-1]
    if not answer and default is None:
        raise _NoAnswerError
    return answer or default or ""


def _choose(question: str, options: Sequence[str]) -> int:
    typer.echo(f"\n{question}")
    numbers = [str(number) for number in range(1, len(options) + 1)]
    for number, option in zip(numbers, options, strict=True):
        typer.echo(f"  {number}. {option}")
    while (answer := _ask(tr("Your choice", "Votre choix"), "1").rstrip(".")) not in numbers:
        typer.echo(tr(f"Type a number from 1 to {len(options)}.", f"Tapez un numéro de 1 à {len(options)}."))
    return numbers.index(answer)


def _if_there(path: str) -> str | None:
    try:
        return path if Path(path).exists() else None
    except (OSError, ValueError):
        return None


def _existing(question: str, default: str | None) -> str:
    while answer := _ask(question, default):
        # Terminals on macOS and Linux escape a dragged path's spaces.
        if found := _if_there(answer) or _if_there(answer.replace("\\ ", " ")):
            return found
        typer.echo(
            tr(f"{answer} does not exist. You can drag it here.", f"{answer} n’existe pas. Vous pouvez le glisser ici.")
        )
    return ""


def _optional(question: str) -> str | None:
    return _existing(question + tr(" (Enter for none)", " (Entrée pour passer)"), "") or None


def _as_arguments(options: Mapping[str, str | None]) -> list[str]:
    return [word for name, value in options.items() if value for word in (f"--{name}", value)]


def _may_replace(game: str, options: Mapping[str, Any]) -> bool:
    """Ask before an export drops what the last one in its folder had. False to give the files again."""
    if not _if_there(options["out"]):
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            dropped = hybor.export(game, **options, dry_run=True).dropped
    except hybor.InputError:
        return True  # the command will say what is wrong
    if not dropped:
        return True
    typer.secho(tr("\nThe export in this folder would lose:", "\nL’export de ce dossier perdrait ceci :"), bold=True)
    for line in dropped:
        typer.echo(f"  - {line}")
    answers = [
        tr("Give my files again", "Redonner mes fichiers"),
        tr("Export without them", "Exporter quand même"),
        tr("Leave it as it is", "Ne rien changer"),
    ]
    chosen = _choose(tr("What shall we do?", "Que faire ?"), answers)
    if chosen == 2:
        raise _NoAnswerError
    return chosen == 1
