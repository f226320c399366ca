import pytest

import hybor
from tests.support import replace_in, run

HIT = "    if blow is not Blow.MISS:\n"
# The file, what is replaced and by what, a part of the line to blame, and a part of the message.
MISTAKES = {
    "syntax": ("rules.py", "def two_dice() -> Pool:", "def two_dice() -> Pool", "def two_dice", "expected ':'"),
    "indent": ("rules.py", "    me.ready = True", "me.ready = True", "me.ready = True", "indented block"),
    "import": ("sheet.py", "import Gauge,", "import Guage,", "Guage", "cannot import name 'Guage'"),
    "name": ("agents.py", "luck=whenever_allowed", "luck=whenever", "GAMBLER", "'whenever' is not defined"),
    "while": ("rules.py", HIT, "    while blow is not Blow.MISS:\n", "while", "`for _ in range(limit)`"),
    "fraction": ("rules.py", "me.might + bonus", "me.might / 2", "/ 2", "divide with `//`"),
    "field": ("rules.py", "return foe.guard", "return foe.gard", "gard", "did you mean `guard`"),
    "trait": ("rules.py", "me.luck_spent += 1", "me.might += 1", "might += 1", "cannot change `might`"),
    "no type": ("rules.py", "def priority(me: Fighter)", "def priority(me)", "def priority", "`me` has no type"),
    "float": ("rules.py", "guard: int =", "guard: float =", "guard: float", "cannot use the type float"),
    "turns": ("rules.py", "has_turn=has_turn", "has_turn=priority", "def priority", "does not fit `Turns(has_turn"),
    "answer": ("agents.py", "luck=whenever", "lukc=whenever", "def whenever", "did you mean `luck`"),
    "sheet": ("sheet.py", '"guard"', '"gard"', "SHEET = ", "did you mean `guard`"),
    "gauge": ("sheet.py", 'spent="luck_spent"', 'spent="luck"', "SHEET = ", "a gauge could count"),
    "called": ("rules.py", "pool=two_dice, modifier=might", "pool=two_dice(), modifier=might", "two_dice(),", "`pool`"),
    "bare": ("rules.py", '@event("A1")', "@event", "@event", "brackets"),
    "huge bound": ("rules.py", "least=0, most=20)", "least=0, most=2**53)", "2**53", "too large for JavaScript"),
    "huge setting": ("rules.py", "setting(3,", "setting(10**16,", "10**16", "too large for JavaScript"),
    "default": ("rules.py", "trait(10, least=1", "trait(300, least=1", "300", "is out of bounds"),
    "half": ("rules.py", "setting(3,", "setting(1.5,", "1.5", "has another type"),
    "reversed": ("rules.py", "least=0, most=20)", "least=20, most=0)", "least=20", "reversed"),
    "input": ("rules.py", "Input(-10, 10)", "Input(10, -10)", '@action("A2"', "reversed"),
    "no setting": ("rules.py", "trait(10,", 'trait(__import__("hybor_core").FromRules("hp"),', '"hp"', "not a setting"),
    "taken": (
        "rules.py",
        "    guard: int",
        "    side: int = trait(1)\n    guard: int",
        "side: int",
        "already has `side`",
    ),
    "value": ("agents.py", "luck=whenever_allowed", "luck=True", "GAMBLER", "`luck` is a function"),
    "entry": ("sheet.py", '"guard"', "3", "3", "a section holds"),
    "fighter": ("__init__.py", "fighter=rules.Fighter", "fighter=rules.Rules", "GAME = ", "subclass of `Combatant`"),
    "shown": ("rules.py", '@action("A2"', '@action("A2", shown=might_of', "def might_of", "does not fit `shown=`"),
    "moves": ("rules.py", '@event("A1")', '@event("A1", moves="away")', "moves=", "cannot move a token"),
    "dragged": (
        "rules.py",
        "Input(-10, 10)",
        "Input(0, 9, dragged=True)",
        '@action("A2"',
        "dragged token cannot start",
    ),
    "comma": ("rules.py", 'rules=("A2",)', 'rules=("A2")', "ATTACK =", '("A2",)'),
}


def place(path, part):
    lines = path.read_text(encoding="utf-8").splitlines()
    return f"{path}:{next(number for number, line in enumerate(lines, 1) if part in line)}:"


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_shown_at_its_line(mine, tmp_path, mistake):
    file, old, new, line, cause = MISTAKES[mistake]
    replace_in(mine / file, old, new)
    result = run("export", mine, "--out", "out")
    assert result.exit_code == 2
    assert place(mine / file, line) in result.stderr
    assert cause in result.stderr
    assert not (tmp_path / "out").exists()
    in_french = run("export", mine, "--out", "out", "--lang", "fr").stderr
    assert place(mine / file, line) in in_french
    assert in_french != result.stderr
    assert "Hint" not in in_french


@pytest.mark.parametrize("command", ["duel", "simulate", "odds", "verify"])
def test_an_exception_in_play_is_shown_at_its_line(mine, command):
    if command == "verify":
        hybor.export(mine, "out", to="foundry")
    replace_in(mine / "rules.py", "    me.ready = False\n", "    me.ready = 1 // (me.might - me.might) > 0\n")
    given = ["out", "--quick"] if command == "verify" else [mine / "scenarios" / "demo.toml"]
    result = run(command, *given, "--game", mine)
    assert result.exit_code == 2
    assert f"{place(mine / 'rules.py', '1 // (')} ZeroDivisionError" in result.stderr


def test_a_broken_file_of_texts_is_shown_at_its_line(mine):
    replace_in(mine / "texts" / "fr.toml", '"Vigueur"', '"Vigueur')
    result = run("rules", mine, "--lang", "fr")
    assert result.exit_code == 2
    assert "fr.toml: ligne 5: il manque un guillemet fermant" in result.stderr


def test_texts_may_be_saved_as_windows_does(mine):
    path = mine / "texts" / "fr.toml"
    path.write_bytes(path.read_text(encoding="utf-8").replace("Vigueur", "Fougue d’été").encode("cp1252"))
    assert hybor.load_game(mine).texts("fr")["field.fighter.might"] == "Fougue d’été"


def test_a_new_spelling_holds_once_the_game_is_loaded_again(mine, tmp_path):
    (tmp_path / "party.csv").write_text("nom;Fougue;guard\nYs;1;9", encoding="utf-8")
    assert run("check", "party.csv", "--game", mine).exit_code == 2
    replace_in(mine / "texts" / "fr.toml", "Vigueur", "Fougue")
    assert run("check", "party.csv", "--game", mine).exit_code == 0
