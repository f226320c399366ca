"""A game's kinds of actor, and the part of the sheet that each one has."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, replace
from functools import cache
from typing import Any

from hybor_core.engine.declarations import Action
from hybor_core.engine.parameters import Rule, parameters_of
from hybor_core.engine.sheet import Gauge, Section, Sheet
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Combatant, fields_of


@frozen
class ActorKind:
    """One kind of actor: heroes, monsters, a crew.

    Args:
        sheet: Its own sections, in place of the game's. By default, it has those parts of the game's that apply to it.
        fights: False for one that never enters a fight.
    """

    model: type[Combatant]
    _: KW_ONLY
    sheet: Sheet | None = None
    fights: bool = True

    def __post_init__(self) -> None:
        if not (isinstance(self.model, type) and issubclass(self.model, Combatant)):
            raise TypeError(msg("`{name}` is a subclass of `{wanted}`", name="actors", wanted="Combatant"))

    @classmethod
    def of(cls, given: "type[Combatant] | ActorKind") -> "ActorKind":
        """A bare class will do for a kind."""
        match given:
            case ActorKind():
                return given
        return cls(given)

    def takes(self, rule: Rule | None) -> bool:
        """Whether a rule's first fighter may be of this kind."""
        first = [each.kind for each in parameters_of(rule) if each.kind.is_reference][:1] if rule else []
        return all(kind.covers(self.model) for kind in first)

    def may_take(self, action: Action[Any]) -> bool:
        is_me = all(each.kind.covers(self.model) for each in action.parameters if each.name == "me")
        return is_me and self.takes(action.shown)

    def has(self, entry: Any) -> bool:
        """Whether a section's entry applies to this kind."""
        if isinstance(entry, Gauge) and not self.takes(entry.size):
            return False
        return self.takes(entry) if callable(entry) else field_of(entry) in fields_of(self.model)


Actors = Mapping[str, ActorKind]


def field_of(entry: Any) -> str:
    """The field that a section's entry shows. A derived value has none."""
    return entry if isinstance(entry, str) else getattr(entry, "spent", "") or getattr(entry, "field", "")


def sheet_for(kind: ActorKind, common: Sheet, record: type[Combatant]) -> Sheet:
    """A kind's whole sheet. A field that no kind has stays in it, to be reported."""
    own, mine = kind.sheet or common, fields_of(kind.model)

    def keeps(entry: Any) -> bool:
        return kind.has(entry) or not (callable(entry) or field_of(entry) in fields_of(record))

    def of_both(part: str) -> Iterator[Any]:
        return (each for sheet in ((own, common) if kind.sheet else (common,)) for each in getattr(sheet, part))

    sections = (replace(each, entries=tuple(filter(keeps, each.entries))) for each in own.sections)
    return replace(
        own,
        sections=tuple(each for each in sections if each.entries and kind.takes(each.when)),
        statuses=_first_by("id", (each for each in of_both("statuses") if kind.takes(each.holds))),
        shortcuts=_first_by("field", (e for e in of_both("shortcuts") if keeps(e) and kind.may_take(e.action))),
        ticks=_first_by("field", (each for each in of_both("ticks") if keeps(each) and kind.takes(each.when))),
        hidden=tuple(name for name in of_both("hidden") if name in mine or name not in fields_of(record)),
    )


def _first_by(key: str, parts: Iterator[Any]) -> tuple[Any, ...]:
    found: dict[str, Any] = {}
    for each in parts:
        found.setdefault(getattr(each, key), each)
    return tuple(found.values())


def entry_key(entry: Any) -> str:
    """What tells a section's entry from the others, whichever kind's sheet it is on."""
    if isinstance(entry, Gauge):
        return f"gauge.{entry.id}"
    return f"derived.{entry.__name__}" if callable(entry) else field_of(entry)


