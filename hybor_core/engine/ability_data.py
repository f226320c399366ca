"""An ability as a data file composes it: when this happens, at this cost, do that."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hybor_core.engine.ability_parts import Step, Trigger
from hybor_core.engine.texts import Texts, spelled_out
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Plain
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import not_among, quoted

GIVEN_TO = ("nobody", "heroes", "foes", "all")
# Stands for the ability's own number, in files and in the rulebook.
N = "N"
MOST_ABILITIES, MOST_STEPS = 100, 8
_TYPES: dict[str, tuple[type, ...]] = {
    "name": (str, dict),
    "when": (str,),
    "cost": (str, list),
    "do": (str, list),
    "number": (int,),
    "give": (str,),
    "ask": (bool,),
}
is_an_id = re.compile(r"[a-z][a-z0-9_]{0,39}").fullmatch
_USE = re.compile(rf"(.*?)(?: (\d{{1,6}}|{N}))?", re.S)


@frozen
class Parts:
    """What one game declares, by id, and the largest number that its abilities take."""

    triggers: Mapping[str, Trigger[...]]
    costs: Mapping[str, Step]
    effects: Mapping[str, Step]
    most: int = 0


class Use(NamedTuple):
    """A cost or an effect, with its number. None stands for the ability's."""

    step: Step
    number: int | None

    def __str__(self) -> str:
        return f"{self.step.id} {N if self.number is None else self.number}" if self.step.takes_number else self.step.id


@frozen
class Ability:
    id: str
    name: str | Mapping[str, str]
    trigger: Trigger[...]
    costs: tuple[Use, ...]
    effects: tuple[Use, ...]
    number: int
    give: str
    asks: bool

    @property
    def uses(self) -> tuple[Use, ...]:
        return (*self.costs, *self.effects)

    @property
    def takes_number(self) -> bool:
        return any(each.number is None and each.step.takes_number for each in self.uses)

    def number_for(self, fighter: Plain) -> int:
        """Its number for a plain fighter, or 0 if the fighter lacks it."""
        is_given = self.give in ("all", "heroes" if fighter["player"] else "foes")
        return int(fighter["abilities"].get(self.id) or self.number * is_given)

    def label(self, texts: Texts) -> str:
        return in_language(self.name, texts.language) or texts.get(f"key.abilities.{self.id}") or spelled_out(self.id)

    def clauses(self, texts: Texts) -> dict[str, str]:
        """Its three parts in words, with `{number}` for its own number."""

        def joined(group: str, uses: tuple[Use, ...]) -> str:
            numbers = ({} if each.number is None else {"number": each.number} for each in uses)
            words = (texts.fill(f"ability.{group}.{e.step.id}", n) for e, n in zip(uses, numbers, strict=True))
            return texts[f"ability.between_{group}"].join(words)

        when = texts[f"ability.when.{self.trigger.id}"]
        return {"when": when, "cost": joined("cost", self.costs), "do": joined("do", self.effects)}

    def sentence(self, texts: Texts) -> str:
        keys = ["sentence", *["price"] * bool(self.costs), *["choice"] * self.asks]
        keys += [f"given.{self.give}"] * (self.give != "nobody")
        words = self.clauses(texts) | {"given": f" ({N} = {self.number})" * self.takes_number}
        return " ".join(texts.fill(f"ability.{key}", words) for key in keys)


def in_language(text: str | Mapping[str, str], language: str) -> str:
    """A user's text, which may be given once, or for each language."""
    return text if isinstance(text, str) else text.get(language) or next(iter(text.values()), "")


