"""One chain of inline rolls, each inside the next, which gives every number of a card from one throw of the dice.

Roll20 cannot use a roll twice, and numbers nested rolls reliably only where there is a single chain.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from exporters.compiler.arithmetic import Handful
from exporters.compiler.bands import Bands
from exporters.compiler.spelling import far_beyond, spell
from exporters.compiler.terms import Lookup, NotArithmeticError, Prompt, Rolled, Term, Variable, smaller
from exporters.roll20.formulas import ROLLED, Formulas
from hybor_core.engine.declarations import Tracker

Name = Callable[[Variable], str]
# Roll20 would colour a die's ends green and red, which says nothing of a total, and is backwards for a roll under.
_NO_COLOURS = "cs0cf0"
TRACKER_FLAGS = {Tracker.SET: "&{tracker}", Tracker.ADD: "&{tracker:+}", Tracker.SUBTRACT: "&{tracker:-}"}


@dataclass(frozen=True)
class DiceText:
    """Dice as text, empty if there are none. It holds `links` inline rolls."""

    text: str
    links: int = 0
    counts_successes: bool = False


@dataclass
class Chain:
    """Nested inline rolls. `places` has the n of the `$[[n]]` that shows `total`, `margin`, `outcome` and `against`."""

    text: str = ""
    links: int = 0
    places: dict[str, int] = field(default_factory=dict)

    def link(self, formula: str, shows: str = "") -> None:
        self.text = f"[[ {formula} ]]"
        self.places |= {shows: self.links} if shows else {}
        self.links += 1

    def carry(self, formula: str, shows: str) -> None:
        """Adds a link whose number does not depend on the links before it."""
        self.link(f"{formula}+0*({self.text})" if self.text else formula, shows)


def dice_of(handful: Handful, name: Name) -> DiceText:
    first = _first_dice(replace(handful, plus=Term(0)), name)
    others = "".join(f"{'+' if sign > 0 else '-'}{each.notation}{_NO_COLOURS}" for sign, each in handful.others)
    return replace(first, text=_plus(first.text + others, handful.plus, name)) if handful.is_a_sum else first


def _first_dice(handful: Handful, name: Name) -> DiceText:
    if handful.count == Term(0):
        return DiceText("")
    if not (plain := _on_plain_dice(handful)):
        return _face_by_face(handful)
    success_on, scale, shift = plain
    settings = {"kh": handful.keep_highest, "kl": handful.keep_lowest, ">": success_on}
    settings = {mark: term for mark, term in settings.items() if term != Term(0)}
    worked_out = [term for term in settings.values() if not term.is_constant]
    if len(worked_out) > 1 or any(term.span[0] < 1 for term in worked_out):
        raise NotArithmeticError("the way its dice are kept or counted changes with a trait or with several inputs")
    count, sides = (str(t.constant) if t.is_constant else f"({spell(t, name)})" for t in (handful.count, handful.sides))
    marks = (f"{mark}{t.constant if t.is_constant else f'[[ {spell(t, name)} ]]'}" for mark, t in settings.items())
    text = f"{'' if scale == 1 else f'{scale}*'}{count}d{sides}{''.join(marks)}{_NO_COLOURS}"
    return DiceText(_plus(text, shift, name), len(worked_out), ">" in settings)


def _on_plain_dice(handful: Handful) -> tuple[Term, int, Term] | None:
    """Custom faces, on Roll20's dice: the side that succeeds, what the sum is multiplied by, and what is added."""
    faces, success_on = [face.constant for face in handful.faces], handful.success_on
    steps = {high - low for low, high in pairwise(faces)}
    if not faces:
        return success_on, 1, Term(0)
    if success_on.is_constant and success_on.constant > 0 and faces == sorted(faces):
        return Term(1 + sum(face < success_on.constant for face in faces)), 1, Term(0)
    keep = handful.keep_highest + handful.keep_lowest
    if success_on != Term(0) or len(steps) != 1 or (step := min(steps)) < 1:
        return None
    return success_on, step, (handful.count if keep == Term(0) else smaller(handful.count, keep)) * (faces[0] - step)


def _face_by_face(handful: Handful) -> DiceText:
    """Dice that each look up their own face. They cannot be compared with each other, and their number is fixed."""
    sides, success_on = len(handful.faces), handful.success_on.constant
    side = Prompt("side", (1, sides), tuple(range(1, sides + 1)))
    faces = [int(face.constant >= success_on) if success_on else face.constant for face in handful.faces]
    die = spell(Term.of(Lookup((side,), tuple(faces))), lambda _: f"1d{sides}{_NO_COLOURS}")
    keeps_all = handful.keep_highest == handful.keep_lowest == Term(0)
    if not (keeps_all and all(term.is_constant for term in handful.terms) and die.count(_NO_COLOURS) == 1):
        raise NotArithmeticError(
            "Roll20 has no die with its faces, and they are too many, kept, or not of a fixed number"
        )
    return DiceText("+".join([die] * handful.count.constant))


def _plus(text: str, term: Term, name: Name) -> str:
    if not text or term == Term(0):
        return text or spell(term, name)
    added = spell(term, name)
    return text + (added[1:] if added.startswith("0-") else f"+{added}")


def chain_of(formulas: Formulas, dice: DiceText, name: Name, *, tracker: Tracker | None, has_total: bool) -> Chain:
    chain = Chain(dice.text, dice.links)
    if dice.counts_successes and formulas.modifier != Term(0):
        chain.link(dice.text)
    if has_total or formulas.margin or formulas.bands:
        flag = f" {TRACKER_FLAGS[tracker]}" if tracker else ""
        chain.link(_plus(chain.text, formulas.modifier, name) + flag, "total" if has_total else "")
    if formulas.margin:
        chain.link(spell(formulas.margin, lambda atom: chain.text if atom == Rolled() else name(atom)), "margin")
    if formulas.bands:
        _count_thresholds(chain, formulas, formulas.bands, name)
    if formulas.rank:
        chain.carry(spell(formulas.rank, name), "outcome")
    if formulas.against:
        chain.carry(spell(formulas.against, name), "against")
    return chain


def _count_thresholds(chain: Chain, formulas: Formulas, bands: Bands, name: Name) -> None:
    """Add links that count the thresholds met. In a dice comparison, `<` means at most and `>` at least."""
    dice = formulas.dice
    is_bare_dice = formulas.modifier == Term(0) and not formulas.margin and not dice.is_a_sum
    lift = 0
    if not (is_bare_dice and dice.count.span[0] > 0 and dice.success_on == Term(0) and not dice.faces):
        # Roll20 refuses a negative compare point, so the roll and its thresholds are lifted alike.
        moved = formulas.margin - ROLLED * formulas.margin.rolled if formulas.margin else Term(0)
        taken = sum(each.count * each.sides for sign, each in dice.others if sign < 0)
        lift = max(far_beyond(formulas.modifier + dice.plus - taken), far_beyond(moved))
        chain.link(f"{chain.text}+{lift}")
    items = [each + lift - (not bands.rising) for each in bands.thresholds]
    # A group of one item is read die by die, so it is filled up with items that never count.
    items += [Term(10 * max(lift, 1000) if bands.rising else 0)] * (2 - len(items))
    spelled = (str(max(item.constant, 0)) if item.is_constant else spell(item, name) for item in items)
    chain.link(f"{{{','.join(spelled)}}}{'<' if bands.rising else '>'}{chain.text}", "outcome")