def sheet_of_all(actors: Actors, sheets: Mapping[str, Sheet], common: Sheet) -> Sheet:
    """Every part of every kind's sheet, once. Each rule in it gives, for a fighter, what its own kind's does."""

    def rule_of(part: str, key: str, id: str, rule: str, neutral: Rule) -> Any:
        found = ((kind, each) for kind, sheet in sheets.items() for each in getattr(sheet, part))
        return by_kind(actors, {kind: getattr(each, rule) for kind, each in found if getattr(each, key) == id}, neutral)

    def every(part: str, key: str) -> tuple[Any, ...]:
        return _first_by(key, (each for sheet in sheets.values() for each in getattr(sheet, part)))

    def joined(part: str, key: str, rule: str, neutral: Rule) -> tuple[Any, ...]:
        return tuple(replace(e, **{rule: rule_of(part, key, getattr(e, key), rule, neutral)}) for e in every(part, key))

    def of_all(entry: Any) -> Any:
        is_gauge = isinstance(entry, Gauge)
        return replace(entry, size=rule_of("gauges", "id", entry.id, "size", nothing)) if is_gauge else entry

    placed: dict[str, tuple[str, Any]] = {}
    for section in (each for sheet in sheets.values() for each in sheet.sections):
        for entry in section.entries:
            placed.setdefault(entry_key(entry), (section.id, of_all(entry)))

    def whole(section: Section) -> Section:
        return replace(section, entries=tuple(entry for id, entry in placed.values() if id == section.id))

    def is_hidden(name: str) -> bool:
        return all(name in sheet.hidden for id, sheet in sheets.items() if name in fields_of(actors[id].model))

    merged = replace(
        common,
        sections=tuple(map(whole, joined("sections", "id", "when", always))),
        statuses=joined("statuses", "id", "holds", never),
        shortcuts=every("shortcuts", "field"),
        ticks=joined("ticks", "field", "when", always),
        hidden=tuple(filter(is_hidden, dict.fromkeys(name for sheet in sheets.values() for name in sheet.hidden))),
    )
    object.__setattr__(merged, "place", next((each.sheet for each in actors.values() if each.sheet), common).place)
    return merged


def condition_of(action: Action[Any], actors: Actors) -> Rule | None:
    """The rule of `me` that says whether an action is on offer, if it is not always."""
    takers = {id: action.shown or always for id, kind in actors.items() if kind.may_take(action)}
    rule = by_kind(actors, takers, never) if actors else action.shown
    return None if rule is always else rule


def by_kind(actors: Actors, rules: Mapping[str, Rule | None], neutral: Rule) -> Rule | None:
    """One rule of `me` that follows each kind's own, or `neutral` for a kind with none. None if no kind has one."""
    own = {id: rule for id, rule in rules.items() if rule}
    if not own and neutral is always:
        return None
    kinds: dict[Rule, list[type[Combatant]]] = {}
    for id, kind in actors.items():
        kinds.setdefault(own.get(id, neutral), []).append(kind.model)
    # `isinstance` also holds for a kind that extends another, so such a one is told apart first.
    depths = sorted({len(kind.model.__mro__) for kind in actors.values()})
    groups = [(rule, [m for m in models if len(m.__mro__) == d]) for d in depths for rule, models in kinds.items()]
    (whole, _), *others = [(rule, models) for rule, models in groups if models]
    for rule, models in others if len(kinds) > 1 else ():
        whole = (_number if neutral is nothing else _switch)(tuple(models), rule, whole)
    return whole


# What follows is written in the rules' subset.


def always(me: Combatant) -> bool:
    return True


def never(me: Combatant) -> bool:
    return False


def nothing(me: Combatant) -> int:
    return 0


@cache
def _switch(models: tuple[type[Combatant], ...], rule: Rule, otherwise: Rule) -> Rule:
    def holds_for_its_kind(me: Combatant) -> bool:
        return bool(rule(me) if isinstance(me, models) else otherwise(me))

    return holds_for_its_kind


@cache
def _number(models: tuple[type[Combatant], ...], rule: Rule, otherwise: Rule) -> Rule:
    def size_for_its_kind(me: Combatant) -> int:
        return int(rule(me) if isinstance(me, models) else otherwise(me))

    return size_for_its_kind
