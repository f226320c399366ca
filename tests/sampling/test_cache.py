"""What is kept on disk is never stale, and never in a run's way."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import hybor
from exporters.compiler.program import Program
from exporters.compiler.roots import answers_of, shipped_rules
from exporters.compiler.scope import Scope
from exporters.compiler.statements import check_function
from exporters.compiler.weaving import as_written
from hybor_core import cache, errors
from hybor_core.engine.loop import play_fight
from hybor_core.files.house_rules import apply_house_rules
from simulator import on_disk
from simulator.fingerprints import Fingerprint
from tests.support import ROOT, replace_in

# The rules that Hybor itself makes, as it compiles, from a game's abilities and kinds of actor.
MADE_FROM_DATA = re.compile(r"^<abilities|engine.actors\.py$")
HEADING = """
import os
from datetime import date
from enum import IntEnum
from types import ModuleType, SimpleNamespace as Some
from hybor_core import Pool, Record, trait
read = lambda: int(os.environ["NUMBER"])
N = read()
"""
# Each has a `rule` that means something else when `N` changes, though no file does.
READERS = {
    "a constant": "def rule() -> int: return N",
    "a helper's constant": "def helper() -> int: return N\ndef rule() -> int: return helper()",
    "a tuple of pools": "POOLS = (Pool(N, 6),)\ndef rule() -> Pool: return POOLS[0]",
    "a number or a bool": "X = (1, True)[N - 1]\ndef rule() -> int: return X",
    "a tuple or a list": "X = (tuple, list)[N - 1]([1])\ndef rule() -> int: return X[0]",
    "a closure": "def make(n):\n    def rule() -> int: return n\n    return rule\nrule = make(N)",
    "a default": "def rule(n: int = N) -> int: return n",
    "a keyword's default": "def rule(*, n: int = N) -> int: return n",
    "a builtin": "pick = (min, max)[N - 1]\ndef rule() -> int: return pick(1, 2)",
    "a module": "data = ModuleType('data')\ndata.n = N\ndef rule() -> int: return data.n",
    "a long chain": "A = Some(b=Some(c=N))\ndef rule() -> int:\n return ((A)  # a.z\n  .b).\\\n c",
    "a library's object": "DAY = date(2000, 1, N)\ndef rule() -> int: return DAY.day",
    "a class": "class Base: n = N\nclass Numbers(Base): ...\ndef rule() -> int: return Numbers.n",
    "a property": "class A:\n n = property(lambda _: read())\na = A()\ndef rule() -> int: return a.n",
    "an enum": "Size = IntEnum('Size', {'BIG': N})\ndef rule(size: Size) -> int: return size",
    "a field's default": "class Axe(Record): n: int = trait(N)\ndef rule() -> Axe: return Axe()",
    "a field's bound": "class Axe(Record): n: int = trait(0, most=N)\ndef rule(axe: 'list[Axe]') -> None: ...",
    "a record": "class Axe(Record): n: int = trait(0)\nAXE = Axe(n=N)\ndef rule() -> Axe: return AXE",
    "a record or its like": (
        "class Axe(Record): ...\nA = Axe()\nB = (A, Axe())[N - 1]\ndef rule() -> bool: return A is B"
    ),
    "a local's type": "T = (int, bool)[N - 1]\ndef rule() -> None:\n    found: list[T] = []",
    "a type in an alias": "T = (int, bool)[N - 1]\nMany = list['T']\ndef rule(many: Many) -> None: ...",
    "a line that left no bytecode": "def rule() -> int:\n    return 0\n\n    return N",
    "a name in another form": "def rule() -> int: return Ｎ",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A cache, for a process that started after the test's files were written and has given no warning."""
    monkeypatch.setenv("HYBOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_started", time.time() + 3600)
    monkeypatch.setattr(errors, "code_warnings", set())
    monkeypatch.setattr(on_disk, "code_warnings", errors.code_warnings)
    return tmp_path / "cache"


@pytest.fixture
def runs(folder, tmp_path, monkeypatch):
    """A function on disk that counts its runs, in a Hybor whose source is `tmp_path/hybor.py`."""
    monkeypatch.setattr(on_disk, "SOURCES", [tmp_path])
    (tmp_path / "hybor.py").write_text("1")
    hybor.load_game("hybor").texts()
    counter = count(1)
    return on_disk.on_disk(lambda game, *arguments: next(counter))


@pytest.fixture
def small(tmp_path):
    return hybor.load_game(shutil.copytree(ROOT / "hybor_core" / "starter", tmp_path / "small"))


def rule_in(file):
    names = {"__name__": "rules"}
    exec(compile(file.read_text(encoding="utf-8"), str(file), "exec"), names)
    return names["rule"]


@pytest.mark.parametrize("source", READERS.values(), ids=READERS)
def test_a_fingerprint_follows_what_a_rule_reads(source, tmp_path, monkeypatch):
    (tmp_path / "rules.py").write_text(f"{HEADING}{source}\n", encoding="utf-8")
    digests = []
    for number in "112":
        monkeypatch.setenv("NUMBER", number)
        digests.append(Fingerprint(rule_in(tmp_path / "rules.py")).digest)
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.parametrize(
    "name", ["rencontre", *(pytest.param(each, marks=pytest.mark.slow) for each in ("hybor", "examples/fate"))]
)
def test_a_fingerprint_meets_all_that_the_compiler_looks_up(name, monkeypatch):
    game, looked_up, look_up = hybor.load_game(ROOT / name if "/" in name else name), [], Scope.global_value
    with game.in_force():
        before, program = Fingerprint(game), Program(game)
        rules = program.reached([play_fight, *shipped_rules(game), *answers_of(program, list(game.agents))])
        monkeypatch.setattr(Scope, "global_value", lambda *given: looked_up.append(look_up(*given)) or looked_up[-1])
        for rule in (each for each in map(as_written, rules) if not MADE_FROM_DATA.search(each.__code__.co_filename)):
            looked_up.append(rule)
            check_function(game, rule)
        assert Fingerprint(game).digest == before.digest
    plain = (type(None), bool, int, str, tuple, dict)
    assert len(looked_up) > 200
    assert [each for each in looked_up if type(each) not in plain and id(each) not in before._numbers] == []


