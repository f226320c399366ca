"""What every command shares: `--lang`, warnings, and exit code 2 for bad input."""

import inspect
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

import typer

_Lang = Annotated[Literal["en", "fr"], typer.Option("--lang", help="The language of messages and reports.")]


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    @wraps(function)
    def command(*, lang: Literal["en", "fr"], **options: Any) -> None:
        from hybor_core.errors import HyborWarning, InputError
        from hybor_core.language import speaking, tr

        with speaking(lang), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", HyborWarning)
            try:
                function(**options)
            except InputError as error:
                typer.echo(str(error), err=True)
                raise typer.Exit(2) from None
            finally:
                for message in dict.fromkeys(str(each.message) for each in caught):
                    typer.echo(tr(f"Warning: {message}", f"Attention : {message}"), err=True)

    signature = inspect.signature(function)
    lang = inspect.Parameter("lang", inspect.Parameter.KEYWORD_ONLY, default="en", annotation=_Lang)
    command.__signature__ = signature.replace(parameters=[*signature.parameters.values(), lang])  # type: ignore[attr-defined]
    command.__annotations__ = {**function.__annotations__, "lang": _Lang}
    return command
