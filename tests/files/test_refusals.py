import io
import zipfile

import pytest

from hybor_core.parsing import limits
from tests.support import run

TRAITS = "mental = 1\nphysique = 1\nsocial = 1\n"
A, B = (f'[[fighters]]\nname = "{name}"\n{TRAITS}' for name in "AB")
GAME = 'game = "hybor"\nmax_rounds = 9\n'
TITLES = "name,mental,physique,social"


def refusal(tmp_path, name, content, *options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
    result = run("check", path, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    lines = result.stderr.splitlines()
    assert all(line.startswith(f"{path}: ") for line in lines)
    return [line.removeprefix(f"{path}: ") for line in lines]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("\ufeff \n# nothing yet\n", "the file is empty"),
        (GAME + A, "fighters: a fight needs two sides or more"),
        (GAME + A + 'side = "Héros"\n' + B + 'side = "heros"', "fighters: a fight needs two sides or more"),
        (GAME + A + A.replace('"A"', '"a"'), "fighters[2].name: two fighters are named “a” (see fighters[1].name)"),
        (GAME + A + B + "armuer = 1", "fighters[2].armuer: “armuer” is unknown; did you mean “Armure”?"),
        (GAME + A + B + "armour = 1\narmure = 2", "fighters[2].armure: “armour” is given twice"),
        (GAME + A + B + "armour = 101", "fighters[2].armour: 101 is not between 0 and 100"),
        (
            GAME + A + B + "player = 0x" + "f" * 4000,
            "fighters[2].player: true or false is needed, not so large a number",
        ),
        (GAME + A + B + "armour = true", "fighters[2].armour: a whole number is needed, not “true”"),
        (GAME + A + B + "armour = 1.5", "fighters[2].armour: a whole number is needed, not “1.5”"),
        (GAME + A + B + 'vitality = "1.000"', "fighters[2].vitality: a whole number is needed, not “1.000”"),
        (GAME + A + B + "player = peut-être", "fighters[2].player: true or false is needed, not “peut-être”"),
        (GAME + A + B + "mental = 2", "line 13: this key is given twice: “mental = 2”"),
        (GAME + A + B + 'side = "x', 'line 13: a closing quote is missing: “side = "x”'),
        (GAME + A + "weapon = {\nbonus = 1,\n}\narmour 1", "line 11: write key = value: “armour 1”"),
        (GAME + A + B + 'target = "B"', "fighters[2].target: “B” is unknown; use one of: A"),
        (
            GAME + A + '[[fighters]]\nname = "Temple guard"',
            'fighters[2]: to use that character, write character = "Temple guard"',
        ),
        ("max_rounds = 9\n" + A + B, "game: this key is needed, at the top (hybor, rencontre)"),
        ("damage_ligth = 3", "damage_ligth: “damage_ligth” is unknown; did you mean “damage_light”?"),
        ("trait_min = 5\ntrait_max = 4", "trait_min (5) is above trait_max (4)"),
        ("damage_light = 3\n[rules]\ndamage_light = 4", "damage_light: it is also given under [rules]"),
        (b"PK\x03\x04", "this is not a text file; save it as UTF-8"),
    ],
)
def test_toml(tmp_path, content, message):
    assert refusal(tmp_path, "a.toml", content) == [message]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TITLES, "there is no character below the titles"),
        ("A,1,1,1", "no row has column titles such as: name, mental, physique, social"),
        ("name,mental,physique\nA,1,1\nB,1,1", "line 1: a column “social” is needed"),
        (f"{TITLES},armuer\nA,1,1,1,1", "line 1: “armuer” is unknown; did you mean “Armure”?"),
        (f"{TITLES},Nom\nA,1,1,1,B", "line 1: “name” and “Nom” hold the same key"),
        (f"{TITLES}\n\nA,1,,1", "line 3, physique: a value is needed"),
        (f"{TITLES}\nA,1,1,1,5", "line 2: “5” is in column 5, which has no title"),
        (f"{TITLES}\nA,1,1,1\nA,2,2,2", "line 3: two fighters are named “A” (see line 2)"),
        (f'{TITLES}\n"A,1,1,1\nB,1,1,1', "line 2: a quote is misplaced or never closed"),
        (f"A,1,1,1\n{TITLES}\nB,1,1,1", "line 1: this row of numbers stands above the titles"),
        (f"{TITLES}\nA,1,1,1\nTotal,99,99,99", "line 3: a row of totals is no character"),
        (b"PK\x03\x04 damaged", "this is not a readable XLSX workbook"),
    ],
)
def test_spreadsheets(tmp_path, content, message):
    [line] = refusal(tmp_path, "a.csv", content)
    assert line.startswith(message)


