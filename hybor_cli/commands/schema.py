"""`hybor schema`."""

from pathlib import Path
from typing import Annotated

import typer

import hybor
from hybor_cli.options import AgentsOption, KindArgument, StartingGameOption, print_json


def schema(
    kind: KindArgument = "scenario",
    game: StartingGameOption = "hybor",
    agents: AgentsOption = None,
    out: Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write it to this file.")] = None,
) -> None:
    """Print the JSON Schema of a scenario, house-rules file or roster."""
    found = hybor.schema(kind, game=game, agents=agents, out=out)
    if out is None:
        print_json(found)
