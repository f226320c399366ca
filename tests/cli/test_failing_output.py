import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, run

DUEL = ROOT / "examples" / "champion.toml"


def hybor_into(stdout, *arguments, stderr=subprocess.PIPE):
    command = [sys.executable, "-m", "hybor_cli", *arguments]
    return subprocess.run(command, cwd=ROOT, stdout=stdout, stderr=stderr, encoding="utf-8")


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("with_errors", [False, True])
def test_reports_are_written_although_the_pipe_is_closed(closed_pipe, tmp_path, with_errors):
    reports = ["--html", tmp_path / "r.html", "--csv", tmp_path / "r.csv"]
    errors = closed_pipe if with_errors else subprocess.PIPE
    done = hybor_into(closed_pipe, "simulate", DUEL, "-n", "100", *reports, stderr=errors)
    assert (done.returncode, sorted(each.name for each in tmp_path.iterdir())) == (0, ["r.csv", "r.html"])
    assert with_errors or "its reader has closed it" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
@pytest.mark.parametrize("line", ["rules hybor --lang fr", "--lang fr --help"])
def test_output_to_a_full_disk_is_an_error_in_words(line):
    with Path("/dev/full").open("wb") as full:
        done = hybor_into(full, *line.split())
    assert (done.returncode, len(done.stderr.splitlines()), "le disque est plein" in done.stderr) == (2, 1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")
@pytest.mark.parametrize(
    "line",
    [
        "simulate DUEL -n 10 --html a.json --csv r.csv",
        "simulate DUEL -n 10 --csv a.json/r.csv",
        "export hybor --to foundry --out a.json",
        "preview hybor --out a.json",
        "schema --out a.json",
        "init rules a.json/rules.toml",
        "new a.json/game",
        "snapshot record m.txt --file a.json",
    ],
)
def test_a_loop_of_links_is_named(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.txt").write_text("[[1d6]]")
    Path("a.json").symlink_to("b")
    Path("b").symlink_to("a.json")
    result = run(*(DUEL if word == "DUEL" else word for word in line.split()))
    assert (result.exit_code, "a.json" in result.stderr, "in a loop" in result.stderr) == (2, True, True)
    assert Path("a.json").is_symlink()


@pytest.mark.parametrize("name", ["simulator", "exporters", "hybor_core"])
def test_a_script_named_like_one_of_our_packages_is_told_so(name, tmp_path):
    script = tmp_path / f"{name}.py"
    script.write_text("import hybor\nhybor.simulate", encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, script], env=environment, capture_output=True, encoding="utf-8")
    assert done.stderr.splitlines()[-1].startswith(f"ImportError: {script} hides Hybor’s own package")