def test_all_of_a_files_errors_come_at_once_and_in_french(tmp_path):
    content = f"{GAME}couleur = 1\n[rules]\ndice = 9\n{A}armure = -1\n{A}side = 2\n"
    content += "[expect]\nrounds = beaucoup\n[scene]\nno_rage = 3"
    assert refusal(tmp_path, "a.toml", content, "--lang", "fr")[1:] == [
        "rules.dice: 9 n’est pas entre 1 et 5",
        "scene.no_rage: il faut oui ou non, pas «\u00a03\u00a0»",
        "fighters[1].armure: -1 n’est pas entre 0 et 100",
        "fighters[2].name: deux combattants s’appellent «\u00a0A\u00a0» (voir fighters[1].name)",
        "expect.rounds: il faut un nombre entier, pas «\u00a0beaucoup\u00a0»",
    ]


def test_syntax_errors_come_at_once_with_what_is_wrong_elsewhere(tmp_path):
    content = f"""{GAME}{A}armour 1
weapon = {{ name = "Mace", bonus = 1
vitality = 0
trades = [
    "smith"
    "cook",
]
{B}mental = 2
side = "x
armuer = 1
"""
    assert refusal(tmp_path, "a.toml", content) == [
        "line 8: write key = value: “armour 1”",
        'line 9: a comma or a } is missing: “weapon = { name = "Mace", bonus = 1”',
        'line 13: a comma or a ] is missing: “"cook",”',
        "line 20: this key is given twice: “mental = 2”",
        'line 21: a closing quote is missing: “side = "x”',
        "fighters[1].vitality: 0 is not between 1 and 10000",
        "fighters[2].armuer: “armuer” is unknown; did you mean “Armure”?",
    ]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (GAME + A + B.replace("mental =", "mental"), 10),
        (GAME + A + B.replace("]]", "]"), 8),
        (GAME + A + B.replace("[[", ""), 8),
        (GAME + A + B.replace('"B"', '"B') + '[expect]\nwinner = "B"', 9),
        (GAME + "[rules]\ntrait_max 9\n" + A + B.replace("mental = 1", "mental = 9"), 4),
        (GAME + "[rules]\ndice = 2\n[rules]\ndice = 3\n" + A + B, 5),
        (GAME + A + B + "[script]\ndice =\n[1, 2],\n[3, 4],\n]", 14),
        (GAME + A + 'weapon =\nname = "x",\nbonus = 1\n}\n' + B, 8),
        (GAME + A + 'weapon {\nname = "x",\nbonus = 1\n}\n' + B, 8),
        (GAME + A + 'side = """ours\nand theirs\n' + B, 8),
        (GAME + A + "weapon = { bonus = 1 }\nweapon.damage = 1\n" + B, 9),
        ('game = "mine\n[[fighters]]\nname = "A"\nmight = 1', 1),
    ],
)
def test_a_syntax_error_brings_no_false_one(tmp_path, content, line):
    assert [each.partition(":")[0] for each in refusal(tmp_path, "a.toml", content)] == [f"line {line}"]


@pytest.mark.parametrize(
    ("option", "content"), [("--rules", "dice 2\ndise = 2"), ("--roster", A + "armour 2\ndise = 2")]
)
def test_other_commands_tell_as_much(tmp_path, option, content):
    (tmp_path / "a.toml").write_text(content, encoding="utf-8")
    said = run("export", "hybor", "--out", tmp_path / "out", option, tmp_path / "a.toml").stderr
    assert "write key = value" in said
    assert "“dise” is unknown" in said


@pytest.mark.parametrize("command", ["duel", "simulate"])
def test_a_fight_tells_as_much_of_its_scenario_as_check_does(tmp_path, command):
    checked = refusal(tmp_path, "a.toml", GAME + A + "armour 2\n" + B + "vitality = 0")
    assert [each.partition(":")[0] for each in checked] == ["line 8", "fighters[2].vitality"]
    result = run(command, tmp_path / "a.toml")
    assert (result.exit_code, result.stderr.splitlines()) == (2, [f"{tmp_path / 'a.toml'}: {each}" for each in checked])


