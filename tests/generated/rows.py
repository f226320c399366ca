"""Adds to a generated game an action that takes a row of a list. It has its own generator, as `choices` has."""

from random import Random

from tests.generated.kinds import List, Record
from tests.generated.rules import RuleWriter


def row_action(game):
    """Declares the action, and gives the statements by which a fighter takes it."""
    rule = RuleWriter(game, ["me"], table=True)
    rule.random = Random(f"{game.seed} row")
    lists = [each for each in game.fields if isinstance(each.kind, List) and each.is_read_by_rules]
    lists = [each for each in lists if isinstance(each.kind.item, Record)]
    if not lists or rule.random.random() < 0.4:
        return []
    field = rule.pick(*lists)
    record, rows = field.kind.item, field.place("me").code
    body = ["me.ready = False", f"foe.wounds = min(foe.life, foe.wounds + abs({record.as_number('entry', rule)}) % 3)"]
    parameters = ["foe: Fighter", f"entry: {record.annotation}"]
    game.function("use_row", rule, "None", body, f'@action("R6", on="{rows.removeprefix("me.")}")', parameters)
    return [f"if table.round == 2 and len({rows}) > 0:", f"    use_row(table, me, foe, {rows}[-1])", "    return"]
