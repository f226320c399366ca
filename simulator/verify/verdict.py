"""A verification, in words."""

from collections.abc import Iterator
from itertools import groupby

from hybor_core.locale import msg
from simulator.verify.branches.unreached import in_words
from simulator.verify.labels import as_shown, check_name, part_name
from simulator.verify.parts import RULES
from simulator.verify.verification import Verification


def verdict(verification: Verification, in_detail: bool = True) -> Iterator[str]:
    """The lines of a verdict. A heading starts with a line break."""
    for place in verification.covered:
        yield place
        yield from _cases(verification, place, in_detail)
    if in_detail:
        yield from verification.notes
        yield from _excused(verification)
    if verification.unreached and in_detail:
        yield msg("\nNot checked, since no case reached them:")
        yield from (f"  {line}" for line in in_words(verification.unreached))
    for difference in verification.differences:
        if difference.part == RULES:
            yield msg("\nA fault in the game’s own rules")
        else:
            yield msg("\nA difference in {place}", place=difference.place)
        yield from as_shown(difference).lines()
    if not verification.differences:
        yield msg("In all these cases the files do what the rules do. They ran in our stand-ins, not in a real VTT.")
        yield _how_much_ran(verification)
    if verification.not_automated:
        yield msg("\nNot automated, so a table will not play as the rules are written:")
        yield from (f"  {line}" for line in verification.not_automated)


def _cases(verification: Verification, place: str, in_detail: bool) -> Iterator[str]:
    def listed(part: str, subjects: dict[str, int]) -> str:
        each = ", ".join(f"{check_name(part, subject)} {cases}" for subject, cases in subjects.items())
        return f" ({each})" if in_detail else ""

    for part, subjects in verification.covered[place].items():
        name, total, detail = part_name(part), sum(subjects.values()), listed(part, subjects)
        yield msg("  {name}: {total} cases agree{detail}", name=name, total=total, detail=detail)
        if in_detail and (refused := verification.refusals.get(place, {}).get(part)):
            total, detail = sum(refused.values()), listed(part, refused)
            yield msg("    Refused by both: {total}{detail}", total=total, detail=detail)
    untried = [each for each in verification.not_reached if each.place == place and in_detail]
    for (part, reason), group in groupby(
        sorted(untried, key=lambda each: (each.part, each.reason)), lambda each: (each.part, each.reason)
    ):
        name, checks = part_name(part), ", ".join(check_name(part, each.subject) for each in group)
        yield msg("  {name}, not tried: {checks} ({reason})", name=name, checks=checks, reason=reason)


def _excused(verification: Verification) -> Iterator[str]:
    if verification.excused:
        yield msg("Left out, since the house rules in force or a pragma rule them out:")
    for (file, excuse), group in groupby(verification.excused, lambda each: (each.file, each.excuse)):
        lines = ", ".join(dict.fromkeys(str(each.line) for each in group))
        yield f"  {file}:{lines} (`{excuse}`)"


def _how_much_ran(verification: Verification) -> str:
    if verification.excused and not verification.unreached:
        return msg("These cases ran every line and branch of the exported rules, but for those left out.")
    if not verification.unreached:
        return msg("These cases ran every line and branch of the exported rules.")
    count = len(verification.unreached)
    if verification.strict:
        return msg(
            "Lines and branches of the rules not reached: {count}. With --strict, that is a failure.", count=count
        )
    return msg("Lines and branches of the rules not reached: {count}. A fault there would go unseen.", count=count)
