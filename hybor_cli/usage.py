"""Help and usage errors, in the language that `--lang` or the system gives."""

import inspect
import re
import sys
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

import hybor
from hybor.display import LANGUAGES, current_language, system_language, tr

# Typer and pydantic word these in English alone.
_USAGE_IN_FRENCH = (
    (r"No such command (.+?)\.(?= |$)", r"La commande \1 n’existe pas."),
    (r"Did you mean (.+)\?", r"Est-ce \1 ?"),
    (r"No such option: (\S+)", r"L’option \1 n’existe pas."),
    (r"\(Possible options: (.+)\)", r"Est-ce \1 ?"),
    (r"Missing command", "Il manque la commande"),
    (r"Missing (argument|option)", r"Il manque l’\1"),
    (r"Choose from:", "Au choix :"),
    (r"Got unexpected extra argument\(s\) \((.*)\)", r"En trop : \1. Un chemin avec des espaces va entre guillemets."),
    (r"Option (\S+) requires an argument", r"L’option \1 demande une valeur"),
    (r"Option (\S+) requires (\d+) arguments", r"L’option \1 demande \2 valeurs"),
    (r"Option (\S+) does not take a value", r"L’option \1 ne prend pas de valeur"),
    (r"Invalid value for (.+?):", r"Valeur incorrecte pour \1 :"),
    (r"Invalid value:", "Valeur incorrecte :"),
    (r"is not one of", "n’est pas parmi"),
    (r"Input should be a valid integer.*", "il faut un nombre entier."),
    (r"Input should be a (valid|finite) number.*", "il faut un nombre, avec un point pour les décimales."),
    (r"Input should be greater than or equal to", "il faut au moins"),
    (r"Input should be less than or equal to", "il faut au plus"),
    (r"(?:Path|File|Directory) (.+) does not exist", r"\1 n’existe pas"),
)


@cache
def _french_help() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "help.fr.toml").read_text(encoding="utf-8"))


def help_text(english: str | None) -> str:
    """Each paragraph is looked up by its English; one that `help.fr.toml` lacks stays English."""
    paragraphs = [" ".join(each.split()) for each in inspect.cleandoc(english or "").split("\n\n")]
    french = _french_help() if current_language() == "fr" else {}
    return "\n\n".join(french.get(each, each) for each in paragraphs)


def usage_error(message: str) -> str:
    message = " ".join(message.replace("Value error, ", "").split())
    for english, french in _USAGE_IN_FRENCH if current_language() == "fr" else ():
        message = re.sub(english, french, message)
    return message


def language_in(arguments: Sequence[str]) -> str:
    """The last `--lang`, wherever it stands."""
    language = system_language()
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if argument == "--":
            break
        name, _, attached = argument.partition("=")
        if name == "--lang":
            language = next((each for each in LANGUAGES if each == (attached or following).lower()), language)
    return language


def _write_help(command: Any, context: Any, formatter: Any, commands: Sequence[tuple[str, str]] = ()) -> None:
    arguments, options = [], []
    for each in command.get_params(context):
        if each.hidden:
            continue
        about = help_text(each.help)
        if each.param_type_name == "argument":
            arguments.append((each.metavar or each.name.upper(), about, each.required))
            continue
        value = "" if each.is_flag else each.metavar or each.display_type(context)
        if each.required:
            about += tr(" Required.", " Obligatoire.")
        elif not each.is_flag and each.default not in (None, "", (), []):
            about += tr(f" Default: {each.default}.", f" Par défaut : {each.default}.")
        options.append((f"{', '.join([*each.opts, *each.secondary_opts])} {value}".strip(), about))
    pieces = [name if required else f"[{name}]" for name, _, required in arguments]
    pieces += [tr("COMMAND", "COMMANDE")] if commands else []
    formatter.write_usage(context.command_path, " ".join([*pieces, "[OPTIONS]"]), prefix=tr("Usage: ", "Usage : "))
    formatter.write_paragraph()
    formatter.write_text(help_text(command.help))
    named = [(name, about) for name, about, _ in arguments]
    for title, rows in ((tr("Commands", "Commandes"), commands), ("Arguments", named), ("Options", options)):
        if rows:
            with formatter.section(tr(title, f"{title} ")):
                formatter.write_dl(rows)


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _write_help(self, ctx, formatter)


class Commands(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        rows = [(name, help_text(each.help).split("\n")[0]) for name, each in self.commands.items() if not each.hidden]
        _write_help(self, ctx, formatter, rows)

    def main(self, args: Sequence[str] | None = None, *_: Any, **__: Any) -> Any:
        with hybor.speaking(language_in(sys.argv[1:] if args is None else args)):
            sys.exit(self.run(args))

    def run(self, arguments: Sequence[str] | None) -> int:
        """Run one command line, and give its exit code."""
        try:
            return super().main(arguments, prog_name="hybor", standalone_mode=False) or 0
        except typer.TyperException as error:
            command = getattr(getattr(error, "ctx", None), "command_path", "hybor")
            typer.echo(usage_error(error.format_message()), err=True)
            typer.echo(tr(f"See `{command} --help`.", f"Voir `{command} --help`."), err=True)
            return error.exit_code
        except typer.Abort:
            return 1
