"""`hybor odds`."""

from functools import partial
from typing import Annotated

import typer

import hybor
from hybor import display
from hybor.display import msg
from hybor_cli.lab import assignments, progress_bar
from hybor_cli.options import AgentsOption, GameOption, JsonOption, RulesOption, ScenarioArgument, print_json


def odds(
    scenario: ScenarioArgument,
    best: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also solve for this fighter’s best choices.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(metavar="N", help="The most states to try; 10000000 if left out.")
    ] = None,
    roll: Annotated[str | None, typer.Option(metavar="ID", help="Give the table of this one roll.")] = None,
    action: Annotated[str | None, typer.Option(metavar="ID", help="Give the table of this one action.")] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who rolls or acts; else the first fighter.")] = None,
    against: Annotated[str | None, typer.Option(metavar="NAME", help="Against whom; else the first foe.")] = None,
    inputs: Annotated[
        list[str] | None, typer.Option("--set", metavar="INPUT=VALUE", help="An input of the roll or action.")
    ] = None,
    as_json: JsonOption = False,
    game: GameOption = None,
    rules: RulesOption = None,
    agents: AgentsOption = None,
) -> None:
    """Work out the exact odds of a duel, of one roll, or of one exchange."""
    if sum(each is not None for each in (roll, action, budget if best is None else best)) > 1:
        raise hybor.InputError(msg("choose --roll, --action, or a whole fight (--best, --budget)"))
    if roll is None and action is None and (by or against or inputs):
        raise hybor.InputError(msg("--by, --against and --set need --roll or --action"))
    loaded = hybor.load_scenario(scenario, game=game, rules=rules, agents=agents)
    given = assignments(inputs or [], "--set", "bonus=2")
    found: hybor.Odds | hybor.RollOdds | hybor.ActionOdds
    if roll is not None:
        found = hybor.roll_odds(loaded, roll, by=by, against=against, inputs=given)
    elif action is not None:
        found = hybor.action_odds(loaded, action, by=by, against=against, inputs=given)
    else:
        with progress_bar(_states, is_planned=False) as progress:
            solve = partial(hybor.odds, loaded, best=best, progress=progress)
            found = solve() if budget is None else solve(budget=budget)
    if as_json:
        print_json(found.as_json())
    else:
        display.print_odds(loaded, found)


def _states(met: int, budget: int) -> str:
    return msg("{count} states, of a budget of {budget}", count=display.whole(met), budget=display.whole(budget))
