"""A script in the words that a French log uses."""

import pytest

import hybor
from hybor_core.files.scenario import scenario_from

FIGHTERS = [{"nom": name, "mental": 2, "physique": 2, "social": 4} for name in "AB"]


def played(events, dice=(2, 2), **move):
    script = {"dés": [list(dice)], "actions": [move or {"action": "attaque", "qui": "A", "cible": "B"}]}
    written = {"jeu": "hybor", "combattants": FIGHTERS, "script": script, "attendu": {"événements": events}}
    with hybor.speaking("fr"):
        return hybor.duel(scenario_from(written, "a.toml"))


@pytest.mark.parametrize(("actor", "target"), [("attaquant", "défenseur"), ("moi", "adversaire"), ("par", "contre")])
def test_a_script_that_stops_after_one_attack(actor, target):
    duel = played([], **{"action": "Attaquer", actor: "A", target: "B"})
    assert (duel.narrate("en")[-1], duel.narrate("fr")[-1]) == ("The script ends here.", "Le script s’arrête ici.")


def test_events_and_their_values_as_the_log_words_them():
    missed = [{"événement": "attaque", "palier": "échec"}, {"événement": "raté", "marge": -2, "défense": 8}]
    assert played(missed).ok
    assert not played([{"événement": "touché"}]).ok
    assert played([{"événement": "touché"}, {"événement": "blessé", "qui": "B"}], dice=(5, 5)).ok


@pytest.mark.parametrize(
    ("word", "meant"), [("ratée", "raté"), ("séquelles", "maimed"), ("retrouve", "rage_recharged")]
)
def test_a_word_of_the_log_leads_to_its_event(word, meant):
    with pytest.raises(hybor.InputError, match=f"est-ce «.{meant}.»"):
        played([{"événement": word}])
