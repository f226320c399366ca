import csv
import io
import unicodedata

import ftfy
import pytest
from openpyxl import Workbook

import hybor
from hybor_core.files.checking import check_file
from hybor_core.files.roster import read_roster
from hybor_core.parsing.decoding import decode_text
from hybor_core.parsing.problems import Problems
from tests.files.support import saved
from tests.support import ROOT

EXAMPLES = ROOT / "examples" / "files"
DUEL = """game = "hybor"
[rules]
npc_rage = true
[[fighters]]
name = "Maëlle d’Œuf"
player = true
mental = 1
physique = 3
social = 2
vitality = 12
armour = 1
weapon = { name = "Épée", bonus = -1 }
talents = [{ name = "Voile", bonus = 2 }]
[[fighters]]
name = "Picte"
mental = 1
physique = 2
social = 1
target = "Maëlle d’Œuf"
"""
TYPED_IN_FRENCH = """Jeu = Hybor
[Règles]
les PNJ ont la Rage = OUI
[[ Combattants ]]
Nom\u00a0= «\u00a0Maëlle d’Œuf\u00a0»
PJ = Vrai
MENTAL = +1   # peu
physique = "3"
social = 2E+00
vitalité = " 12 "
armure = "+1"
arme = {
  nom = “Épée”,
  bonus = −1,
}
talents = "Voile +2"
[[combattants]]
nom = Picte
mental = 1
physique = 2
social = 1
cible = "maelle d'oeuf"
"""
ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def read(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
    return check_file(path).as_json()


def test_the_clean_file_is_read_as_written(tmp_path):
    first = read(tmp_path, "a.toml", DUEL)["fighters"][0]
    assert (first["name"], first["vitality"], first["weapon"]) == ("Maëlle d’Œuf", 12, {"name": "Épée", "bonus": -1})


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    assert read(tmp_path, "b.toml", DUEL.replace("\n", line_end).encode(encoding)) == read(tmp_path, "a.toml", DUEL)


@pytest.mark.parametrize(
    "typed",
    [
        TYPED_IN_FRENCH,
        unicodedata.normalize("NFD", TYPED_IN_FRENCH),
        TYPED_IN_FRENCH.replace("vitalité", "VITALITE").replace("Règles", "regles"),
        DUEL.encode().replace("Épée".encode(), "Épée".encode("cp1252")),
    ],
    ids=["french", "decomposed", "no accents", "two encodings"],
)
def test_toml_as_typed(tmp_path, typed):
    assert read(tmp_path, "b.toml.txt", typed) == read(tmp_path, "a.toml", DUEL)


def test_mending_leaves_text_alone(tmp_path):
    name = 'a = b, {c} # «d» \\" [e]'
    typed = DUEL.replace("player = true", "joueur = oui").replace('"Picte"', f'"{name}"')
    assert read(tmp_path, "a.toml", typed)["fighters"][1]["name"] == name.replace("\\", "")


def test_a_script_in_french(tmp_path):
    clean = (ROOT / "tests" / "files" / "formats" / "1" / "duel.toml").read_text(encoding="utf-8")
    typed = clean[: clean.index("[script]")] + (
        '[script]\ndés = [[4, "4"], [2, 1], [2, 3]]\nchoix = [{ Rage = oui, note = "Pour Crom !" }]\n'
        '[attendu]\nvainqueur = "BORVANN"\nétat.borvann = { "Rage dépensée" = "1", dégâts subis = 0 }\névénements = [\n'
        '{ événement = "attacked", total = "9", tier = "Succès partiel" }, { event = "Raged", total = 11 },\n'
        '{ event = "wounded", qui = "capitaine picte", wound = "blessure serieuse" }]\n'
    )
    assert read(tmp_path, "b.toml", typed) == read(tmp_path, "a.toml", clean)


def test_a_weapons_skill_is_respelt_with_the_skills():
    crew = read_roster(hybor.load_game("rencontre"), EXAMPLES / "equipage.csv")
    assert (crew[1]["skills"], crew[1]["weapon"]["skill"]) == ({"knife": 6, "dodge": 6}, "knife")


def test_a_skill_may_have_a_column_and_a_slip_is_pointed_out(tmp_path):
    table = "nom;aplomb;agilite;perception;force;Esquive;compétences: Rapière;skills.sabr;Compétence\n"
    table += "A;1;1;1;1;4;5;6;rapiere"
    with pytest.warns(hybor.HyborWarning, match="“sabr” is not “sabre”"):
        [fighter] = read(tmp_path, "a.csv", table)["fighters"]
    assert (fighter["skills"], fighter["weapon"]["skill"]) == ({"dodge": 4, "Rapière": 5, "sabr": 6}, "Rapière")


def party():
    return list(csv.reader((EXAMPLES / "party.csv").read_text(encoding="utf-8").splitlines()))


def untidy_party():
    header = "NOM ;joueur;mental;Physique;Social;Vitalité;armure;Arme;Bonus d'attaque;talents;tactique;# notes"
    rows = [[None, *(f" {cell} ".replace("yes", "Oui") for cell in row), "à revoir"] for row in party()[1:]]
    return [["Le groupe, vendredi, chez Léa"], [], [None, *header.split(";")], rows[0], [None, " "], *rows[1:], []]


@pytest.mark.parametrize("delimiter", ";,\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_csv_as_saved(tmp_path, delimiter, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(untidy_party())
    name = "Unicode text.TXT" if delimiter == "\t" else "Groupe d’été.CSV"
    assert read(tmp_path, name, text.getvalue().encode(encoding)) == check_file(EXAMPLES / "party.csv").as_json()


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_a_workbook_as_saved(tmp_path):
    book = workbook(untidy_party())
    book.create_sheet("Notes", 0).append(["Acheter des dés"])
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(hybor.HyborWarning, match="Notes: this sheet is left out"):
        assert check_file(tmp_path / "a.xlsx").as_json() == check_file(EXAMPLES / "party.csv").as_json()


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    book = workbook([["name", "mental", "physique", "social", "armour"], [47, 1, 1, 1, 2.0], ["B", 1, 1, 1]])
    book.active.merge_cells("E2:E3")
    book.save(tmp_path / "a.xlsx")
    assert [(each["name"], each["armour"]) for each in check_file(tmp_path / "a.xlsx").fighters] == [
        ("47", 2),
        ("B", 2),
    ]


@pytest.mark.parametrize(("cell", "cause"), [("=1+1", "E2: this formula has no result"), ("#REF!", "shows an error")])
def test_a_formula_is_never_taken_for_an_empty_cell(tmp_path, cell, cause):
    workbook([["name", "mental", "physique", "social", "armour"], ["A", 1, 1, 1, cell]]).save(tmp_path / "a.xlsx")
    with pytest.raises(hybor.InputError, match=cause):
        check_file(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode().decode("cp1252").encode(),
        lambda text: f"# “Œ”\n{text}".encode().replace("Épée".encode(), "Épée".encode("cp1252")),
    ],
    ids=["opened as Windows-1252 and saved as UTF-8", "two encodings, with curly quotes"],
)
def test_a_file_that_went_through_two_editors(tmp_path, save):
    assert read(tmp_path, "b.toml", save(DUEL)) == read(tmp_path, "a.toml", DUEL)


@pytest.mark.parametrize("other_line", ["player = true", "joueur = oui"])
@pytest.mark.parametrize("number", ["1_000", "0x3E8", "1e3", "1000.0"])
def test_one_line_never_changes_the_meaning_of_another(tmp_path, number, other_line):
    typed = f"max_rounds = {number}\n" + DUEL.replace("player = true", other_line)
    assert read(tmp_path, "a.toml", typed)["max_rounds"] == 1000
    with pytest.warns(hybor.HyborWarning, match=r"“1\.000” is read as 1; for thousands, write 1000"):
        assert hybor.load_scenario(saved(tmp_path / "b.toml", typed.replace(number, "1.000"))).max_rounds == 1


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Le brisÉ ", "utf-8"), ("Le brisÉ\u00a0!", "utf-8"), ("D’ÉTÉ…", "utf-8"), ("Le brisÀ’s", "cp1252")],
)
def test_an_odd_name_does_not_change_the_encoding(name, encoding):
    for text in (f"Nom;Mental;Physique;Social\n{name};1;1;{last}\n" for last in (1, 10)):
        assert decode_text(text.encode(encoding), Problems("")) == text


