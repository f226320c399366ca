"""Macros for a free account. One chain of inline rolls gives the total, the margin and the outcome's number."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from exporters.compiler.bands import Bands
from exporters.compiler.terms import Attribute, Prompt, Rolled, Variable
from exporters.rendering import render
from exporters.roll20.attributes import attribute_field, attribute_label, attribute_name
from exporters.roll20.escaping import as_label, as_text
from exporters.roll20.formulas import Formulas
from hybor_core.engine.declarations import Roll, Tracker, choices_of
from hybor_core.engine.fields import Role
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import Kind
from hybor_core.engine.parameters import Rule, result_of
from hybor_core.engine.world import encode
from hybor_core.language import Language

# Roll20 refuses a negative compare point, so the roll and its thresholds are both lifted by this much.
OFFSET = 1000
_TRACKER = {Tracker.SET: " &{tracker}", Tracker.ADD: " &{tracker:+}", Tracker.SUBTRACT: " &{tracker:-}", None: ""}


@dataclass(frozen=True)
class Macro:
    roll: str
    name: str
    body: str


class MacroWriter:
    def __init__(self, game: Game, language: Language) -> None:
        self.game = game
        self.texts = game.texts(language)

    def is_prompted(self, variable: Variable) -> bool:
        """What changes from roll to roll is asked for, since a macro cannot keep it up to date."""
        return isinstance(variable, Prompt) or attribute_field(self.game, variable).role is not Role.TRAIT

    def prompt(self, variable: Variable) -> str:
        if isinstance(variable, Prompt):
            return as_label(self.texts[f"input.{variable.parameter.name}"])
        return as_label(attribute_label(self.game, self.texts, variable))

    def option(self, kind: Kind, value: int) -> str:
        return as_label(self.texts.value(kind, encode(kind, value)))

    def write(self, roll: Roll, formulas: Formulas) -> Macro:
        title, spell = self.texts[f"roll.{roll.id}"], self._spell
        sums = [self._dice(roll, formulas), formulas.modifier.render(spell)]
        chain = f"[[{'+'.join(each for each in sums if each not in ('', '0')) or 0}{_TRACKER[roll.tracker]}]]"
        rows = {self.texts["part.total"]: "$[[0]]"}
        if formulas.margin:
            chain = f"[[ {formulas.margin.render(lambda atom: chain if atom == Rolled() else spell(atom))} ]]"
            rows[self.texts["part.margin"]] = "$[[1]]"
        if formulas.bands and roll.outcome:
            chain = self._count(formulas.bands, chain)
            rows[self.texts[f"label.{roll.outcome.__name__}"]] = f"$[[{len(rows) + 1}]]"
            members = enumerate(sorted(result_of(roll.outcome).cls))
            rows |= {str(rank): as_text(self._member(roll.outcome, member)) for rank, member in members}
        for part, bands in formulas.legend.items():
            rows |= self._legend(part, bands)
        template = Path(__file__).parent / "templates" / "macro.txt.j2"
        fields = {as_text(key): value for key, value in rows.items()}
        body = render(template, braces_are_text=True, title=as_text(title), chain=chain, fields=fields).strip()
        ascii_title = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
        return Macro(roll.id, "-".join(re.findall(r"\w+", ascii_title)) or roll.id, body)

    def _member(self, part: Rule, member: int) -> str:
        return self.texts.value(result_of(part), encode(result_of(part), member))

    def _legend(self, part: Rule, bands: Bands) -> dict[str, str]:
        """The totals that give each member, where they are fixed numbers."""
        if not all(each.is_constant for each in bands.thresholds):
            return {}
        members = sorted(result_of(part).cls, reverse=not bands.rising)
        starts, rows = sorted(each.constant for each in bands.thresholds), {}
        for member, low, high in zip(members, [None, *starts], [*starts, None], strict=True):
            span = f"≥ {low}" if high is None else f"≤ {high - 1}" if low is None else f"{low}–{high - 1}"
            if low != high:
                rows[f"{self.texts['part.total']} {span}"] = as_text(self._member(part, member))
        return rows

    def _dice(self, roll: Roll, formulas: Formulas) -> str:
        if roll.mode is None:
            return formulas.pools[None].notation if formulas.pools[None].count else ""
        kind = result_of(roll.mode)
        options = (f"{self.option(kind, int(mode or 0))},{pool.notation}" for mode, pool in formulas.pools.items())
        return f"?{{{as_label(self.texts['part.mode'])}|{'|'.join(options)}}}"

    def _count(self, bands: Bands, chain: str) -> str:
        """In a dice comparison, `<` means at most and `>` at least."""
        items = [(each + (OFFSET if bands.rising else OFFSET - 1)).render(self._spell) for each in bands.thresholds]
        if len(items) == 1:
            # A group of one item is read die by die, so it gets a second that never counts.
            items.append(str(10 * OFFSET if bands.rising else 0))
        return f"[[ {{{','.join(items)}}}{'<' if bands.rising else '>'}[[ {chain}+{OFFSET} ]] ]]"

    def _spell(self, variable: Variable) -> str:
        if isinstance(variable, Attribute) and not self.is_prompted(variable):
            return f"@{{{'selected' if variable.owner == 'me' else 'target'}|{attribute_name(variable)}}}"
        kind = variable.parameter.kind if isinstance(variable, Prompt) else attribute_field(self.game, variable).kind
        if kind.tag not in ("bool", "enum"):
            return f"?{{{self.prompt(variable)}|0}}"
        options = (f"{self.option(kind, value)},{int(value)}" for value in choices_of(kind))
        return f"?{{{self.prompt(variable)}|{'|'.join(options)}}}"
