"""What a game declares so that data files can compose abilities: triggers, costs, effects, and their fields."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any, Generic, ParamSpec, cast

from hybor_core.engine.declarations import Declaration
from hybor_core.engine.declaring import check_functions, check_rule_ids
from hybor_core.engine.parameters import Parameter, Rule, parameters_of, result_of
from hybor_core.frozen import frozen
from hybor_core.model import GAME_IN_FORCE, INT, LARGEST_NUMBER, NONE, TEXT, Bound, Declared, Kind, Role
from hybor_core.model.fields import declared_field

P = ParamSpec("P")
FIELD = "abilities"
# What every cost and effect may take, beside its trigger's values.
_OF_THE_ABILITY = {"number": INT, "id": TEXT}


@frozen(eq=False)
class Trigger(Declaration, Generic[P]):
    """A moment of play. Its function says whether the moment has come."""

    changes: str = ""

    @property
    def fire(self) -> Callable[P, Any]:
        """Uses the abilities that wait for it. Gives the value that it `changes`, as they leave it."""
        return cast(Callable[P, Any], GAME_IN_FORCE.get().abilities.fired[self])

    @property
    def values(self) -> tuple[Parameter, ...]:
        return parameters_of(self.function)

    @cached_property
    def offers(self) -> dict[str, Kind]:
        return _OF_THE_ABILITY | {each.name: each.kind for each in self.values}


@frozen(eq=False)
class Step(Declaration):
    """A cost or an effect."""

    when: Rule | None
    worth: Rule | None
    on: tuple[Trigger[...], ...]

    @property
    def functions(self) -> list[Rule]:
        return list(filter(None, (self.function, self.when, self.worth)))

    @property
    def takes_number(self) -> bool:
        return any(each.name == "number" for rule in self.functions for each in parameters_of(rule))

    @property
    def gives_a_value(self) -> bool:
        return not result_of(self.function).is_like(NONE)

    @cached_property
    def sets_off(self) -> set[Trigger[...]]:
        """The triggers that its code names, through all that it calls."""
        found: list[Any] = [self.function]
        for each in found:
            named = named_in(each.__code__, each.__globals__) if isinstance(each, FunctionType) else ()
            found += [other for other in dict.fromkeys(named) if other not in found]
        return {each for each in found if isinstance(each, Trigger)}

    def fits(self, trigger: Trigger[...]) -> bool:
        """Whether the trigger has all that it takes, and a place for what it gives."""
        if self.on and trigger not in self.on:
            return False
        taken = (each for rule in self.functions for each in parameters_of(rule))
        if not all(_is_offered(each, trigger.offers.get(each.name)) for each in taken):
            return False
        changed = trigger.offers.get(trigger.changes, NONE)
        return (not self.gives_a_value or result_of(self.function) == changed) and trigger not in self.sets_off


class Cost(Step):
    pass


class Deed(Step):
    """An ability's effect. `Effect` is what a fighter is under."""


def _is_offered(wanted: Parameter, given: Kind | None) -> bool:
    if given is None:
        return not wanted.required
    is_its_type = given in (wanted.kind, replace(wanted.kind, optional=False))
    return is_its_type and all(map(wanted.kind.covers, getattr(given, "classes", ())))


def named_in(code: CodeType, names: dict[str, Any]) -> Iterator[Any]:
    values = [names.get(name) for name in code.co_names]
    values += [vars(each).get(name) for each in values if type(each) is ModuleType for name in code.co_names]
    for each in values:
        if type(each) in (Trigger, FunctionType):
            yield each
        elif issubclass(type(each), Declaration):
            yield cast(Any, each).function
    for inner in (each for each in code.co_consts if isinstance(each, CodeType)):
        yield from named_in(inner, names)


def _step(
    cls: type[Step], rules: tuple[str, ...], when: Rule | None, worth: Rule | None, on: tuple[Trigger[...], ...]
) -> Callable[[Rule], Step]:
    check_rule_ids(rules)
    check_functions(when=when, worth=worth)
    return lambda function: cls(function, rules, when, worth, on if isinstance(on, tuple) else (on,))


class _Ability:
    """What a game calls as `ability`."""

    @property
    def in_play(self) -> bool:
        """A constant, false where nobody can have an ability. Code under `if ability.in_play` then costs nothing."""
        return cast(bool, GAME_IN_FORCE.get().abilities.in_play)

    @staticmethod
    def trigger(*rules: str, changes: str = "") -> Callable[[Callable[P, bool]], Trigger[P]]:
        """Declare a moment, as a function `(table, me, ...)` that says whether it has come. Rules call its `fire`.

        Args:
            changes: The parameter that effects may replace, by giving a value of its type.
        """
        check_rule_ids(rules)
        return lambda function: Trigger(function, rules, changes)

    @staticmethod
    def cost(
        *rules: str, when: Rule | None = None, worth: Rule | None = None, on: tuple[Trigger[...], ...] = ()
    ) -> Callable[[Rule], Step]:
        """Declare a function that pays a cost. It takes what an `effect` does."""
        return _step(Cost, rules, when, worth, on)

    @staticmethod
    def effect(
        *rules: str, when: Rule | None = None, worth: Rule | None = None, on: tuple[Trigger[...], ...] = ()
    ) -> Callable[[Rule], Step]:
        """Declare what an ability may do. It takes, by name, its trigger's values, `number` and the ability's `id`.

        Args:
            when: Takes the same, and says whether it can be done. If not, nothing is asked or paid.
            worth: Takes the same, and says whether an agent who is asked accepts.
            on: The only triggers that it goes with. By default, all that have the values that it takes.
        """
        return _step(Deed, rules, when, worth, on)

    @staticmethod
    def held(most: int = 20) -> Any:
        """For `abilities: dict[str, int]`, where a fighter has each of its abilities with its number."""
        return declared_field({}, Declared(Role.TRAIT, 0, most, of_abilities=True))

    @staticmethod
    def state(default: int, *, least: Bound = 0, most: Bound = LARGEST_NUMBER) -> Any:
        """A `state`, a number or a switch, that only abilities move from its default."""
        return declared_field(default, Declared(Role.STATE, least, most, of_abilities=True))

    @staticmethod
    def track(default: Any) -> Any:
        """A `track` that only abilities move from its default."""
        return declared_field(default, Declared(Role.TRACK, of_abilities=True))


ability = _Ability()
