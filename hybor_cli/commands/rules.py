"""`hybor rules`."""

from typing import Annotated

import typer

from hybor_cli.options import GameArgument, RulesOption


def rules(
    game: GameArgument,
    rules: RulesOption = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, for a handout.")] = False,
) -> None:
    """Print a game’s rules with their numbers, and tell its source’s rules from our rulings."""
    from exporters.rule_pages import rule_page, rule_text
    from hybor_core.loading import load_game

    typer.echo((rule_page if markdown else rule_text)(load_game(game, rules)), nl=False)