@pytest.mark.parametrize("misread_as", ["utf-8", "cp1252", "latin-1", "mac-roman", "cp437"])
@pytest.mark.parametrize("name", ["Épée bâtarde", "L’œil « créé »", "Voilà tout", "Ça…", "Größe"])
def test_a_text_that_may_have_been_misread_always_reaches_the_mender(name, misread_as):
    text = f'name = "{name}"\n'.encode().decode(misread_as)
    assert decode_text(text.encode(), Problems("")) == ftfy.fix_encoding(text)


@pytest.mark.parametrize("name", ["party.csv", "gritty.toml"])
def test_a_file_copied_with_its_code_fence(tmp_path, name):
    text = (EXAMPLES / name).read_text(encoding="utf-8")
    assert read(tmp_path, name, f"```toml\n{text}```\n") == check_file(EXAMPLES / name).as_json()


def test_an_unquoted_name_is_never_cut_at_a_hash_in_silence(tmp_path):
    with pytest.raises(hybor.InputError, match=r'line 15: “Guard #2” is cut at #.* write "Guard #2"'):
        read(tmp_path, "a.toml", DUEL.replace('"Picte"', "Guard #2"))
    with pytest.warns(hybor.HyborWarning, match="“Guard #two” is cut at #"):
        read(tmp_path, "a.toml", DUEL.replace('"Picte"', "Guard #two"))


@pytest.mark.filterwarnings("error")
def test_a_plain_comment_after_an_unquoted_name(tmp_path):
    assert read(tmp_path, "a.toml", DUEL.replace('"Picte"', "Guard  # the tall one"))["fighters"][1]["name"] == "Guard"
