import shutil

import pytest

import hybor
from hybor_core.files.user_agents import with_agents
from tests.lab.support import AGENTS, CHAMPION, LAB, PICTS, SABRES, answer, changed, refusal
from tests.support import run

HEAD = "from hybor_core import Agent\nfrom .model import Fighter, Table\n"


def test_agents_join_a_copy_of_the_game():
    game = hybor.load_game("hybor")
    assert list(with_agents(game, AGENTS).agents) == [*game.agents, "thrifty", "hunter"]
    assert "thrifty" not in game.agents


def test_an_agent_in_the_subset_is_compiled_and_changes_the_fight():
    found = answer("compare", SABRES, "--agents", LAB / "rencontre_agents.py", "--set", "Bosco.agent=wary", "-n", 3000)
    assert found["after"]["engine"] == "v8"
    assert found["after"]["wins"] != found["before"]["wins"]


def test_an_agent_outside_the_subset_runs_on_the_reference_and_the_output_says_why():
    output = run("sweep", PICTS, "--agents", AGENTS, "--vary", "Borvann.agent=thrifty,hunter", "-n", 50).stdout
    assert "Played on the very rules" in output
    assert "Played in Python" in output
    assert f"{AGENTS}:" in output


def test_the_same_choices_give_the_same_figures_on_either_engine(tmp_path):
    file = tmp_path / "agents.py"
    file.write_text(
        HEAD + 'from .agents import BERSERKER\nA = Agent("a", like=BERSERKER, charge=lambda t, me: t.round == 1)'
    )
    slow = hybor.simulate(changed(CHAMPION, {"Borvann.agent": "a"}, agents=file), 300, seed=1)
    assert slow.engine == "reference"
    assert slow.tally == hybor.simulate(CHAMPION, 300, seed=1).tally


def test_agents_for_a_users_own_game_import_it_as_their_package(tmp_path):
    folder = shutil.copytree(hybor.load_game("hybor").folder, tmp_path / "mine")
    file = tmp_path / "agents.py"
    file.write_text(HEAD + 'def no(table: Table, me: Fighter) -> bool:\n    return False\nA = Agent("a", charge=no)')
    assert hybor.simulate(changed(CHAMPION, {"Borvann.agent": "a"}, game=folder, agents=file), 10).engine == "v8"


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("def broken(:", 3, "syntax"),
        ("import nowhere", 3, "ModuleNotFoundError"),
        ('A = Agent("a", chrage=lambda table, me: True)', 3, "did you mean “charge”"),
        ('A = Agent("a", charge=True)', 3, "a function of (table, me)"),
        ('def rage(table, me): ...\nA = Agent("a", rage=rage)', 3, "(table, me, instinctive, prospect)"),
        ('A = Agent("plain")', 3, "no other agent has"),
        ('def go(table, me):\n    return me.nothing\nA = Agent("a", charge=go)', 4, "AttributeError"),
        ('def go(table: Table, me: Fighter) -> Fighter:\n    return me\nA = Agent("a", target=go)', 3, "not allowed"),
        (
            'def go(t: Table, me: Fighter) -> bool:\n    return 1 // (3 - t.round) > 1\nA = Agent("a", charge=go)',
            4,
            "ZeroDivisionError",
        ),
    ],
)
def test_a_fault_is_placed_in_the_users_file(tmp_path, source, line, words):
    file = tmp_path / "my agents.py"
    file.write_text(HEAD + source)
    error = refusal("sweep", CHAMPION, "--agents", file, "--vary", "Borvann.agent=a", "-n", 200)
    assert f"{file}:{line}: " in error
    assert words in error


def test_a_file_that_is_missing_or_has_no_agent_is_refused(tmp_path):
    file = tmp_path / "agents.py"
    assert "cannot be read" in refusal("simulate", CHAMPION, "--agents", file)
    file.write_text(HEAD)
    assert "defines no agent" in refusal("simulate", CHAMPION, "--agents", file)
