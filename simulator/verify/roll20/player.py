"""The table at which a macro is checked: characters that hold a situation's attributes, and a player who answers."""

from collections.abc import Callable
from typing import Any

from exporters.compiler.terms import Attribute
from exporters.roll20.attributes import attribute_label, attribute_name, is_stored
from exporters.roll20.escaping import as_label
from hybor_core.language import Language, tr
from simulator.duels.rolls import row_label
from simulator.platforms.errors import BrokenError
from simulator.platforms.roll20_macros.interpreter import Context, Query, Reference
from simulator.verify.roll20.situations import Key, Knob, RollCase, Situations

Reading = Callable[[RollCase], Any]
_TOKENS = {"me": "selected", "foe": "target"}


def _at(key: Key) -> Reading:
    return lambda case: case.situation[key]


def _entry(map: Key, key: Key) -> Reading:
    return lambda case: case.situation.get((*map, case.situation[key]), 0)


class Player:
    """With `by_hand` the tokens have no character, and the player may be asked for any number."""

    def __init__(self, situations: Situations, language: Language, by_hand: bool) -> None:
        game, roll = situations.game, situations.roll
        self.texts = game.texts(language)
        self.attributes: dict[tuple[str, str], Reading] = {}
        self.prompts: dict[str, tuple[Reading, Knob | None]] = {}
        self.read: dict[str, Attribute] = {}
        self._named: dict[str, Attribute] = {}
        if by_hand:
            self._asks(self.texts["macro.whole_pool"], "pool", lambda case: case.prepared["pool"].count)
            self._asks(self.texts["macro.whole_modifier"], "modifier", lambda case: case.prepared["modifier"])
        if by_hand and roll.against:
            self._asks(row_label(self.texts, roll, "against"), "against", lambda case: case.prepared["against"])
        for knob in situations.read:
            if knob.key[0] == "input":
                label = self.texts["part.mode" if knob.key[1] == "mode" else f"input.{knob.key[1]}"]
                self._asks(label, knob.key[1], _at(knob.key), knob)
        for attribute, reading, field in self._fields(situations):
            if not by_hand and is_stored(game, attribute):
                self.attributes[_TOKENS[attribute.owner], attribute_name(attribute)] = reading
                self._named[attribute_name(attribute)] = attribute
            elif field is None or field in situations.read:
                label = attribute_label(game, self.texts, attribute)
                label = label if attribute.owner == "me" else self.texts.fill("macro.of_target", {"label": label})
                self._asks(label, attribute_name(attribute), reading, field)

    @staticmethod
    def _fields(situations: Situations) -> list[tuple[Attribute, Reading, Knob | None]]:
        knobs = [knob for knob in situations.knobs.values() if knob.key[0] != "input" and knob.kind.is_numeric]
        keys = [knob.key for knob in situations.read if knob.kind.is_free_text]
        fields: list[tuple[Attribute, Reading, Knob | None]] = [
            (Attribute(knob.key[0], knob.key[1:]), _at(knob.key), knob) for knob in knobs
        ]
        return fields + [
            (Attribute(map[0], (*map[1:], Attribute(key[0], key[1:]))), _entry(map, key), None)
            for map in situations.maps
            for key in keys
            if key[0] == map[0]
        ]

    def _asks(self, label: str, name: str, reading: Reading, knob: Knob | None = None) -> None:
        for prompt in (as_label(label), f"{as_label(label)} ({name})"):
            self.prompts.setdefault(prompt, (reading, knob))

    def context(self, case: RollCase, given: dict[str, Any]) -> Context:
        """What the macro reads and is told is noted in `given`."""

        def attribute(reference: Reference) -> int | None:
            reading = self.attributes.get((reference.owner, reference.name.lower()))
            if reading is None or reference.max or reference.label:
                return None
            self.read[reference.name.lower()] = self._named[reference.name.lower()]
            value = given[str(reference)] = int(reading(case))
            return value

        def answer(query: Query) -> str:
            text = given[query.prompt] = self._answer(query, case)
            return text

        return Context(attribute, answer)

    def _answer(self, query: Query, case: RollCase) -> str:
        if query.prompt not in self.prompts:
            raise BrokenError(
                tr(
                    f"it asks “{query.prompt}”, which the roll does not need",
                    f"« {query.prompt} » ne sert pas à ce jet",
                )
            )
        reading, knob = self.prompts[query.prompt]
        value = reading(case)
        labels = (
            {each: as_label(self.texts.value(knob.kind, knob.kind.encode(each))) for each in knob.choices}
            if knob
            else {}
        )
        offered = list(query.options) or [query.default.strip()]
        wanted = list(labels.values()) or [str(knob.base if knob else 0)]
        if offered != wanted:
            raise BrokenError(
                tr(
                    f"the query “{query.prompt}” offers {offered} in place of {wanted}",
                    f"la question « {query.prompt} » propose {offered} au lieu de {wanted}",
                )
            )
        # Players type a bonus with its sign as often as without.
        return labels[value] if labels else f"{value:+}" if value % 2 else str(value)
