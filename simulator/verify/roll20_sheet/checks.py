"""The shipped sheet, beside the core."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from random import Random
from typing import Any

from exporters.roll20.sheet.files import HTML_FILE, TRANSLATION_FILES
from exporters.roll20.sheet.plan import Button, Plan
from hybor_core.engine.declarations import Roll
from hybor_core.engine.game import Game
from hybor_core.language import Language
from simulator.verify.exhaustive import check_every_roll
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.roll20_sheet.decoding import check_decoding
from simulator.verify.roll20_sheet.editing import Editing
from simulator.verify.roll20_sheet.every_throw import check_every_throw
from simulator.verify.roll20_sheet.markup import Markup
from simulator.verify.roll20_sheet.platform import SheetTable
from simulator.verify.roll20_sheet.playing import Playing
from simulator.verify.roll20_sheet.state import MismatchError
from simulator.verify.roll20_sheet.structure import PART, structure_differences
from simulator.verify.shipped import Shipped

# For each button and language: the cases tried on the core, and how many are played whichever way they go.
_FULL = {"en": (60, 3), "fr": (1, 1)}
_QUICK = {"en": (1, 1)}


@contextmanager
def _reported(findings: Findings, subject: str, **details: Any) -> Iterator[None]:
    try:
        yield
    except MismatchError as error:
        findings.differences.append(Difference(PART, subject, str(error), error.expected, error.got, **details))
    except BrokenError as error:
        findings.differences.append(Difference(PART, subject, str(error), **details))


def _check_button(playing: Playing, button: Button, language: Language, findings: Findings) -> None:
    """Up to its first difference."""
    declared, known = button.offer.declared, len(findings.differences)
    for case in playing.cases(button, language, *(_QUICK if findings.quick else _FULL)[language]):
        dice = [thrown for turn in case.turns for thrown in turn.dice]
        with _reported(findings, declared.id, rules=declared.rules, inputs=case.inputs, dice=dice):
            playing.play(button, case, language)
            findings.count(PART, declared.id)
        if len(findings.differences) > known:
            return


def _check_workers(shipped: Shipped, plan: Plan, table: SheetTable, findings: Findings) -> None:
    random = Random(0)
    with _reported(findings, "character"):
        findings.count(PART, "character", check_decoding(plan, table, findings.quick))
        editing = Editing(plan, table, random)
        editing.run(findings.quick)
        findings.count(PART, "character", editing.cases)
    playing = Playing(plan, table, random, 5 if findings.quick else 40)
    for language, file in TRANSLATION_FILES.items():
        if language in (_QUICK if findings.quick else _FULL):
            table.speak(shipped.json(file))
            for button in plan.every_button:
                _check_button(playing, button, language, findings)


def _check_rules(plan: Plan, table: SheetTable, findings: Findings) -> None:
    check_every_roll(table.replay, PART, plan.game if plan.plays_every_action else plan.playable_game(), findings)
    for offer in plan.offers:
        if isinstance(roll := offer.declared, Roll):
            with _reported(findings, roll.id, rules=roll.rules):
                findings.count(PART, roll.id, check_every_throw(plan, table, offer, roll, 2 if findings.quick else 40))


def check_sheet(shipped: Shipped, game: Game, findings: Findings) -> None:
    """Stops after the first stage that differs: the later ones would only echo it."""
    plan, known = Plan(game), len(findings.differences)
    with _reported(findings, HTML_FILE), game.in_force():
        markup = Markup(shipped.text(HTML_FILE))
        findings.differences += structure_differences(shipped, plan, markup)
        with closing(SheetTable(markup, shipped.json(TRANSLATION_FILES["en"]))) as table:
            if len(findings.differences) == known:
                _check_rules(plan, table, findings)
            if len(findings.differences) == known:
                _check_workers(shipped, plan, table, findings)
