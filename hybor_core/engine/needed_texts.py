"""The texts that a game needs, each with a plain wording to use until someone writes a better one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hybor_core.engine.fields import WRITTEN_BY_USERS
from hybor_core.engine.kinds import Kind, fields_of
from hybor_core.engine.parameters import Parameter, result_of
from hybor_core.engine.records import Record

if TYPE_CHECKING:
    from hybor_core.engine.game import Game


def spelled_out(key: str) -> str:
    return key.rpartition(".")[2].replace("_", " ").capitalize()


def needed_texts(game: "Game") -> dict[str, str]:
    needed = {key: spelled_out(key) for key in _labels(game)} | {"title": spelled_out(game.id)}
    for id, event in game.events.items():
        needed[f"event.{id}"] = _sentence(id, event.values)
    for id, question in game.questions.items():
        needed[f"question.{id}"] = f"{{who}}, {_sentence(id, question.context).lower()}?"
    return needed | {f"rule.{id}.title": id for id in _rules_named(game)}


def placeholders(game: "Game") -> dict[str, list[str]]:
    """The names that each sentence may have in braces."""
    names = {f"event.{id}": [each.name for each in event.values] for id, event in game.events.items()}
    for id, question in game.questions.items():
        names[f"question.{id}"] = ["who", *(each.name for each in question.context)]
    return names | {f"rule.{id}.rule": list(fields_of(type(game.rules))) for id in _rules_named(game)}


def _rules_named(game: "Game") -> Iterator[str]:
    yield from game.turns.rules
    for declared in (game.events, game.questions, game.actions, game.rolls):
        yield from (id for each in declared.values() for id in each.rules)
    yield from (spec.declared.rule for spec in fields_of(type(game.rules)).values() if spec.declared.rule)


def _sentence(id: str, values: tuple[Parameter, ...]) -> str:
    return spelled_out(id) + (f" ({', '.join(f'{{{each.name}}}' for each in values)})" if values else "")


def _labels(game: "Game") -> Iterator[str]:
    yield from _fields("fighter", game.fighter)
    yield from _fields("scene", game.scene)
    for name, spec in fields_of(type(game.rules)).items():
        yield from (f"setting.{name}", *_members(spec.kind))
    yield from (f"agent.{id}" for id in game.agents)
    for id, event in game.events.items():
        yield from (key for each in event.values for key in _members(each.kind))
        yield from [f"risk.{id}"] if event.risk else []
    for question in game.questions.values():
        kinds = [result_of(question.function), *(each.kind for each in (question.option, *question.context))]
        yield from (key for kind in kinds for key in _members(kind))
    for id, action in game.actions.items():
        yield from (f"action.{id}", *_inputs(action.parameters))
        yield from _members(result_of(action.refusal)) if action.refusal else ()
    for id, roll in game.rolls.items():
        yield from (f"roll.{id}", *_inputs(roll.parameters))
        yield from _members(result_of(roll.mode)) if roll.mode else ()
        for part in filter(None, (roll.against, roll.outcome, *roll.legend)):
            yield from (f"label.{part.__name__}", *_members(result_of(part)))
    sheet = game.sheet
    yield from (f"label.{each.id}" for each in sheet.sections)
    yield from (f"label.{each.id}" for each in sheet.gauges)
    yield from (f"label.{each.id}" for each in sheet.statuses)
    for rule in sheet.derived:
        yield from (f"label.{rule.__name__}", *_members(result_of(rule)))


def _fields(id: str, model: type[Record]) -> Iterator[str]:
    for name, spec in fields_of(model).items():
        if spec.role in WRITTEN_BY_USERS:
            yield from (f"field.{id}.{name}", *_members(spec.kind))


def _inputs(parameters: tuple[Parameter, ...]) -> Iterator[str]:
    for each in parameters:
        if each.name not in ("me", "foe"):
            yield from (f"input.{each.name}", *_members(each.kind))


def _members(kind: Kind) -> Iterator[str]:
    if kind.tag == "enum":
        yield from (f"enum.{kind.id}.{member.name.lower()}" for member in kind.cls)
    elif kind.tag == "record":
        yield from (f"record.{kind.id}", *_fields(kind.id, kind.cls))
    elif kind.item:
        yield from _members(kind.item)
