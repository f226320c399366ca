import pytest

import hybor
from exporters.compiler.module import compile_game
from tests.support import import_source

HEADER = "import random\nfrom hybor_core.games.hybor.model import Fighter, Table\n\n"


@pytest.mark.parametrize(
    ("line", "cause", "hint"),
    [
        ("while n: n -= 1", "`while`", "range(limit)"),
        ("n = n / 2", "n / 2", "`//`"),
        ("n = n + 0.5", "fractions", "whole numbers"),
        ("n = random.randint(1, 6)", "random.randint", "other rules"),
        ("print(n)", "print(n)", "other rules"),
        ("n = me.physiqe", "no field `physiqe`", "did you mean `physique`"),
        ("me.physique = 3", "cannot change `physique`", "`state`"),
        ("n = len(me.marks)", "only a record", "`state`"),
        ("me.trades.append('x')", "cannot be changed", "`state`"),
        ("n = 'seven'", "this is text", "one type"),
        ("label = f'{n}'", "outside the subset", "table.tell"),
        ("n = min(each for each in (1, 2))", "outside the subset", "square brackets"),
        ("n = later; later = 1", "may have no value", "give it one"),
        ("table.tell(n)", "not one of the game's events", "@event"),
        ("table.round = 9", "cannot change `round`", "the scene"),
        ("n = 9007199254740992", "too large for JavaScript", "2**53"),
        ("n += -100_000_000 * (100_000_000 + 1)", "too large for JavaScript", "2**53"),
        ("n = int(me.weapon == me.weapon)", "cannot be compared", "fields"),
    ],
)
def test_code_outside_the_subset_is_refused_with_its_file_its_line_and_a_hint(line, cause, hint, tmp_path):
    source = f"{HEADER}def rule(table: Table, me: Fighter, n: int) -> int:\n    {line}\n    return n\n"
    module = import_source(tmp_path, source)
    with pytest.raises(hybor.GameError) as refusal:
        compile_game(hybor.load_game("hybor"), extra={"rule": module.rule})
    before, _, after = str(refusal.value).partition("Hint:")
    assert before.startswith(f"{module.__file__}:5: ")
    assert cause in before
    assert hint in after
    with hybor.speaking("fr"), pytest.raises(hybor.GameError) as refusal:
        compile_game(hybor.load_game("hybor"), extra={"rule": module.rule})
    cause_in_french, hint_in_french = str(refusal.value).split("Conseil\u00a0:")
    assert cause_in_french.startswith(f"{module.__file__}:5: ")
    assert cause_in_french != before
    assert hint_in_french != after


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def rule(n: int) -> int:\n    return rule(n)", "calls itself"),
        ("def rule(n) -> int:\n    return n", "`n` has no type"),
        ("def rule(n: float) -> int:\n    return 1", "cannot use the type float"),
        ("def rule(n: int) -> int:\n    if n:\n        return 1", "can end without a result"),
        ("def rule(n: int = 2**53) -> int:\n    return n", "too large"),
        ("import enum\nE = enum.IntEnum('E', {'A': 2**53})\ndef rule() -> int:\n    return E.A", "too large"),
        (
            "from functools import wraps\n@(lambda f: wraps(f)(lambda: 2))\ndef rule() -> int:\n    return 1",
            "decorator",
        ),
        ("rule = lambda: 1", "not a plain function"),
    ],
)
def test_a_function_of_the_wrong_shape_is_refused(source, cause, tmp_path):
    module = import_source(tmp_path, source + "\n")
    with pytest.raises(hybor.GameError, match=rf"{module.__name__}\.py:\d+: .*{cause}"):
        compile_game(hybor.load_game("hybor"), extra={"rule": module.rule})


def test_the_largest_exact_number_is_taken(tmp_path):
    module = import_source(tmp_path, "def rule() -> int:\n    return 9007199254740990 + 1\n")
    assert "9007199254740990 + 1" in compile_game(hybor.load_game("hybor"), extra={"rule": module.rule})
