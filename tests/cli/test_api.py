"""The library does what the commands do, and its page names all of it."""

import inspect
import json
import re
import subprocess
import sys
from importlib import import_module

import pytest

import hybor
import hybor_core
from hybor import display, editing
from hybor_cli.main import COMMANDS
from tests.project.test_architecture import imports_of
from tests.support import CASES, ROOT, run

PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
ROWS = [[re.findall(r"`([\w.]+)`", cell) for cell in row.split("|")[1:]] for row in re.findall(r"(?m)^\|.*", PAGE)]


@pytest.mark.parametrize("module", [hybor, display, editing])
def test_each_public_name_loads_and_is_on_the_page(module):
    assert [name for name in module.__all__ if getattr(module, name) is None] == []
    assert [name for name in dir(module) if not re.search(rf"[`.]{name}\b", PAGE) and name[:2] != "__"] == []
    assert not hasattr(module, "absent")


def test_each_command_has_a_function():
    served = {command for row in ROWS if set(row[1]) & set(hybor.__all__) for command in row[0]}
    assert set(COMMANDS) - served == set()


@pytest.mark.parametrize("package", ["hybor_cli", "hybor_studio"])
def test_each_face_imports_the_public_api_alone(package):
    public = {"hybor", "hybor.display", "hybor.editing", *(f"hybor.display.{name}" for name in display.__all__)}
    public |= {f"hybor.{name}" for name in hybor.__all__}
    imported = {name for path in (ROOT / package).rglob("*.py") for name in imports_of(path)}
    assert {name for name in imported if re.match(r"(hybor|hybor_core|exporters|simulator)\b", name)} - public == set()


def offered_by_the_games():
    """By module: a game's `__all__`, and what each module in it defines itself."""
    for package in (import_module(f"hybor_core.games.{id}") for id in hybor.built_in_games()):
        yield package.__name__, package.__all__
        for module in (getattr(package, name) for name in package.__all__ if name != "GAME"):
            defined = re.findall(r"(?m)^(?:def |class )?([A-Za-z]\w*)(?=[(:]| =)", inspect.getsource(module))
            yield module.__name__, defined


def test_the_docs_and_examples_import_public_names_alone():
    public = dict(offered_by_the_games()) | {"hybor": [*hybor.__all__, "display"], "hybor_core": hybor_core.__all__}
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.py")]
    pattern = r"(?m)^from ((?:hybor|exporters|simulator)[\w.]*) import (\([^)]*|.*)"
    found = [each for file in files for each in re.findall(pattern, file.read_text(encoding="utf-8"))]
    used = {(module, name) for module, names in found for name in re.findall(r"(\w+)(?: as \w+)?", names)}
    assert {(module, name) for module, name in used if name not in public.get(module, ())} == set()
    assert {"Table", "Fighter", "Record"} & {*public["hybor_core.games.hybor.model"]} == {"Table", "Fighter"}


def test_importing_the_library_loads_none_of_its_parts():
    script = "import sys, hybor; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True).stdout.split()
    ours = {name for name in loaded if name.startswith(("hybor", "exporters", "simulator", "pydantic"))}
    assert ours == {"hybor", "hybor._loading", "hybor_core", "hybor_core.lazy"}


def test_rules_schema_and_macro_give_what_their_commands_print():
    assert hybor.rules("rencontre", markdown=True) == run("rules", "rencontre", "--markdown").stdout
    assert hybor.schema("roster", game="rencontre") == json.loads(run("schema", "roster", "--game", "rencontre").stdout)
    assert list(hybor.macro("[[2d6+1]]", dice=[3, 4]).rows.values()) == ["8"]
    assert hybor.macro_odds("[[2d6+1]]")[0].mean == 8


def test_init_writes_a_file_that_loads(tmp_path):
    file, schema = hybor.init("rules", str(tmp_path / "mine.toml"))
    assert json.loads(schema.read_text(encoding="utf-8")) == hybor.schema("rules")
    assert (hybor.check_file(file).kind, hybor.needs_own_game(file)) == ("rules", False)


def test_a_wrong_choice_is_bad_input():
    for call in (hybor.init, hybor.schema, lambda on: hybor.duel_on(CASES / "script-borvann.toml", on)):
        with pytest.raises(hybor.InputError, match="rooster"):
            call("rooster")


def test_watch_sees_a_file_saved_by_replacing_it_and_not_its_neighbours(tmp_path):
    rules = tmp_path.resolve() / "rules.toml"
    rules.write_text("damage_light = 3")
    saves = hybor.watch("hybor", tmp_path, rules=rules)
    assert next(saves) == set()
    (tmp_path / "draft").write_text("damage_light = 4")
    (tmp_path / "draft").replace(rules)
    assert next(saves) == {rules}


def test_watch_refuses_an_option_that_export_lacks(tmp_path):
    with pytest.raises(TypeError, match="rooster"):
        hybor.watch("hybor", tmp_path, rooster="party.csv")


def test_a_version_may_be_given_as_a_number(tmp_path):
    assert hybor.export("hybor", tmp_path, to="foundry", version=2, verified=14, dry_run=True).version == "2"
