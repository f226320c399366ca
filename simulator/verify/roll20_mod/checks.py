"""The checks of a Mod."""

import json
from collections.abc import Callable

from hybor_core.engine.game import Game
from hybor_core.language import tr
from simulator.platforms.errors import BrokenError
from simulator.verify.exhaustive import check_every_roll
from simulator.verify.findings import Difference, Findings, MismatchError, NotReachedError
from simulator.verify.labels import label
from simulator.verify.lockstep import check_in_lockstep, difference_on
from simulator.verify.moves import Case
from simulator.verify.roll20_mod import characters, fights, importing, menus, questions
from simulator.verify.roll20_mod.platform import ModPlatform
from simulator.verify.roll20_mod.trial import Trial
from simulator.verify.shipped import Shipped
from simulator.verify.wording import check_wording

PART = "mod"
CHECKS: dict[str, Callable[[Trial], None]] = {
    "texts": menus.check_texts,
    "menus": menus.check_menus,
    "commands": menus.check_commands,
    "bounds": menus.check_bounds,
    "refusals": menus.check_refusals,
    "typed actions": menus.check_typed_actions,
    "switches": menus.check_switches,
    "install": menus.check_macros,
    "import": importing.check_import,
    "characters": characters.check_characters,
    "questions": questions.check_wording,
    "who answers": questions.check_who_answers,
    "open questions": questions.check_open_questions,
    "frozen questions": questions.check_frozen,
    "undo": questions.check_undo,
    "rulings": questions.check_rulings,
    "fight in French": fights.check_french_fight,
    "tracker": fights.check_tracker,
    "odd fights": fights.check_odd_fights,
    "lone start": fights.check_lone_start,
    "tokens": fights.check_tokens,
    "health": fights.check_health,
    "distances": fights.check_distances,
}
_QUICK = ("texts", "menus", "import", "who answers", "fight in French")


def check_mod_rules(shipped: Shipped, game: Game, findings: Findings) -> None:
    with ModPlatform(shipped, game) as platform:
        check_every_roll(platform.replay, PART, platform.game, findings)


def difference_in_mod(shipped: Shipped, game: Game, case: Case) -> Difference | None:
    with ModPlatform(shipped, game) as platform:
        return difference_on(platform, PART, platform.game, case)


def check_mod_in_use(shipped: Shipped, game: Game, findings: Findings) -> None:
    """Lockstep first, since a fault there would upset the other checks too. It stops at the first difference."""
    known = len(findings.differences)
    with Trial(shipped, game, findings.quick) as trial:
        needed = [key for key in shipped.record.texts.get("en", ()) if key.startswith(("mod.", "action."))]
        check_wording(PART, shipped, game, findings, trial.catalogues, needed)
        if len(findings.differences) == known:
            check_in_lockstep(trial, PART, trial.game, findings)
        for subject in _QUICK if findings.quick else CHECKS:
            if len(findings.differences) == known:
                run_check(trial, subject, findings)


def run_check(trial: Trial, subject: str, findings: Findings) -> None:
    try:
        with trial.game.in_force():
            CHECKS[subject](trial)
    except NotReachedError as reason:
        findings.not_reached(PART, subject, str(reason))
    except MismatchError as error:
        what = tr("not as it should be: ", "ce n’est pas ce qui est attendu : ") + label(PART, str(error))
        findings.differences.append(Difference(PART, subject, what, _plain(error.expected), _plain(error.got)))
    # The checks take posts and objects apart, and fail in these ways on one that is missing or misshapen.
    except (BrokenError, LookupError, ValueError, TypeError, StopIteration) as error:
        findings.differences.append(Difference(PART, subject, str(error) or type(error).__name__))
    else:
        findings.count(PART, subject)


def _plain(value: object) -> object:
    return json.loads(json.dumps(value, default=str))
