"""`hybor tournament`."""

from pathlib import Path
from typing import Annotated

import typer

import hybor
from hybor_cli.lab import Lab, with_lab_options


@with_lab_options
def tournament(
    scenario: Annotated[
        Path | None, typer.Argument(metavar="[SCENARIO]", help="Try every pair of agents on this scenario’s two sides.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option("--roster", metavar="FILE", help="Or every pair of these characters. Needs --game.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="A,B", help="The agents or characters who take part.")
    ] = None,
    *,
    lab: Lab,
) -> None:
    """Play every pair of agents, or of a roster’s characters, and rank them."""
    names = [name.strip() for listed in only or () for name in listed.split(",") if name.strip()]
    lab.answer(lambda options: hybor.tournament(scenario, lab.fights, roster=roster, only=names, **options))
