"""The public names and the command's flags, as data."""

import inspect
from dataclasses import fields, is_dataclass

import typer

import hybor
import hybor_core
from hybor_cli.main import app


def public_signatures():
    """For a function, the place of each argument. For a class, its public members."""
    return {
        f"{module.__name__}.{name}": _described(getattr(module, name))
        for module in (hybor, hybor_core)
        for name in module.__all__
    }


def _described(value):
    if inspect.isclass(value):
        names = [*dir(value), *(each.name for each in (fields(value) if is_dataclass(value) else ()))]
        return {name: "member" for name in names if not name.startswith(("_", "model_"))}
    parameters = inspect.signature(value).parameters.values() if inspect.isfunction(value) else ()
    named = [each for each in parameters if each.kind is not each.VAR_KEYWORD]
    return {each.name: "keyword" if each.kind is each.KEYWORD_ONLY else at for at, each in enumerate(named)}


def command_flags():
    commands = typer.main.get_command(app).commands
    return {
        name: {flag: True for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-"}
        for name, command in commands.items()
    }
