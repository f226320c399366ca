"""A command loads only what it needs, since loading is most of a short run."""

import subprocess
import sys

from tests.support import CASES, ROOT

SCRIPT = "import atexit, sys, hybor_cli.main as it; atexit.register(lambda: print(*sys.modules)); it.main()"
LIBRARIES = {"charset_normalizer", "filelock", "flask", "ftfy", "jinja2", "multiprocessing", "openpyxl", "tomlkit"}


def loaded_by(*arguments):
    command = [sys.executable, "-c", SCRIPT, *map(str, arguments)]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    return set(output.splitlines()[-1].split())


def test_help_loads_no_game_and_no_engine():
    loaded = loaded_by("--help")
    assert "hybor_cli.commands.simulate" in loaded
    assert loaded & {*LIBRARIES, "py_mini_racer", "rich", "hybor_core.engine", "exporters", "simulator"} == set()


def test_a_simulation_loads_nothing_that_only_other_commands_use_and_then_no_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBOR_CACHE", str(tmp_path))
    arguments = ("simulate", CASES / "hybor-champion.toml", "-n", 10, "--lang", "fr")
    loaded, again = loaded_by(*arguments), loaded_by(*arguments, "--json")
    assert {"py_mini_racer", "rich.table", "polib", "exporters.compiler.tree"} <= loaded
    assert again & {"rich", "polib", "exporters.compiler.tree"} == set()
    ours = {"hybor_cli.commands.export", "exporters.export", "simulator.verify", "simulator.reports.page"}
    assert loaded & {*LIBRARIES, *ours, "rich.progress"} == set()


def test_a_file_that_an_agent_leaves_open_is_written_out(tmp_path):
    source = (ROOT / "examples/lab/hybor_agents.py").read_text(encoding="utf-8")
    source += f"NOTES = open({str(tmp_path / 'notes.txt')!r}, 'w')\nNOTES.write('seen')\n"
    (tmp_path / "agents.py").write_text(source, encoding="utf-8")
    loaded_by("duel", CASES / "hybor-champion.toml", "--agents", tmp_path / "agents.py")
    assert (tmp_path / "notes.txt").read_text() == "seen"


def test_ctrl_c_while_it_loads_shows_no_traceback():
    def errors_of(raised):
        command = [sys.executable, "-c", f"import hybor_cli; raise {raised}"]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr

    assert errors_of("KeyboardInterrupt") == ""
    assert "Traceback" in errors_of("ValueError")


def test_a_package_that_loads_on_demand_looks_like_any_other():
    program = "import hybor_core as it; print(it.errors.GameError.__name__, hasattr(it, 'nothing'), *dir(it))"
    output = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True).stdout.split()
    assert output[:2] == ["GameError", "False"]
    assert {"Game", "__file__"} <= set(output)
