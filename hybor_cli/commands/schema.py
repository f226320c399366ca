"""`hybor schema`."""

from pathlib import Path
from typing import Annotated

import typer

from hybor_cli.options import AgentsOption, KindArgument, StartingGameOption


def schema(
    kind: KindArgument = "scenario",
    game: StartingGameOption = "hybor",
    agents: AgentsOption = None,
    out: Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write it to this file.")] = None,
) -> None:
    """Print the JSON Schema of a scenario, house-rules file or roster."""
    from hybor_core.errors import InputError
    from hybor_core.files.schemas import schema_text
    from hybor_core.language import tr
    from hybor_core.loading import load_game
    from hybor_core.user_agents import with_agents
    from hybor_core.writing import write_file

    text = schema_text(with_agents(load_game(game), agents), kind)
    if out is None:
        typer.echo(text, nl=False)
    elif out.suffix.lower() != ".json":
        raise InputError(tr(f"{out}: the name must end in .json", f"{out} : le nom doit finir par .json"))
    elif out.is_file() and not _is_a_schema(out):
        cause = tr("this file is not a schema, so it is kept", "ce fichier n’est pas un schéma, il est donc conservé")
        raise InputError(f"{out}: {cause}")
    else:
        write_file(out, text.encode("ascii"))


def _is_a_schema(file: Path) -> bool:
    return b'"$schema": "http://json-schema.org/' in file.read_bytes()
