"""What a game declares beside its plain functions: events, questions, rolls, actions and agents."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, field, replace
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any, Concatenate, Generic, Literal, ParamSpec, Protocol, TypeVar

from hybor_core.engine.declaring import check_functions, check_rule_ids, place_of_declaration
from hybor_core.engine.dice import Dice, Pool
from hybor_core.engine.macros import Macro, check_macros
from hybor_core.engine.parameters import Parameter, Rule, call_by_name, inputs_of, parameters_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import DICE, Bounds, EntryKind, RowKind

P = ParamSpec("P")
AnswerT = TypeVar("AnswerT")
Way = Literal["toward", "away"]
NO_WORDS = "…"
"""What agents answer to a question that takes a text, if it has no default."""
# What checks type in answer to such a question. The second must stay text wherever it is shown.
_TEXTS_TRIED = ("Ah !", '<b>"{who}" é')
_LONGEST_TEXT = 500


class AnyTable(Protocol):
    """What a declaration needs of the `Table` that it hands on to its function."""

    fighters: list[Any]

    def act(self, action: "Action[Any]", arguments: tuple[Any, ...], named: dict[str, Any]) -> None: ...


@frozen(eq=False)
class Declaration:
    """A rule function that the game has declared. `rules` are the ids of the rulebook's entries that it carries out."""

    function: Rule
    rules: tuple[str, ...]

    @property
    def id(self) -> str:
        return self.function.__name__


@frozen(eq=False)
class Event(Declaration, Generic[P]):
    risk: bool
    moves: Way | None = None
    down: bool = False

    @property
    def values(self) -> tuple[Parameter, ...]:
        return parameters_of(self.function)


def event(
    *rules: str, risk: bool = False, down: bool = False, moves: Way | None = None
) -> Callable[[Callable[P, None]], Event[P]]:
    """Declare something that `table.tell` reports. The parameters fill its text; the body stays empty.

    Args:
        risk: Simulations report each fighter's chance of it. The first parameter is that fighter.
        down: A risk by which a fighter goes down without being out. Verdicts count it, even if it gets up again.
        moves: A VTT moves a token. The first parameters are its fighter, the one whom it goes toward or away from,
            and the metres.
    """
    check_rule_ids(rules)
    return lambda function: Event(function, rules, risk or down, moves, down)


