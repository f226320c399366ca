"""Statements on which Python and JavaScript would part ways, unless the rule is refused or stops at its line.

Each takes the `RuleWriter` of an action, and leaves its result in the local `effect`.
"""

from dataclasses import replace

from tests.generated.kinds import List, Number, Place, Record

NUMBERS = List(Number())


def _handed_on(rule, place):
    """Through up to two locals, calls or containers."""
    lines = []
    for _ in range(rule.random.randint(0, 2)):
        more, place = rule.passed_on(place)
        lines += more
    return lines, place


def _changed(rule, place):
    """Its first entry moves on, here or in a helper."""

    def write(_, numbers):
        return [f"if {numbers.code}:", f"    {numbers.code}[0] = ({numbers.code}[0] + 1) % 3"]

    lines, alias = _handed_on(rule, place)
    return lines + rule.pick(lambda: write(rule, alias), lambda: [rule.helper_call([alias], write)])()


def change_a_read_only_list(rule):
    game = rule.game
    code = rule.pick(
        lambda: f"me.{game.add_field(NUMBERS, 'trait', [2]).name}",
        lambda: f"me.{game.add_field(game.add_record([NUMBERS]), rule.pick('trait', 'state')).name}",
        lambda: rule.pick("STEPS", "rules.ladder"),
        lambda: "dice.faces",
    )()
    held = rule.place(lambda each: each.code == code and isinstance(each.kind, Record))
    place = held.kind.parts(code)[0] if held else Place(code, NUMBERS)
    return [*_changed(rule, place), f"effect += sum({place.code})"]


def lose_an_optional(rule):
    """A None reaches a name whose type says that it cannot be None."""
    enum = rule.pick(*rule.game.enums)
    field = rule.game.add_field(replace(enum, optional=True), "state", None)
    lines, place = _handed_on(rule, Place(f"me.{field.name}", rule.pick(enum, field.kind)))
    name, member = rule.local_name(), enum.new(rule)
    lines += [f"{name} = {member}", f"{name} = {place.code}"]
    return [*lines, f"effect += {rule.pick(f'(1 if {name} else 2)', f'int({name} == 0)', f'int({name} < 1)')}"]


def share_a_list(rule):
    """One list ends up in two places of the stored state."""
    game = rule.game
    row, grid = (f"me.{game.add_field(kind, 'track', []).name}" for kind in (NUMBERS, List(NUMBERS)))
    lines, place = _handed_on(rule, Place(row, NUMBERS, changeable=True))
    sharing = rule.pick(
        [f"{grid} = [[0] * 2] * 2"],
        [f"{grid} = [{place.code}]"],
        [f"{grid} = [{place.code}, {place.code}]"],
        [f"{grid}.append({place.code})"],
        [f"{grid} = [[1]]", f"{grid}[0] = {place.code}"],
        [f"{grid} = [[1]]", f"foe{row[2:]} = {place.code}"],
    )
    opening = [f"{row}.append(1)", *lines, *sharing]
    return [
        f"if not {grid}:",
        *(f"    {line}" for line in opening),
        *_changed(rule, Place(f"{grid}[0]", NUMBERS, changeable=True)),
        *_changed(rule, Place(f"foe{row[2:]}", NUMBERS, changeable=True)),
        f"effect += sum({grid}[-1]) + 2 * sum({row})",
    ]


def share_a_record(rule):
    """One record ends up in two places of the stored state, where it is changed or looked for."""
    record = rule.game.add_record([Number()], ["state"])
    bag = rule.game.add_field(List(record), "state", []).name
    lines, place = _handed_on(rule, Place(f"me.{bag}[0]", record))
    sharing = rule.pick(
        f"foe.{bag}.append({place.code})", f"me.{bag} = [{place.code}] * 2", f"foe.{bag} = list(me.{bag})"
    )
    count = record.parts(f"me.{bag}[0]")[0].code
    use = rule.pick(
        f"{count} = ({count} + 1) % 3", f"effect += me.{bag}.count(me.{bag}[0]) + (me.{bag}[0] in foe.{bag})"
    )
    opening = [f"me.{bag}.append({record.name}())", *lines, sharing]
    total = f"sum({record.parts('each')[0].code} for each in foe.{bag})"
    return [f"if not me.{bag}:", *(f"    {line}" for line in opening), use, f"effect += {total}"]


def draw_among_too_few(rule):
    return [f"effect += table.draw({rule.number(0)} % 3 - {rule.pick(0, 1)})"]


def outgrow_exact_numbers(rule):
    name = rule.local_name()
    growth = rule.pick(f"{name} * {name} + 1", f"{name} * 999983", f"sum([{name} * 1000] * 99) - 1")
    loop = [f"for _ in range({rule.pick(2, 3, 4)}):", f"    {name} = {growth}"]
    return [f"{name} = dice.total + 1001", *loop, f"effect += {name} % 3"]


def fail_in_play(rule):
    """An error in Python, where JavaScript would go on with `undefined` or `NaN`."""
    number, enum = rule.number(0), rule.pick(*rule.game.enums)
    failing = (f"6 // ({number})", f"6 % ({number})", f"STEPS[{number} * 2]", f"int({enum.name}({number}))")
    return [f"effect += {rule.pick(*failing, f'max([1] * ({number}))')}"]


HAZARDS = (
    *[change_a_read_only_list, lose_an_optional, share_a_list, share_a_record] * 2,
    *(draw_among_too_few, outgrow_exact_numbers, fail_in_play),
)
