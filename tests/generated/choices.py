"""Adds to a generated game: a choice in a list, a typed text, and an action with several targets.

It has its own generator, so that the rest of a seed's game does not depend on it.
"""

from random import Random

from tests.generated.kinds import List, Number, Place, Record, Rival, Text
from tests.generated.rules import RuleWriter


def _writer(game, purpose, **options):
    rule = RuleWriter(game, ["me"], table=True, **options)
    rule.random = Random(f"{game.seed} {purpose}")
    return rule


def choice(game, number):
    """Declares a question and an agent's answer, and gives the statements that add its answer to `effect`."""
    rule, name = _writer(game, f"choice {number}"), f"pick_{number}"
    if rule.random.random() < 0.6:
        return []
    if rule.random.random() < 0.25:
        game.function(name, rule, "Refusal | None", ["return None"], '@question("R3", longest=30)', ["option: str"])
        game.answers[name] = game.function(f"say_{number}", rule, "str", [f"return {Text().new(rule)}"])
        return [f"effect += int(table.ask({name}, me) == 'fire')"]
    lists = [each.place("me") for each in game.fields if isinstance(each.kind, List) and each.is_read_by_rules]
    lists = [each for each in lists if each.kind.item.is_scalar or isinstance(each.kind.item, Record)]
    lists = [each for each in lists if not each.kind.item.annotation.endswith("None")]
    fighters = [Place("[me, foe, me]", List(Rival()))] * game.sees_all
    among = rule.pick(Place("STEPS", List(Number())), *fighters, *lists, *lists)
    item = among.kind.item
    entry = item.annotation.removesuffix(" | None")
    may_be_none = isinstance(item, Rival) or (isinstance(item, Record) and rule.random.random() < 0.5)
    option = f"{entry} | None" if may_be_none else entry
    game.function(name, rule, "Refusal | None", ["return None"], '@question("R3")', [f"option: {option}"])
    last = game.function(f"last_{number}", rule, option, ["return among[-1]"], parameters=[f"among: list[{entry}]"])
    game.answers[name] = last
    return [
        f"if len({among.code}) > 0:",
        f"    picked = table.choose({name}, me, {among.code})",
        *["    if picked is not None:"] * may_be_none,
        f"    {'    ' * may_be_none}effect += {item.as_number('picked', rule)}",
    ]


def sweep(game):
    """Declares an action on several targets, and gives the statements by which a fighter takes it."""
    rule = _writer(game, "sweep")
    if rule.random.random() < 0.75:
        return []
    body = [
        "me.ready = False",
        "harm = 1",
        "for each in targets:",
        "    each.wounds = min(each.life, each.wounds + harm)",
        "    harm = table.roll(each, Pool(1, 2)).total - 1",
    ]
    game.function("sweep_all", rule, "None", body, '@action("R6")', ["targets: Targets[Fighter]"])
    targets = rule.pick("[foe, me]", "[foe]", "[each for each in table.fighters if each is not me]")
    return [f"if table.round == {rule.pick(1, 2)}:", f"    sweep_all(table, me, {targets})", "    return"]
