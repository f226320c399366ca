"""Adds hooks, a reaction and timed effects to some generated games."""

from hybor_core import Until
from tests.generated.kinds import indented
from tests.generated.rules import RuleWriter

_HOOKS = ("start_turn", "end_turn", "end_round", "end_fight")


def add_time(game):
    """Gives the arguments of `Turns`."""
    random = game.random
    if random.random() < 0.65:
        return ""
    bodies = {name: [] for name in random.sample(_HOOKS, random.randint(1, 3))}
    if game.sees_all:
        body = [
            "if me is not who and effect % 2 == 0:",
            *indented(RuleWriter(game, ["me", "who"], table=True).block(0)),
        ]
        rule = RuleWriter(game, ["me", "who"], table=True)
        game.function("answer_back", rule, "None", body, f'@reaction("R4", to={game.told})', ["effect: int"])
    if random.random() < 0.5:
        kind = f"Mood.{game.enums[1].members[0][0]}"
        # A helper or a local may be named `effects`.
        game.types.append(["from hybor_core import effects as timed"])
        game.types.append(["class Spell(Effect):", f"    kind: Mood = state({kind})"])
        game.more_fields.append("effects: list[Spell] = state([])")
        spell = f"Spell(source=me, until=Until.{random.choice(list(Until)).name}, rounds={random.randint(0, 2)})"
        random.choice(list(bodies.values())).extend(
            [
                f"if timed.has(me, {kind}):",
                "    me.wounds = min(me.life, me.wounds + 1)",
                "else:",
                f"    timed.apply(table, me, {spell})",
            ]
        )
    for name, body in bodies.items():
        rule = RuleWriter(game, ["me"], table=True)
        game.function(f"on_{name}", rule, "None", [*body, *rule.block(1)])
    return ", ".join(f"{name}=on_{name}" for name in bodies)