@frozen(eq=False)
class Question(Declaration, Generic[AnswerT, P]):
    """`table.choose` asks its `listed` twin, whose context starts with the list, as its agents' parameters do."""

    default: Rule | None
    most: Rule | None
    gm: bool
    note: bool
    quiet: bool
    longest: int = 120
    is_listed: bool = False

    def __call__(self, table: AnyTable, me: Any, option: AnswerT, /, *context: P.args, **_: P.kwargs) -> IntEnum | None:
        """Why this option is refused, or None if it is legal."""
        return self._refusal(table, me, option, context)

    def _refusal(self, table: AnyTable, me: Any, option: Any, context: tuple[Any, ...]) -> IntEnum | None:
        refusal: IntEnum | None = self.function(table, me, option, *self.told(context))
        return refusal

    @cached_property
    def listed(self) -> "Question[AnswerT, ...]":
        return replace(self, is_listed=True)

    @cached_property
    def option(self) -> Parameter:
        """Its kind is that of the answers, where a record is an entry of its list."""
        option = parameters_of(self.function)[2]
        entry = EntryKind(item=replace(option.kind, optional=False), optional=option.kind.optional)
        return replace(option, kind=entry) if option.kind.fields else option

    @property
    def is_typed(self) -> bool:
        """Whether the answer is any text that a player types."""
        return self.option.kind.is_free_text and not self.is_listed

    @property
    def suggestion(self) -> Rule | None:
        """The default of a question that takes a text. Players are offered it too."""
        takes_no_list = self.default and len(parameters_of(self.default)) == len(self.context) + 2
        return self.default if self.is_typed and takes_no_list else None

    def told(self, context: tuple[Any, ...]) -> tuple[Any, ...]:
        """The values of `context`, without the list."""
        return context[1:] if self.is_listed else context

    @property
    def context(self) -> tuple[Parameter, ...]:
        return parameters_of(self.function)[3:]

    def options(self, table: AnyTable, me: Any, context: tuple[Any, ...]) -> list[Any]:
        """Every option, legal or not. For a text, the one that is suggested."""
        if self.is_listed:
            entries = [*filter(self.option.kind.admits, context[0]), *[None] * self.option.kind.optional]
            # Two records that are alike are still two entries.
            return list({id(each) if self.option.kind.item else each: each for each in entries}.values())
        if self.is_typed:
            return [self.default(table, me, *context) if self.default else NO_WORDS]
        kind, (least, most) = self.option.kind, self.option.limits
        if self.most and kind.has_bounds:
            most = min(self.most(table, me, *context), most)
        return kind.options(Bounds(least, most), table.fighters)

    def legal_options(self, table: AnyTable, me: Any, context: tuple[Any, ...]) -> list[Any]:
        """For a text, a few examples follow the one that is suggested."""
        options = self.options(table, me, context)
        if self.is_typed:
            options = list(dict.fromkeys([*options, *(each[: self.longest].strip() for each in _TEXTS_TRIED)]))
        return [each for each in options if self._refusal(table, me, each, context) is None]

    def offers(self, table: AnyTable, me: Any, context: tuple[Any, ...], answer: Any) -> bool:
        """Whether a live answer is among the options, legal or not."""
        if self.is_typed and isinstance(answer, str) and len(answer) <= self.longest:
            return True
        if self.option.kind.item:
            return any(each is answer for each in self.options(table, me, context))
        return answer in self.options(table, me, context)

    def encode(self, table: AnyTable, me: Any, context: tuple[Any, ...], answer: Any) -> Any:
        return self.option.kind.name_in(self.options(table, me, context) if self.is_listed else (), answer)

    def matching(self, table: AnyTable, me: Any, context: tuple[Any, ...], plain: Any) -> list[Any]:
        """The live form of a plain answer, in a list that is empty unless it is legal."""
        is_a_text = self.is_typed and self.offers(table, me, context, plain)
        found = [plain] if is_a_text else self.option.kind.find(self.options(table, me, context), plain)
        return [each for each in found if self._refusal(table, me, each, context) is None]


def question(
    *rules: str,
    default: Rule | None = None,
    most: Rule | None = None,
    gm: bool = False,
    note: bool = False,
    quiet: bool = False,
    longest: int = Question.longest,
) -> Callable[[Callable[Concatenate[Any, Any, AnswerT, P], IntEnum | None]], Question[AnswerT, P]]:
    """Declare a question for `table.ask`, as a function `(table, me, option, *context)` that says why an
    option is refused, or returns None. The option's type gives the choices: a bool, an enum, a fighter,
    a number between the bounds of its `Input`, or any text. `table.choose` offers a list's entries instead.

    Args:
        default: Answers `(table, me, *context)` for agents that do not. Without it, the first legal option.
            For `table.choose`, it takes `(table, me, among, *context)`.
        most: Lowers the largest number on offer, from `(table, me, *context)`.
        gm: The GM answers, not the fighter's player.
        note: Whoever answers may add a few words, which are shown.
        quiet: The events that follow show the answer, so narration leaves it out.
        longest: The most characters in a text that a player types.
    """
    check_rule_ids(rules)
    check_functions(default=default, most=most)
    if not isinstance(longest, int) or not 1 <= longest <= _LONGEST_TEXT:
        raise TypeError(msg("`longest` is a number of characters, from 1 to {most}.", most=_LONGEST_TEXT))
    return lambda function: Question(function, rules, default, most, gm, note, quiet, longest)


class Tracker(StrEnum):
    """What a roll's total does to the fighter's number in a turn tracker."""

    SET = "set"
    ADD = "add"
    SUBTRACT = "subtract"


