"""Random rules that pass lists and records around. Whatever compiles must not care that the world is stored."""

from random import Random
from textwrap import indent

import pytest

from exporters.compiler.checks import checks_for
from exporters.compiler.program import Program
from exporters.compiler.scope import SubsetError
from hybor_core.engine.generator import Generator
from hybor_core.engine.seeded import SeededTable
from hybor_core.engine.world import lay_table, world_on
from tests.compiler.small_game import small_fight

HELPERS = """\
def put(rows: list[list[int]], row: list[int]) -> None:
    rows.append(row)
def twice(row: list[int]) -> list[list[int]]:
    return [row, row]
def last(rows: list[list[int]]) -> list[int]:
    return rows[-1]
"""


def random_rule(random, name):
    pick = random.choice

    def test():
        return pick(["table.draw(2)", "n % 2"])

    def row(depth=1):
        plain = ["a", "b", "a", "b", "[n]", "blank()", "me.log", "foe.log", "me.charges", "STEPS"]
        deeper = [f"same({row(0)})", f"{rows(0)}[{pick([0, -1])}]", f"last({rows(0)})"] if depth else []
        return pick(plain + deeper * 2 + ([f"({row(0)} if {test()} else {row(0)})"] if depth else []))

    def rows(depth=1):
        deeper = [f"[{row(0)}]", f"[{row(0)}, {row(0)}]", f"([{row(0)}] * 2)", f"twice({row(0)})"] if depth else []
        return pick(["c", "c", "me.grid", "foe.grid", *deeper])

    def block(depth):
        return "\n".join(statement(depth) for _ in range(random.randint(1, 2)))

    def statement(depth):
        forms = [
            lambda: f"{pick('ab')} = {row()}",
            lambda: f"{pick('ab')} = {row()}",
            lambda: f"c = {rows()}",
            lambda: f"{pick(['me', 'foe'])}.log = {row()}",
            lambda: f"{pick(['me', 'foe'])}.grid = {rows()}",
            lambda: f"{rows(0)}[{pick([0, -1])}] = {row()}",
            lambda: f"{rows(0)}[0], {rows(0)}[-1] = {rows(0)}[-1], {rows(0)}[0]",
            lambda: f"put({rows(0)}, {row()})",
            lambda: f"n += {pick([f'spend({row()})', f'first({row()})'])}",
        ]
        nested = [
            lambda: f"if {test()}:\n{indent(block(depth - 1), '    ')}\nelse:\n{indent(block(depth - 1), '    ')}",
            lambda: f"for i{depth} in range(3):\n{indent(block(depth - 1), '    ')}",
            lambda: f"for r{depth} in {rows()}:\n    a = r{depth}\n{indent(block(depth - 1), '    ')}\n    {stop}",
        ]
        return pick(forms + nested * bool(depth))()

    stop = "n += 1\n    if n > 9 or len(c) + len(me.grid) + len(foe.grid) > 20:\n        break"
    end = pick(["spend(me.log)", "spend(me.grid[-1])", "spend(a)", "0"])
    body = f"n, a, b, c = 0, [1], [2], [[3]]\n{block(2)}\n{statement(1)}\nreturn n + {end}"
    return f"def {name}(table: Table, me: Fighter, foe: Fighter) -> int:\n{indent(body, '    ')}"


def random_rule_of_records(random, name):
    pick = random.choice

    def bag():
        return pick(["me.gear", "me.gear", "foe.gear", "table.scene.loot", "c", "c"])

    def item():
        new = ["Potion()", "Potion(marks=m)", "Potion(marks=a.marks)", "copy_of(a)", "a", "b", "TONIC", "me.belt[0]"]
        return pick([*"ababab", *new, f"{bag()}[0]", f"{bag()}[-1]", f"{bag()}.pop()", f"{bag()}.pop(0)"])

    def block(depth):
        return indent("\n".join(statement(depth) for _ in range(random.randint(1, 2))), "    ")

    def statement(depth):
        one, name = bag(), pick("ab")
        forms = [
            lambda: f"{name} = {item()}",
            lambda: f"{one}.append({item()})",
            lambda: f"{one}.insert(0, {item()})",
            lambda: f"{one}[0] = {item()}",
            lambda: f"if {name} in {one}:\n    {one}.remove({name})",
            lambda: f"{name} = {one}[0]\n{one}.remove({name})\n{bag()}.append({pick([name, 'a'])})",
            lambda: f"{one} = [each for each in {pick([one, bag()])} if each.doses % 5]",
            lambda: f"c = {pick([one, f'list({one})'])}",
            lambda: pick([f"m = {item()}.marks", f"{name}.marks = m", "m.append(1)", f"{name}.marks.append(n)"]),
            lambda: f"n += {pick([f'use({item()})', f'({item()} is {item()})', f'{one}.count({name})'])}",
        ]
        nested = [
            lambda: f"if table.draw(2):\n{block(depth - 1)}",
            lambda: f"for i{depth} in range(2):\n{block(depth - 1)}",
        ]
        return pick(forms + nested * bool(depth))()

    stocked = (
        "for bag in [me.gear, foe.gear, table.scene.loot]:\n"
        "    for _ in range(5 - len(bag)):\n        bag.append(Potion())"
    )
    opening = "n, a, b, m, c = 0, Potion(), Potion(), [0], [Potion(), Potion(), Potion()]"
    end = pick(["use(me.gear[0])", "use(table.scene.loot[-1])", "foe.gear.index(foe.gear[-1])", "0"])
    body = "\n".join([stocked, opening, *(statement(1) for _ in range(3)), f"return n + {end}"])
    return f"def {name}(table: Table, me: Fighter, foe: Fighter) -> int:\n{indent(body, '    ')}"


def played(fight, rule, is_stored):
    table, results = SeededTable(fight.game, fight.world, Generator(0)), []
    for turn in (0, 0, 1, 0, 1, 1):
        try:
            with fight.game.in_force():
                results.append(rule(table, table.fighters[turn], table.fighters[1 - turn]))
        except IndexError:
            results.append(None)
        if is_stored:
            lay_table(table, fight.game, world_on(table, fight.game))
    assert [each.charges for each in table.fighters] == [[2, 1]] * 2
    assert rule.__globals__["TONIC"] == rule.__globals__["Potion"](doses=2)
    return results, world_on(table, fight.game)


@pytest.mark.parametrize("write", [random_rule, pytest.param(random_rule_of_records, marks=pytest.mark.slow)])
def test_a_rule_that_compiles_plays_alike_whether_or_not_the_world_is_stored(write, tmp_path, seed=0, count=150):
    random = Random(seed)
    sources = {f"rule_{number}": write(random, f"rule_{number}") for number in range(count)}
    fight, _ = small_fight(tmp_path, HELPERS + "\n".join(sources.values()) + "\n---\nreturn 0")
    program, compiled = Program(fight.game), 0
    for name, source in sources.items():
        rule = fight.game.turns.take_turn.__globals__[name]
        try:
            checks_for(program, [rule], ())
        except SubsetError:
            continue
        compiled += 1
        assert played(fight, rule, is_stored=True) == played(fight, rule, is_stored=False), source
    assert count / 5 < compiled < count
