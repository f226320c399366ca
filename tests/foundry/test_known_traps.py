"""Mistakes that authors of Foundry systems are known to make. Each is planted, and a check must refuse it."""

from dataclasses import replace
from functools import cache

import pytest

import hybor
from exporters.foundry.languages import language_file
from hybor_core.errors import GameError
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import MismatchError
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.suite import (
    cards,
    dialogs,
    display,
    effects,
    foes,
    open_dialogs,
    sheets,
    tracker,
    whole_table,
)
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.lockstep import lockstep_cases

JS = "system.js"
TRAPS = {
    "private rolls go public on v14": (
        cards.visibility,
        14,
        JS,
        'if (game.release.generation >= 14) return game.settings.get("core", "messageMode");',
        "",
    ),
    "blind rolls are not blind": (cards.visibility, 13, JS, "blind: gms,", "blind: [...gms, user.id],"),
    "a user's effect is taken for a status icon": (
        effects.own_statuses,
        13,
        JS,
        "if (effect.id === id) return true;",
        "if (effect.statuses.has(status)) return true;",
    ),
    "an expired effect shows as on": (effects.expired_effects, 14, JS, "isOn: active,", "isOn: true,"),
    "a window keeps its first title": (foes.token_names, 13, JS, ", title: this.title }", " }"),
    "an open dialog goes stale": (open_dialogs.changing_table, 13, JS, "dialog.refresh();", ";"),
    "a label gets into a formula": (cards.dice_shown, 13, JS, "new Roll(formula)", "new Roll(`${formula}[Agilité]`)"),
    "a token is taken for its actor": (
        cards.unlinked_tokens,
        13,
        JS,
        "uuids.map((uuid) => actorAt(uuid))",
        "uuids.map((uuid) => game.actors.get(actorAt(uuid).id))",
    ),
    "a player writes to a foe": (cards.unlinked_tokens, 13, JS, "gm.isSelf ? serveOnce(sent)", "gm ? serve(sent)"),
    "every GM writes": (
        sheets.token_statuses,
        13,
        JS,
        "if (!isReferee() || document.pack)",
        "if (!game.user.isGM || document.pack)",
    ),
    "every client writes": (tracker.fight_by_hand, 13, JS, "options.byRules || !isReferee()", "false"),
    "inputs show what effects made": (
        sheets.effects,
        13,
        JS,
        "label, source[field], actor.system[field]",
        "label, actor.system[field], actor.system[field]",
    ),
    "a part has two roots": (dialogs.ticks, 13, "templates/submit.hbs", "</footer>", "</footer><p></p>"),
    "a dropped die counts": (
        cards.dice_shown,
        13,
        JS,
        "kept = kept.slice(0, this.keepLowest);",
        "kept = kept.slice(0);",
    ),
    "statuses are an array on v14": (
        sheets.token_statuses,
        14,
        JS,
        "if (game.release.generation >= 14) {\n    for (const status",
        "if (false) {\n    for (const status",
    ),
    "init reads what is gone": (
        sheets.new_documents,
        14,
        JS,
        "registerStatuses();\n\n",
        "CONFIG.ActiveEffect.legacyTransferral = false;\n\n",
    ),
    "a bare import": (sheets.new_documents, 13, JS, "const SYSTEM =", 'import "lodash";\nconst SYSTEM ='),
    "one edit changes another field": (
        sheets.sheet_fields,
        13,
        JS,
        "this.document.update(changes)",
        'this.document.update({ "system.damage_taken": 1, ...changes })',
    ),
    "turns are left to Foundry": (tracker.tracker_buttons, 13, JS, "async nextTurn() {", "async unusedNextTurn() {"),
    "a new session misses the heroes with no token": (
        whole_table.whole_table,
        13,
        JS,
        "game.actors.filter(isPlayers).map(({ uuid }) => uuid)",
        "[]",
    ),
    "a new session misses the tokens outside the fight": (
        whole_table.whole_table,
        13,
        JS,
        "uuidsOf(tokens), ",
        "",
    ),
    "a sheet shows full health": (
        display.sheet_display,
        13,
        "templates/actor.hbs",
        "{{health.value}}",
        "{{health.max}}",
    ),
    "a card names the wrong foe": (display.card_display, 13, "templates/card.hbs", "{{this.foe}}", "{{this.title}}"),
    "a button has no label": (dialogs.odds, 13, "templates/submit.hbs", "{{this.submit}}", "{{this.label}}"),
    "a name becomes a link": (
        cards.names,
        13,
        JS,
        'inert(await render("card", cardView(card, null)))',
        'await render("card", cardView(card, null))',
    ),
}


@cache
def cases(game):
    return list(lockstep_cases(game, False))


def planted(shipped, path, old, new):
    text = shipped.text(path)
    assert old in text
    return replace(shipped, files=shipped.files | {path: text.replace(old, new).encode()})


def run_test(shipped, game, test, generation):
    with game.in_force(), FoundryPlatform(shipped, game, generation=generation) as platform:
        test(seen := Tester(platform, cases(platform.game)))
    return seen.checked


@pytest.mark.slow
@pytest.mark.parametrize("trap", TRAPS)
def test_the_system_avoids_the_trap_and_the_suite_would_see_it(ship, trap):
    (shipped, game), (test, generation, *fault) = ship("hybor"), TRAPS[trap]
    assert run_test(shipped, game, test, generation) > 0
    with pytest.raises((MismatchError, BrokenError)):
        run_test(planted(shipped, *fault), game, test, generation)


def test_a_model_takes_partial_data_when_it_migrates(table, game):
    platform = table(game.id, {"name": "Aude", "player": True}, generation=14)
    models = "[CONFIG.Actor, CONFIG.Item].flatMap((each) => Object.values(each.dataModels))"
    migrate = f"return {models}.map((model) => model.migrateData({{}}));"
    assert platform.run(migrate) == [{}, {}, {}]


def test_a_text_key_cannot_also_hold_others(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "en.toml").write_text('[ui.roll]\nagain = "Roll again"\n', encoding="utf-8")
    with pytest.raises(GameError, match=r"`ui\.roll` is a text, and also holds `ui\.roll\.again`"):
        language_file(hybor.load_game("hybor"), "en", tmp_path)


@pytest.mark.parametrize(
    ("user", "script", "message"),
    [
        ("gm", "game.tours.get();", "does not know game.tours"),
        ("gm", "try { fighters[0].data; } catch {}", "does not know Document.data"),
        ("gm", "Hooks.on('renderChatMessage', () => {});", "does not know the hook"),
        ("gm", "await fighters[0].update({ 'system.unheard_of': 1 });", "does not know `unheard_of`"),
        ("ann", "await fighters[1].update({ name: 'Mine' });", "lacks permission"),
        ("ann", "await game.settings.set(game.system.id, 'scene', {});", "lacks permission"),
        ("ann", "await Combat.create({});", "lacks permission"),
    ],
)
def test_the_stand_in_refuses(table, user, script, message):
    platform = table("hybor", {"name": "Aude", "player": True}, {"name": "Guard"})
    with pytest.raises(BrokenError, match=message):
        platform.run(script, user)