def test_other_rules_arguments_or_code_of_hybor_run_it_again(runs, small, tmp_path):
    assert [runs(small, "a"), runs(small, "a"), runs(small, "b"), runs(small, "a")] == [1, 1, 2, 1]
    assert runs(apply_house_rules(small, {"damage": 4}, "test"), "a") == 3
    (tmp_path / "hybor.py").write_text("22")
    assert [runs(small, "a"), runs(small, "a")] == [4, 4]
    replace_in(small.folder / "rules.py", "What players read", "What players may read")
    assert runs(small, "a") == 5


@pytest.mark.parametrize("edited", ["hybor.py", "small/rules.py"])
def test_nothing_is_kept_of_a_file_that_changed_under_the_process(edited, runs, small, tmp_path, monkeypatch):
    monkeypatch.setattr(on_disk, "SOURCES", [] if "small" in edited else [tmp_path])
    monkeypatch.setattr(cache, "_started", now := time.time())
    os.utime(tmp_path / edited, (now + 0.01, now + 0.01))
    assert [runs(small), runs(small)] == [1, 2]


def test_nothing_is_kept_once_code_has_drawn_a_warning(runs, small):
    with pytest.warns(hybor.HyborWarning):
        errors.warn_of_code("rules.py:1", "this is odd", "mend it")
    assert [runs(small), runs(small)] == [1, 2]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda kept: kept[:-1], lambda kept: kept[:-1] + b"7", bytes.upper])
def test_a_damaged_file_is_made_again(damage, folder):
    cache.cached(b"key", lambda: 12)
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [cache.cached(b"key", lambda: 13), cache.cached(b"key", lambda: 14)] == [13, 13]


@pytest.mark.parametrize("setting", ["off", "", "no", "{}/a file", "{}/a file/below"])
def test_a_run_does_without_it(setting, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HYBOR_CACHE", setting.format(tmp_path))
    (tmp_path / "a file").write_text("mine")
    assert [cache.cached(b"key", lambda: 1), cache.cached(b"key", lambda: 2)] == [1, 2]
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"a file": "mine"}


def test_it_drops_what_was_used_longest_ago_and_no_file_of_another(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 250_000)
    for key in (b"used", b"left"):
        cache.cached(key, lambda: "x" * 100_000)
    (folder / "notes.txt").write_text("mine")
    for file in folder.iterdir():
        os.utime(file, (1, 1))
    for key in (b"used", b"new"):
        cache.cached(key, lambda: "y" * 100_000)
    assert [cache.cached(key, lambda: "z", lambda: False)[0] for key in (b"used", b"left", b"new")] == ["x", "z", "y"]
    assert (folder / "notes.txt").read_text() == "mine"


def test_runs_at_once_each_get_their_own(folder):
    with ThreadPoolExecutor(4) as pool:
        got = list(pool.map(lambda at: cache.cached(b"%d" % (at % 3), lambda: [at % 3] * 1000), range(24)))
    assert got == [[at % 3] * 1000 for at in range(24)]
    assert len(list(folder.iterdir())) == 3


@pytest.mark.slow
def test_the_command_follows_a_constant_from_the_environment(small, folder):
    replace_in(small.folder / "rules.py", "class Rules(", 'import os\nN = int(os.environ["NUMBER"])\n\n\nclass Rules(')
    replace_in(small.folder / "rules.py", "rules.damage", "rules.damage * N")

    def simulate(number):
        arguments = [
            "simulate",
            small.folder / "scenarios/demo.toml",
            "--game",
            small.folder,
            "-n",
            "50",
            "--seed",
            "1",
        ]
        command = [sys.executable, "-X", "importtime", "-m", "hybor_cli", *arguments, "--json"]
        done = subprocess.run(command, cwd=ROOT, env=os.environ | {"NUMBER": number}, capture_output=True, text=True)
        rounds = json.loads(done.stdout)["mean_rounds"] if done.returncode == 0 else done.stderr.splitlines()[-1]
        return rounds, "exporters.compiler.tree" in done.stderr

    (usual, first), again, (shorter, third) = map(simulate, "119")
    assert (first, again, third) == (True, (usual, False), True)
    assert shorter < usual
    assert "too large" in simulate(str(2**60))[0]


def test_a_game_that_is_edited_and_loaded_again_is_compiled_again(small, folder):
    def rounds():
        return hybor.simulate(small.folder / "scenarios/demo.toml", 50, seed=1, game=small.folder).tally.rounds

    before = rounds()
    replace_in(small.folder / "rules.py", "rules.damage * (2", "rules.damage * (9")
    assert rounds() != before
    replace_in(small.folder / "rules.py", "rules.damage * (9", "rules.damage * (2")
    assert rounds() == before


def test_a_users_game_is_refused_for_an_action_that_no_fight_takes(small):
    rest = '@action("A2")\ndef rest(table: Table, me: Fighter) -> None:\n    while me.ready: ...\n\n\n'
    replace_in(small.folder / "rules.py", "def has_turn(", f"{rest}def has_turn(")
    with pytest.raises(hybor.GameError, match="outside the subset"), pytest.warns(hybor.HyborWarning, match="rest"):
        hybor.simulate(small.folder / "scenarios/demo.toml", 10, game=small.folder)
