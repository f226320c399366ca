"""Which actions and rolls a sheet can make. It sees no turn order, and writes to its own character alone."""

from dataclasses import dataclass
from typing import Any, Literal

from exporters.compiler.program import Program
from exporters.compiler.reach import reach_of
from exporters.roll20.attributes import free_name, name_of
from exporters.roll20.characters.layout import STORED_ROLES, Cell
from hybor_core.engine.declarations import Action, Roll, no_dice, no_modifier
from hybor_core.engine.fields import Role
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import BOOL, fields_of
from hybor_core.engine.parameters import Parameter, Rule


@dataclass(frozen=True)
class Offer:
    """An action, or a roll that no offered action makes, with the controls of its inputs.

    `name` is unique among a sheet's buttons. An optional foe is the input `foe`, a switch.
    """

    kind: Literal["action", "roll"]
    name: str
    declared: Action[Any] | Roll
    inputs: tuple[Cell, ...]

    @property
    def label(self) -> str:
        return f"{self.kind}.{self.declared.id}"

    @property
    def roll(self) -> Roll | None:
        return self.declared if isinstance(self.declared, Roll) else self.declared.roll

    @property
    def is_for_gm(self) -> bool:
        return isinstance(self.declared, Action) and self.declared.gm

    @property
    def has_foe(self) -> bool:
        return any(each.name == "foe" for each in self.declared.parameters)

    @property
    def rules(self) -> tuple[Rule | None, ...]:
        """The functions that it starts from."""
        if isinstance(self.declared, Action):
            return self.declared.function, self.declared.refusal
        return (*self.declared.parts.values(), *self.declared.legend)


@dataclass(frozen=True)
class Automated:
    """The ids of the actions that a sheet plays, and of the rolls that it makes, alone or within those actions.

    `buttons` are the rolls that have a button of their own.
    """

    actions: tuple[str, ...]
    rolls: tuple[str, ...]
    buttons: tuple[str, ...]


def _input_cell(game: Game, name: str, parameter: Parameter) -> Cell:
    path, kind = (parameter.name,), parameter.kind
    if kind.is_reference:
        return Cell(name, path, BOOL, True, "sheet.with_target")
    link = game.linked_map(parameter) if kind.is_free_text else None
    default = kind.blank(parameter.limits) if parameter.required else parameter.blank()
    return Cell(name, path, kind, default, f"input.{parameter.name}", *parameter.limits, link)


def _offer(game: Game, declared: Action[Any] | Roll, name: str, taken: set[str]) -> Offer:
    name = free_name(name, taken)
    given = (each for each in declared.parameters if each.kind.is_scalar or each.kind.optional)
    inputs = (_input_cell(game, free_name(f"sheet_in_{name}_{name_of(each.name)}", taken), each) for each in given)
    return Offer("roll" if isinstance(declared, Roll) else "action", name, declared, tuple(inputs))


def _can_be_given(parameters: tuple[Parameter, ...]) -> bool:
    return all(each.kind.is_scalar or each.name in ("me", "foe") for each in parameters)


def _stands_alone(program: Program, action: Action[Any]) -> bool:
    """It needs no answer from another player and no distance, moves no turn, and does something that a sheet shows."""
    game, reach = program.game, reach_of(program, action.function, action.refusal)
    roles = {name: spec.role for name, spec in fields_of(game.fighter).items()}
    in_the_tracker = reach_of(program, game.turns.shown or game.turns.priority).reads
    moves_a_turn = any(roles.get(name) is Role.TRACK for name in reach.writes & in_the_tracker)
    is_a_fighters = any(each.name == "me" for each in action.parameters)
    return (
        _can_be_given(action.parameters)
        and not any(each.bounds.measured for each in action.parameters)
        and not reach.asks_others
        and not (moves_a_turn and is_a_fighters)
        and (reach.rolls_dice or any(roles.get(name) in STORED_ROLES for name in reach.writes))
    )


def _rolls_within(program: Program, actions: list[Action[Any]]) -> set[str]:
    """Their own rolls, and the calculations that they make on the way."""
    called = reach_of(program, *(action.function for action in actions)).functions - {no_modifier}
    worked_out = (roll for roll in program.game.rolls.values() if roll.pool is no_dice and roll.modifier in called)
    return {action.roll.id for action in actions if action.roll} | {roll.id for roll in worked_out}


def offers_of(program: Program) -> list[Offer]:
    game = program.game
    actions = [action for action in game.actions.values() if _stands_alone(program, action)]
    taken: set[str] = set()
    offers = [_offer(game, action, name_of(action.id), taken) for action in actions]
    # A roll that only the GM's actions make still needs a button for players.
    within = _rolls_within(program, [action for action in actions if not action.gm])
    for roll in game.rolls.values():
        if roll.id not in within and _can_be_given(roll.parameters):
            is_taken = any(action.id == roll.id for action in actions)
            offers.append(_offer(game, roll, name_of(roll.id) + "_roll" * is_taken, taken))
    return offers


def automated_by_sheet(game: Game) -> Automated:
    program = Program(game)
    declared = [offer.declared for offer in offers_of(program)]
    actions = [each for each in declared if isinstance(each, Action)]
    buttons = tuple(each.id for each in declared if isinstance(each, Roll))
    made = {*_rolls_within(program, actions), *buttons}
    return Automated(tuple(action.id for action in actions), tuple(id for id in game.rolls if id in made), buttons)
