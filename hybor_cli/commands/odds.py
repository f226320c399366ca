"""`hybor odds`."""

from typing import TYPE_CHECKING, Annotated

import typer

from hybor_cli.lab import assignments
from hybor_cli.options import AgentsOption, GameOption, JsonOption, RulesOption, ScenarioArgument, print_json

if TYPE_CHECKING:
    from simulator.exact.actions import ActionOdds
    from simulator.exact.fight import Odds
    from simulator.exact.rolls import RollOdds


def odds(
    scenario: ScenarioArgument,
    best: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also solve for this fighter’s best choices.")
    ] = None,
    budget: Annotated[int | None, typer.Option(metavar="N", help="The most states to try; 200000 if left out.")] = None,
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
    from hybor_core.errors import InputError
    from hybor_core.files.scenario import load_scenario
    from hybor_core.language import tr
    from simulator.exact import actions, fight, limits, reports, rolls
    from simulator.reports.terminal import print_report

    if sum(each is not None for each in (roll, action, budget if best is None else best)) > 1:
        raise InputError(
            tr(
                "choose --roll, --action, or a whole fight (--best, --budget)",
                "choisissez --roll, --action, ou un combat entier (--best, --budget)",
            )
        )
    if roll is None and action is None and (by or against or inputs):
        raise InputError(
            tr(
                "--by, --against and --set need --roll or --action",
                "--by, --against et --set demandent --roll ou --action",
            )
        )
    loaded = load_scenario(scenario, game=game, rules=rules, agents=agents)
    given = assignments(inputs or [], "--set", "bonus=2")
    found: Odds | RollOdds | ActionOdds
    if roll is not None:
        found = rolls.roll_odds(loaded, roll, by=by, against=against, inputs=given)
        report = reports.roll_report(loaded, found)
    elif action is not None:
        found = actions.action_odds(loaded, action, by=by, against=against, inputs=given)
        report = reports.action_report(loaded, found)
    else:
        found = fight.odds(loaded, best=best, budget=limits.DEFAULT_BUDGET if budget is None else budget)
        report = reports.fight_report(loaded, found)
    if as_json:
        print_json(found.as_json())
    else:
        print_report(report)