def composed(parts: Parts, definitions: Mapping[str, Any], key: str, problems: Problems) -> dict[str, Ability]:
    """The abilities that hold together. The keys and words of `definitions` are in their canonical spelling."""
    found: dict[str, Ability] = {}
    for id, written in definitions.items():
        place, before = join(key, id), len(problems.found)
        for name, cause in _misshapen(id, written, parts):
            problems.add(join(place, name) if name else place, cause)
        if len(problems.found) > before:
            continue
        trigger = parts.triggers[written["when"]]
        costs = tuple(_uses(written.get("cost", []), parts.costs, trigger, 1, join(place, "cost"), problems))
        effects = tuple(_uses(written["do"], parts.effects, trigger, None, join(place, "do"), problems))
        names, number, give = written.get("name") or {}, written.get("number", 1), written.get("give", "nobody")
        found[id] = Ability(id, names, trigger, costs, effects, number, give, written.get("ask", bool(costs)))
        for use in (
            each for each in found[id].uses if not 1 <= (1 if each.number is None else each.number) <= parts.most
        ):
            problems.add(place, f"{use.step.id}: {_out_of_bounds(use.number, parts)}")
        if _comes_back(found[id], found):
            problems.add(place, msg("with the other abilities, it would set itself off without end"))
            del found[id]
    return found


def _out_of_bounds(number: int | None, parts: Parts) -> str:
    return msg("{number} is not between {least} and {most}", number=number, least=1, most=parts.most)


def _misshapen(id: str, written: Any, parts: Parts) -> Iterator[tuple[str, str]]:
    """Each key at fault, with the cause."""
    if not is_an_id(id):
        yield "", msg("an ability’s id has up to 40 lower-case letters, digits and _, and starts with a letter")
    if not isinstance(written, dict):
        yield "", msg("this value does not fit ({detail})", detail=quoted(written))
        return
    yield from ((name, msg("this key is needed")) for name in ("when", "do") if not written.get(name))
    for name, value in written.items():
        inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
        known = {"when": parts.triggers, "give": GIVEN_TO}.get(name)
        if name not in _TYPES:
            yield name, not_among(name, _TYPES)
        elif type(value) not in _TYPES[name] or (str in _TYPES[name] and {*map(type, inside)} - {str}):
            yield name, msg("this value does not fit ({detail})", detail=quoted(value))
        elif known is not None and value not in known:
            yield name, not_among(value, known)
        elif name == "number" and not 1 <= value <= parts.most:
            yield name, _out_of_bounds(value, parts)
        elif name == "name" and any(re.search(r"[{}\n]", each) for each in inside):
            yield name, msg("a name is one line, with no braces")
        elif isinstance(value, list) and len(value) > MOST_STEPS:
            yield name, msg("it takes at most {limit} entries", limit=MOST_STEPS)


def _uses(
    written: str | list[str],
    known: Mapping[str, Step],
    trigger: Trigger[...],
    bare: int | None,
    key: str,
    problems: Problems,
) -> Iterator[Use]:
    """`bare` is the number of one that is written with none."""
    seen = set[str]()
    for found in filter(None, map(_USE.fullmatch, [written] if isinstance(written, str) else written)):
        id, number = found.groups()
        if id not in known:
            problems.add(key, not_among(id, known))
        elif not known[id].fits(trigger):
            fitting = ", ".join(other for other, step in known.items() if step.fits(trigger)) or "–"
            cause = msg(
                "{said} does not go with {trigger}; use one of: {fitting}",
                said=quoted(id),
                trigger=quoted(trigger.id),
                fitting=fitting,
            )
            problems.add(key, cause)
        elif number and not known[id].takes_number:
            problems.add(key, msg("{said} takes no number", said=quoted(id)))
        elif id in seen:
            problems.add(key, msg("{name} is given twice", name=quoted(id)))
        else:
            seen.add(id)
            yield Use(known[id], None if number == N else int(number) if number else bare)


def _comes_back(ability: Ability, among: Mapping[str, Ability]) -> bool:
    """Whether using it may fire its own trigger again, through other abilities."""
    fired = [trigger for use in ability.uses for trigger in use.step.sets_off]
    for trigger in fired:
        uses = (use for each in among.values() if each.trigger is trigger for use in each.uses)
        fired += {further for use in uses for further in use.step.sets_off}.difference(fired)
    return ability.trigger in fired
