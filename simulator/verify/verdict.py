"""A verification, in words."""

from collections.abc import Iterator
from itertools import groupby

from hybor_core.language import tr
from simulator.verify.branches.unreached import in_words
from simulator.verify.labels import as_shown, check_name, part_name
from simulator.verify.parts import RULES
from simulator.verify.verification import Verification


def verdict(verification: Verification, in_detail: bool = True) -> Iterator[str]:
    """Its lines. A heading starts with a line break."""
    for place in verification.covered:
        yield place
        yield from _cases(verification, place, in_detail)
    if in_detail:
        yield from verification.notes
        yield from _excused(verification)
    if verification.unreached and in_detail:
        yield tr("\nNot checked, since no case reached them:", "\nNon contrôlé, faute de cas qui y mène\u00a0:")
        yield from (f"  {line}" for line in in_words(verification.unreached))
    for difference in verification.differences:
        if difference.part == RULES:
            yield tr("\nA fault in the game’s own rules", "\nUne erreur dans les règles du jeu")
        else:
            yield tr(f"\nA difference in {difference.place}", f"\nUn écart dans {difference.place}")
        yield from as_shown(difference).lines()
    if not verification.differences:
        yield tr(
            "In all these cases the files do what the rules do. They ran in our stand-ins, not in a real VTT.",
            "Dans tous ces cas, les fichiers suivent les règles. Testé dans nos doublures, pas dans un VTT.",
        )
        yield _how_much_ran(verification)


def _cases(verification: Verification, place: str, in_detail: bool) -> Iterator[str]:
    def listed(part: str, subjects: dict[str, int]) -> str:
        each = ", ".join(f"{check_name(part, subject)} {cases}" for subject, cases in subjects.items())
        return f" ({each})" if in_detail else ""

    for part, subjects in verification.covered[place].items():
        name, total, detail = part_name(part), sum(subjects.values()), listed(part, subjects)
        yield tr(f"  {name}: {total} cases agree{detail}", f"  {name} : {total} cas concordent{detail}")
        if in_detail and (refused := verification.refusals.get(place, {}).get(part)):
            total, detail = sum(refused.values()), listed(part, refused)
            yield tr(f"    Refused by both: {total}{detail}", f"    Refus des deux côtés\u00a0: {total}{detail}")
    untried = [each for each in verification.not_reached if each.place == place and in_detail]
    for (part, reason), group in groupby(
        sorted(untried, key=lambda each: (each.part, each.reason)), lambda each: (each.part, each.reason)
    ):
        name, checks = part_name(part), ", ".join(check_name(part, each.subject) for each in group)
        yield tr(f"  {name}, not tried: {checks} ({reason})", f"  {name}, non essayé\u00a0: {checks} ({reason})")


def _excused(verification: Verification) -> Iterator[str]:
    if verification.excused:
        yield tr(
            "Left out, since the house rules in force or a pragma rule them out:",
            "Laissé de côté, car les règles maison en vigueur ou un pragma l’excluent\u00a0:",
        )
    for (file, excuse), group in groupby(verification.excused, lambda each: (each.file, each.excuse)):
        lines = ", ".join(dict.fromkeys(str(each.line) for each in group))
        yield f"  {file}:{lines} (`{excuse}`)"


def _how_much_ran(verification: Verification) -> str:
    if verification.excused and not verification.unreached:
        return tr(
            "These cases ran every line and branch of the exported rules, but for those left out.",
            "Ces cas parcourent chaque ligne et chaque branche des règles exportées, sauf celles laissées de côté.",
        )
    if not verification.unreached:
        return tr(
            "These cases ran every line and branch of the exported rules.",
            "Ces cas parcourent chaque ligne et chaque branche des règles exportées.",
        )
    count = len(verification.unreached)
    if verification.strict:
        return tr(
            f"Lines and branches of the rules not reached: {count}. With --strict, that is a failure.",
            f"Lignes et branches des règles non atteintes\u00a0: {count}. Avec --strict, c’est un échec.",
        )
    return tr(
        f"Lines and branches of the rules not reached: {count}. A fault there would go unseen.",
        f"Lignes et branches des règles non atteintes\u00a0: {count}. Une erreur y passerait inaperçue.",
    )
