"""What the Mod shows in one language: its texts, its buttons' commands and its macros."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from exporters.roll20.escaping import as_label, as_name
from exporters.roll20.mod.playable import playable_game
from hybor_core.engine.declarations import Action, choices_of
from hybor_core.engine.fields import Role
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import FieldSpec, Kind, fields_of
from hybor_core.engine.parameters import Parameter, result_of
from hybor_core.engine.records import Record
from hybor_core.engine.texts import Texts, load_texts
from hybor_core.engine.world import Plain, encode
from hybor_core.language import Language


def command_of(game: Game) -> str:
    return f"!{game.id}"


def own_texts(language: Language) -> Texts:
    return load_texts(Path(__file__).parent, language)


def switch_fields(game: Game, model: type[Record]) -> list[FieldSpec]:
    """What the GM can set from a menu. An extra has no sheet of its own to set it on."""
    return [
        spec
        for spec in fields_of(model).values()
        if (spec.role is Role.STATE or (spec.role is Role.TRAIT and model is game.scene))
        and spec.kind.tag in ("int", "bool", "enum")
        and spec.name not in game.sheet.hidden
    ]


def _worded_kinds(game: Game) -> Iterator[Kind]:
    yield from (each.kind for event in game.events.values() for each in event.values)
    for question in game.questions.values():
        yield from (question.option.kind, result_of(question.function), *(each.kind for each in question.context))
    yield from (result_of(action.refusal) for action in game.actions.values() if action.refusal)
    yield from (spec.kind for model in (game.fighter, game.scene) for spec in switch_fields(game, model))


def shown_texts(game: Game, language: Language) -> dict[str, str]:
    """Every text that the script can show, by key."""
    game = playable_game(game)
    keys = ["title", "word.yes", "word.no", "step.roll", "step.answer", "step.noted_answer"]
    for group, ids in (("action", game.actions), ("question", game.questions), ("event", game.events)):
        keys += [f"{group}.{id}" for id in ids]
    for action in game.actions.values():
        keys += [f"input.{each.name}" for each in action.parameters if each.kind.tag != "fighter"]
    for kind in (each.item or each for each in _worded_kinds(game)):
        keys += [f"enum.{kind.id}.{encode(kind, member)}" for member in (kind.cls if kind.tag == "enum" else ())]
    texts, own = game.texts(language), own_texts(language).entries
    return {key: texts[key] for key in keys} | {key: text for key, text in own.items() if key.startswith("mod.")}


class Wording:
    def __init__(self, game: Game, language: Language) -> None:
        self._game = game
        self._texts = game.texts(language)
        self._own = own_texts(language)

    def actions(self) -> list[Plain]:
        """A button for each action: `quick` and `full` end its command, and `own` says that a token takes it."""
        return [button for action in self._game.actions.values() for button in self._buttons(action)]

    def switches(self) -> dict[str, list[Plain]]:
        """A switch with no `query` is turned over by its button."""
        game, side = self._game, self._own["page.side"]
        found = {
            id: [self._switch(spec, self._texts[f"field.{id}.{spec.name}"]) for spec in switch_fields(game, model)]
            for id, model in (("fighter", game.fighter), ("scene", game.scene))
        }
        found["fighter"].append(self._switch(fields_of(game.fighter)["side"], side))
        return found

    def macros(self) -> list[Plain]:
        """The two menus, and a token action for each action that players take."""
        command, own = command_of(self._game), self._own
        macros = [
            self._macro("table", own["page.table"], command, is_token_action=False),
            self._macro("menu", own["page.menu"], f"{command} menu", is_token_action=True),
        ]
        for button in self.actions():
            if button["own"] and not button["gm"]:
                key = f"act {button['action']}" + ("" if "--foe" in button["quick"] else " alone")
                body = f"{command} act {button['action']} --me @{{selected|token_id}}{button['quick']}"
                macros.append(self._macro(key, button["label"], body, is_token_action=True))
        return macros

    def _macro(self, key: str, label: str, body: str, *, is_token_action: bool) -> Plain:
        name = as_name(f"{self._game.id.capitalize()} {as_name(label) or key}")
        return {"key": key, "name": name, "action": body, "istokenaction": is_token_action, "visibleto": "all"}

    def _buttons(self, action: Action[...]) -> Iterator[Plain]:
        label = self._texts[f"action.{action.id}"]
        inputs = [each for each in action.parameters if each.name != "me"]
        yield self._button(action, label, inputs)
        # Roll20 asks for every target that a command names, so doing without one takes another button.
        needed = [each for each in inputs if each.kind.tag != "fighter" or each.required]
        if needed != inputs:
            yield self._button(action, self._own.fill("page.no_target", {"action": label}), needed)

    def _button(self, action: Action[...], label: str, inputs: list[Parameter]) -> Plain:
        """The quick form asks for targets, and for a first choice that says which kind."""
        first = next((each for each in inputs if each.kind.tag != "fighter" and not each.bounds.measured), None)
        quick = [each for each in inputs if each.kind.tag == "fighter" or (each is first and each.kind.tag == "enum")]
        return {
            "action": action.id,
            "label": label,
            "own": any(each.name == "me" for each in action.parameters),
            "gm": action.gm,
            "quick": "".join(map(self._input, quick)),
            "full": "".join(map(self._input, inputs)),
        }

    def _input(self, parameter: Parameter) -> str:
        name, kind, bounds = parameter.name, parameter.kind, parameter.bounds
        if kind.tag == "fighter":
            label = self._own["page.target"] if name == "foe" else self._texts[f"input.{name}"]
            return f" --{name} @{{target|{prompt_of(label)}|token_id}}"
        label, default = self._texts[f"input.{name}"], parameter.default
        if bounds.measured:
            label, default = self._own.fill("page.measured", {"label": label}), None
        return f" --{name} {self._query(label, kind, default)}"

    def _switch(self, spec: FieldSpec, label: str) -> Plain:
        query = "" if spec.kind.tag == "bool" else self._query(label, spec.kind, None)
        return {"field": spec.name, "label": label, "query": query}

    def _query(self, label: str, kind: Kind, default: Any) -> str:
        if kind.tag not in ("bool", "enum"):
            return f"?{{{prompt_of(label)}|{'' if default is None else prompt_of(str(default))}}}"
        # A drop-down starts on its first option.
        choices = sorted([*choices_of(kind), *[None] * kind.optional], key=lambda choice: choice != default)
        plain = [encode(kind, choice) for choice in choices]
        values = ["-" if each is None else str(each).lower() for each in plain]
        labels = [prompt_of(self._texts.value(kind, each)) or "-" for each in plain]
        options = "|".join(map(",".join, zip(labels, values, strict=True)))
        return f"?{{{prompt_of(label)}|{options}}}" if len(values) > 1 else values[0]


def prompt_of(text: str) -> str:
    """In a button's link, a colon would be read as the end of a protocol's name."""
    return as_label(text).replace(":", "꞉")
