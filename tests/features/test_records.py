import shutil
from pathlib import Path

import pytest

import hybor
from exporters.compiler import declarations

FOLDER = Path(__file__).parent / "records"
SCRIPTED = FOLDER / "scenarios" / "scripted.toml"


def duel_with(tmp_path, old, new):
    path = tmp_path / "changed.toml"
    path.write_text(SCRIPTED.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    return hybor.duel(hybor.load_scenario(path, game=FOLDER))


def test_a_scripted_duel_names_a_record_or_gives_some_of_its_fields():
    duel = hybor.duel(hybor.load_scenario(SCRIPTED, game=FOLDER))
    assert not duel.missed
    assert "Bob takes 4: In sight." in "\n".join(duel.narrate())


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ('"Hunted"]', '"Lost"]', "state.Bob.marks"),
        (', "Hunted"]', "]", "state.Bob.marks"),
        ('source = "Ada"', 'source = "Bob"', "state.Bob.marks"),
        ('["Tonic"]', "[]", "scene.dropped"),
        ("doses = 0", "doses = 1", "events"),
    ],
)
def test_a_record_that_differs_is_reported(old, new, key, tmp_path):
    (difference,) = duel_with(tmp_path, old, new).missed
    assert difference.startswith(f"expect.{key}")


def test_a_record_cannot_name_a_fighter_who_is_not_there(tmp_path):
    with pytest.raises(hybor.InputError, match=r"Adda.*Ada"):
        duel_with(tmp_path, 'origine = "Ada"', 'origine = "Adda"')


def test_a_record_that_leaves_its_bounds_is_traced_to_its_line(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "game")
    source = (folder / "rules.py").read_text(encoding="utf-8").replace("max(0, potion.doses - 1)", "-4")
    (folder / "rules.py").write_text(source, encoding="utf-8")
    line = source[: source.index("= -4")].count("\n") + 1
    with pytest.warns(hybor.HyborWarning, match=rf"rules\.py:{line}: `potions\.doses` falls to -4"):
        hybor.duel(hybor.load_scenario(SCRIPTED, game=folder))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
def test_both_exports_agree_with_the_rules(tmp_path):
    hybor.export(FOLDER, tmp_path)
    assert not hybor.verify(tmp_path, game=FOLDER, quick=True).differences


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
def test_verify_reaches_a_fault_in_removing_a_record(tmp_path, monkeypatch):
    helpers = declarations._helpers()
    monkeypatch.setitem(helpers, "removeItem", helpers["removeItem"].replace(", 1)", ", 0)"))
    hybor.export(FOLDER, tmp_path, to="roll20")
    assert "drink" in {each.subject for each in hybor.verify(tmp_path, game=FOLDER, quick=True).differences}
