"""Dice that are thrown again. Written in the rules' subset; each further throw is an ordinary roll."""

from collections.abc import Sequence

from hybor_core.engine.dice import Pool
from hybor_core.engine.table import Table
from hybor_core.model import Combatant


def successes(faces: Sequence[int], on: int) -> int:
    """How many faces reach `on`."""
    return sum(1 for face in faces if face >= on)


def reroll(table: Table, me: Combatant, faces: Sequence[int], *, sides: int, up_to: int) -> list[int]:
    """Throw once more each die that shows `up_to` or less. Gives the faces kept, then the new ones."""
    result: list[int] = []
    for face in faces:
        if face > up_to:
            result.append(face)
    if len(result) < len(faces):
        for face in table.roll(me, Pool(len(faces) - len(result), sides)).faces:
            result.append(face)
    return result


def explode(table: Table, me: Combatant, faces: Sequence[int], *, sides: int, on: int, cap: int) -> list[int]:
    """Add a die for each that reaches `on`, new ones included, in at most `cap` further throws. Gives every face."""
    result: list[int] = []
    for face in faces:
        result.append(face)
    extra = successes(faces, on)
    for _ in range(cap):
        if extra == 0:
            break
        added = table.roll(me, Pool(extra, sides)).faces
        for face in added:
            result.append(face)
        extra = successes(added, on)
    return result
