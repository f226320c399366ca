"""The checks of a Foundry system."""

from collections.abc import Callable, Sequence
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.texts import flatten
from hybor_core.language import Language, tr
from hybor_core.version import __version__
from simulator.verify.exhaustive import check_every_roll
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.foundry.package import check_package
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.tour import cards, dialogs, mishaps, sheets, tracker
from simulator.verify.foundry.tour.visit import Visit
from simulator.verify.foundry.twin import as_drawn, departures, twin_of
from simulator.verify.lockstep import cases_of, check_in_lockstep, difference_on
from simulator.verify.moves import Case
from simulator.verify.shipped import Shipped

PART = "foundry"
Stop = Callable[[Visit], None]
STOPS: tuple[Stop, ...] = (
    *(sheets.new_documents, sheets.sheet_display, sheets.sheet_fields, sheets.lists_and_maps, sheets.gauges),
    *(sheets.items, sheets.effects, sheets.token_statuses),
    *(dialogs.odds, dialogs.targets, dialogs.ticks, dialogs.shortcuts_and_hotbar, dialogs.gm_tools),
    *(cards.questions, cards.overruling, cards.undoing, cards.permissions, cards.visibility, cards.dice_shown),
    *(cards.frozen_cards, cards.names, cards.unlinked_tokens, cards.rival_cards),
    *(tracker.tracker_buttons, tracker.waiting_round, tracker.fight_by_hand),
    *(dialogs.map_keys, dialogs.other_maps, mishaps.bad_requests, mishaps.private_questions),
    *(mishaps.late_overruling, mishaps.new_scenes, mishaps.ambush),
)
# The second tour has the stops at which v14, or a language, makes a difference.
_TOURS: tuple[tuple[int, Language, Sequence[Stop]], ...] = (
    (13, "en", STOPS),
    (
        14,
        "fr",
        (
            sheets.new_documents,
            sheets.sheet_display,
            sheets.effects,
            sheets.token_statuses,
            dialogs.ticks,
            cards.visibility,
            cards.dice_shown,
        ),
    ),
)
_QUICK_TOURS: tuple[tuple[int, Language, Sequence[Stop]], ...] = ((14, "fr", (sheets.sheet_display,)),)
_Trace = list[tuple[str, Any]]


def check_foundry_rules(shipped: Shipped, game: Game, findings: Findings) -> None:
    with FoundryPlatform(shipped, game) as platform:
        check_every_roll(platform.replay, PART, game, findings)


def difference_in_foundry(shipped: Shipped, game: Game, case: Case) -> Difference | None:
    with FoundryPlatform(shipped, game) as platform:
        return difference_on(platform, PART, game, case)


def check_foundry_in_use(shipped: Shipped, game: Game, findings: Findings) -> None:
    before = len(findings.differences)
    check_package(shipped, game, findings)
    with FoundryPlatform(shipped, game) as platform:
        check_in_lockstep(platform, PART, game, findings)
        if len(findings.differences) == before:
            check_at_the_table(platform, findings)


def check_at_the_table(platform: FoundryPlatform, findings: Findings) -> None:
    """The tours. Where the files are not those that we would write now, they must also show what those would."""
    shipped, game = platform.shipped, platform.game
    twin = shipped if findings.quick else twin_of(shipped, game)
    edited = [path for path, content in twin.files.items() if shipped.files.get(path) != content]
    if edited and shipped.record.generator != f"hybor {__version__}":
        edited = []
        findings.note(
            tr(
                "Another version of Hybor wrote this Foundry system, so the look of its sheets was not compared.",
                "Une autre version de Hybor a écrit ce système Foundry : l’aspect de ses fiches n’a pas été comparé.",
            )
        )
    drawn = [path for path in edited if path.endswith((".css", ".svg"))]
    traced = len(edited) > len(drawn)
    before = len(findings.differences)
    trace = _tour(platform, findings, traced)
    if len(findings.differences) > before:
        return
    compared: list[tuple[str, Any, Any]] = [
        (path, as_drawn(twin.text(path)), as_drawn(shipped.text(path))) for path in drawn
    ]
    if traced:
        with FoundryPlatform(twin, game) as fresh:
            pairs = zip(_tour(fresh, Findings(), traced), trace, strict=False)
        compared += [(subject, expected, got) for (subject, expected), (_, got) in pairs]
    for subject, expected, got in compared:
        for place, wanted, found in departures(expected, got):
            what = tr("it differs from a fresh export", "cela diffère d’un export neuf")
            findings.differences.append(
                Difference(PART, subject, f"{what} ({place})" if place else what, wanted, found)
            )
            return


def _tour(platform: FoundryPlatform, findings: Findings, traced: bool) -> _Trace:
    """It stops at the first difference. The trace has an entry for each stop."""
    trace: _Trace = []
    for generation, language, stops in _QUICK_TOURS if findings.quick else _TOURS:
        texts = dict(flatten(platform.shipped.json(f"lang/{language}.json")))
        platform.start_afresh(generation, language, traced)
        with platform.game.in_force():
            for stop in stops:
                subject = stop.__name__.replace("_", " ")
                visit = Visit(platform, cases_of(platform.game, findings.quick), language, texts)
                try:
                    stop(visit)
                except (BrokenError, LookupError, ValueError, TypeError) as error:
                    findings.differences.append(_difference(f"{subject}, v{generation}, {language}", error))
                    return trace
                if visit.checked:
                    findings.count(PART, subject, visit.checked)
                trace.append((subject, platform.trace[:]))
                platform.trace.clear()
    return trace


def _difference(subject: str, error: Exception) -> Difference:
    if isinstance(error, BrokenError):
        return Difference(PART, subject, str(error), error.expected, error.got)
    return Difference(PART, subject, tr(f"what it shows cannot be read: {error!r}", f"affichage illisible : {error!r}"))