def test_another_games_file_is_named_as_such(tmp_path):
    assert refusal(tmp_path, "a.toml", GAME + A + B, "--game", "rencontre") == [
        "game: this file is for “hybor”, not “rencontre”"
    ]


def test_a_hidden_extension_is_pointed_out(tmp_path):
    (tmp_path / "scenario.toml.txt").touch()
    assert "no such file; did you mean “scenario.toml.txt”?" in run("duel", tmp_path / "scenario.toml").stderr


def swollen_workbook():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(limits.MAX_UNZIPPED_BYTES + 1))
    return data.getvalue()


PAST_THE_LIMITS = {
    "size.toml": (lambda: "#" * (limits.MAX_FILE_BYTES + 1), "16 MB"),
    "brackets.toml": (lambda: "a = " + "[" * 5000, "16 levels"),
    "dots.toml": (lambda: "a." * 100_000 + "a = 1", "16 levels"),
    "values.toml": (lambda: A + "a = [" + "{}," * 1_000_001 + "]", "1000000 values"),
    "no roster.toml": (lambda: "a = [" + "1," * 600_000 + "]", "1 MB"),
    "characters.toml": (lambda: A * (limits.MAX_CHARACTERS + 1), "20000 characters"),
    "personnages.toml": (lambda: "[[ Personnages ]]\n" * (limits.MAX_CHARACTERS + 1), "20000 characters"),
    "inline.toml": (lambda: "fighters = [" + "{}," * (limits.MAX_CHARACTERS + 1) + "]", "20000 entries"),
    "cells.csv": (lambda: ("a," * 99 + "a\n") * 10_001, "1000000 cells"),
    "lines.csv": (lambda: TITLES + "\n" * (limits.MAX_ROWS + 1), "100000 rows"),
    "list.toml": (lambda: A + "trades = [" + "'a'," * (limits.MAX_LIST + 1) + "]", "10000 entries"),
    "rounds.toml": (lambda: GAME.replace("9", "10001") + A + B, "between 1 and 10000"),
    "syntax.toml": (lambda: "armour 1\n" * 201, "stopped after 200 problems"),
    "text.toml": (lambda: A.replace("A", "A" * 10_001), "10000 characters"),
    "band.toml": (lambda: GAME + A + "count = 200\n" + B, "201 is over 200"),
    "rows.csv": (lambda: TITLES + "\nA,1,1,1" * limits.MAX_FILLED_ROWS, "20100 filled rows"),
    "columns.csv": (lambda: "a," * 501, "500 columns"),
    "problems.csv": (lambda: TITLES + "\nA,x,1,1" * 5000, "stopped after 200 problems"),
    "swollen.xlsx": (swollen_workbook, "48 MB"),
}


@pytest.mark.parametrize("name", PAST_THE_LIMITS)
def test_limits(tmp_path, name):
    content, limit = PAST_THE_LIMITS[name]
    assert limit in refusal(tmp_path, name, content())[-1]


PADDING = "# " + "{" * 200 + " " * limits.MAX_SMALL_FILE_BYTES + "\n"


@pytest.mark.parametrize("content", [GAME + A + B, A + "camp = 1\n" + B, A + B + "[script]\n", "dice = 3\n"])
def test_too_large_a_scenario_is_refused_unparsed(tmp_path, monkeypatch, content):
    monkeypatch.setattr("hybor_core.files.documents.parse_toml", None)
    assert refusal(tmp_path, "a.toml", content + PADDING) == ["over the limit of 1 MB for a scenario or house rules"]


@pytest.mark.parametrize("header", ["[[fighters]]", '[["fighters"]]', "[[ Personnages ]] # one"])
def test_a_roster_may_be_larger_than_a_scenario(tmp_path, header):
    content = A.replace("[[fighters]]", header) + 'talents = [\n{\nname = "x" },\n]\ntrades = [\n"a"\n]\n' + PADDING
    (tmp_path / "a.toml").write_text(content, encoding="utf-8")
    assert "Characters (1): A" in run("check", tmp_path / "a.toml").stdout


def test_a_roster_of_ten_thousand(tmp_path):
    path = tmp_path / "army.csv"
    path.write_text(TITLES + "".join(f"\nSoldier {at},1,2,3" for at in range(10_000)), encoding="utf-8")
    assert "Characters (10000): Soldier 0, " in run("check", path).stdout