def no_dice() -> Pool:
    return Pool(0, 1)


def no_modifier() -> int:
    return 0


@frozen(eq=False)
class Roll:
    """One kind of roll, from which macros, roll dialogs and odds tables are derived.

    Each part is a pure function whose parameters are filled by name: `me`, `foe`, the result of an earlier
    part (`mode`, `against`, `total`, `margin`), or else an input that the player gives. Those that come after the
    throw may also take `dice: Dice`.

    Args:
        mode: An enum that picks the pool. A macro cannot see a fighter's condition, so it asks for this.
        pool: The dice. Left out, the declaration is a calculation with no roll.
        modifier: What is added to the dice to give `total`.
        against: The number to beat, or to roll under.
        margin: `total` moved by a fixed amount.
        outcome: An enum that names the result.
        legend: Further enums read from `total`.
        macros: What its Roll20 macros add, such as damage.
    """

    id: str
    _: KW_ONLY
    rules: tuple[str, ...] = ()
    mode: Rule | None = None
    pool: Callable[..., Pool] = no_dice
    modifier: Callable[..., int] = no_modifier
    against: Callable[..., int] | None = None
    margin: Callable[..., int] | None = None
    outcome: Rule | None = None
    legend: tuple[Rule, ...] = ()
    tracker: Tracker | None = None
    macros: tuple[Macro, ...] = ()
    place: str = field(default_factory=place_of_declaration, init=False, repr=False)

    def __post_init__(self) -> None:
        check_rule_ids(self.rules)
        check_functions(**self.parts)
        for part in self.legend:
            check_functions(legend=part)
        check_macros(self.macros)

    @cached_property
    def parts(self) -> dict[str, Rule]:
        """The parts that are present, in the order in which they are worked out."""
        names = ("mode", "pool", "modifier", "against", "margin", "outcome")
        return {name: getattr(self, name) for name in names if getattr(self, name)}

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """What the parts need from outside: `me`, `foe` and the inputs."""
        needed = (each for part in (*self.parts.values(), *self.legend) for each in inputs_of(part))
        results = {*self.parts, "total", *["dice"] * self.reads_dice}
        return tuple({each.name: each for each in needed if each.name not in results}.values())

    @cached_property
    def reads_dice(self) -> bool:
        """Whether it is read from more than its total."""
        return any(
            (each.name, each.kind) == ("dice", DICE) for part in self.readings.values() for each in inputs_of(part)
        )

    @cached_property
    def read_past_the_mode(self) -> set[str]:
        """The names of the parameters that still matter once `mode` is given."""
        return {each.name for each in replace(self, mode=None).parameters}

    def prepare(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Add what is known before the dice fall: `mode`, `pool`, `modifier` and `against`."""
        values = dict(given)
        for name, part in self.parts.items():
            if name not in ("margin", "outcome") and name not in values:
                values[name] = call_by_name(part, values)
        return values

    def read(self, prepared: Mapping[str, Any], dice_total: int | Dice) -> dict[str, Any]:
        """Add `total`, `margin`, `outcome` and each function of the legend by its name. It may need the whole dice."""
        total = dice_total if isinstance(dice_total, int) else dice_total.total
        values = {**prepared, "total": total + prepared["modifier"]} | ({"dice": dice_total} if self.reads_dice else {})
        for name, part in self.readings.items():
            values[name] = call_by_name(part, values)
        return values

    @cached_property
    def readings(self) -> dict[str, Rule]:
        """What is worked out once the dice have fallen: `margin`, `outcome`, then the legend by its names."""
        later = {name: part for name, part in self.parts.items() if name in ("margin", "outcome")}
        return later | {part.__name__: part for part in self.legend}


@frozen(eq=False)
class Action(Declaration, Generic[P]):
    roll: Roll | None
    refusal: Rule | None
    gm: bool
    shown: Rule | None = None
    on: str = ""
    row_shown: Rule | None = None

    def __call__(self, table: AnyTable, /, *arguments: P.args, **named: P.kwargs) -> None:
        table.act(self, arguments, named)

    def take(self, table: AnyTable, inputs: Mapping[str, Any]) -> None:
        """Carry it out with live inputs, named as in `parameters`."""
        given = (each for each in parameters_of(self.function)[1:] if each.key in inputs)
        table.act(self, (), {each.name: inputs[each.key] for each in given})

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """All but the table: `me`, `foe` and the inputs."""
        inputs = inputs_of(self.function)[1:]
        return (
            tuple(self.row if self.row and each.name == self.row.name else each for each in inputs)
            if self.on
            else inputs
        )

    @cached_property
    def row(self) -> Parameter | None:
        """The input that is an entry of the list `on`."""
        found = next((each for each in inputs_of(self.function)[1:] if each.kind.fields and self.on), None)
        return found and replace(found, kind=RowKind(item=found.kind, on=self.on))

    @property
    def is_on_the_scene(self) -> bool:
        return self.on.startswith("scene.")

    def rows(self, me: Any, scene: Any) -> Any:
        """The live list `on`."""
        return getattr(scene if self.is_on_the_scene else me, self.on.removeprefix("scene.")) if self.on else ()

    def encode(self, inputs: Mapping[str, Any], scene: Any = None) -> dict[str, Any]:
        """The plain form of its live inputs."""
        rows = self.rows(inputs.get("me"), scene)
        return {each.name: each.kind.name_in(rows, inputs[each.name]) for each in self.parameters}

    def shows_row(self, me: Any, entry: Any) -> bool:
        """Whether a live fighter's sheet has its button on this row."""
        assert self.row
        if not all(each.kind.admits(me) for each in self.parameters if each.name == "me"):
            return False
        return self.row_shown is None or bool(call_by_name(self.row_shown, {"me": me, self.row.name: entry}))

    @property
    def is_dragged(self) -> bool:
        """Whether dragging a token starts it, so that it has no button."""
        return any(each.bounds.dragged for each in self.parameters)

    def is_offered(self, me: Any) -> bool:
        """Whether sheets and menus have its button for a live fighter."""
        takers = [each for each in self.parameters if each.name == "me"]
        takers += parameters_of(self.shown)[:1] if self.shown else ()
        if not all(each.kind.admits(me) for each in takers):
            return False
        return not (self.is_dragged or self.on) and (self.shown is None or bool(self.shown(me)))


def action(
    *rules: str,
    roll: Roll | None = None,
    refusal: Rule | None = None,
    gm: bool = False,
    shown: Rule | None = None,
    on: str = "",
) -> Callable[[Callable[Concatenate[Any, P], None]], Action[P]]:
    """Declare something that a player starts: a function of the table, `me`, perhaps `foe`, then its inputs.

    An action with no `me` concerns the whole table, as a new scene does.

    Args:
        roll: The roll that it makes, whose inputs it takes under the same names.
        refusal: Says why it cannot be taken now, or returns None. Its parameters are filled by name.
        gm: Only the GM may start it.
        shown: `(me)`: whether sheets and menus offer it to this fighter. It refuses nothing.
        on: A list of records of `me`, or of the scene as "scene.NAME". Each of its rows gets the button, and the
            action takes that entry. Its `shown` then takes `me`, the entry or both, by name.
    """
    check_rule_ids(rules)
    check_functions(refusal=refusal, shown=shown)
    of_fighter, of_row = (None, shown) if on else (shown, None)
    return lambda function: Action(function, rules, roll, refusal, gm, of_fighter, on, of_row)


class Agent:
    """A way to play: for each question, by its name, a function `(table, me, *context)` that answers it.

    Questions left out are answered as `like` does, or else by their default.
    """

    def __init__(self, id: str, /, *, like: "Agent | None" = None, **answers: Rule) -> None:
        caller = sys._getframe(1)
        self.id, self.place = id, f"{caller.f_code.co_filename}:{caller.f_lineno}"
        self.answers: dict[str, Rule] = {**(like.answers if like else {}), **answers}
