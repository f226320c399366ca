"""A record as form controls, and what a user's change to one of them does to the data of a file."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import field, replace
from typing import Any, Literal

from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.files.shapes import Shape
from hybor_core.files.toml_writing import NO_VALUE
from hybor_core.files.vocabulary import shape_of, user_fields, vocabulary_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import FieldSpec, Kind, Plain, Record
from hybor_core.parsing.problems import Problems

Widget = Literal["number", "switch", "choice", "text", "long", "figure", "record", "list", "map", "ticks"]


@frozen
class Control:
    """What a form shows for one value.

    Args:
        path: Its place in the data, as in `talents.0.bonus`.
        widget: A `figure` is only read. A `record`, a `list` and a `map` have `parts`. Those of `ticks` are switches,
            each with its number as a part if it has one.
        value: For a `list`, whether it takes a blank entry.
        options: In words, by value: a choice's members, a text's suggestions, or what `add` can be given.
        about: A few words of help.
    """

    path: str
    label: str
    widget: Widget
    value: Any = ""
    least: int | None = None
    most: int | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    parts: tuple["Control", ...] = ()
    about: str = ""

    def walk(self) -> Iterator["Control"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def form_fields(model: type[Record]) -> dict[str, FieldSpec]:
    """The fields that a form has. Away from a table, there is no fighter to point at."""
    return {name: spec for name, spec in user_fields(model).items() if not spec.kind.only_fighters}


def as_written(kind: Kind, plain: Any) -> Any:
    """A plain value as a file holds it: a record has only the fields that differ from their default."""
    if plain is None:
        return NO_VALUE
    if kind.fields:
        specs = {name: spec for name, spec in form_fields(kind.cls).items() if name in plain}
        kept = (name for name, spec in specs.items() if spec.required or plain[name] != spec.blank())
        return {name: as_written(specs[name].kind, plain[name]) for name in kept}
    return [as_written(kind.element, each) for each in plain] if kind.is_sequence else deepcopy(plain)


class Form:
    """The form of one of a game's models, such as its scene or its house rules, in the current language."""

    def __init__(self, game: Game, model: type[Record]) -> None:
        self.game, self.fields = game, form_fields(model)
        self._texts, self._keys, self._usual = game.texts(), shape_of(game, model).keys, game.usual_keys()

    def controls(self, data: Plain) -> dict[str, Control]:
        """A control for each field, by name. One that the data lacks shows its default."""
        with self.game.in_force():
            return {name: self.control(spec, data) for name, spec in self.fields.items()}

    def control(self, spec: FieldSpec, data: Plain) -> Control:
        """Needs the game in force."""
        return self._control(spec, spec.kind, _value(spec, data), spec.name, self._label(spec.name))

    def edit(self, data: Plain, path: str, text: str, do: str = "set") -> None:
        """Change the data in place, or raise `InputError`.

        Args:
            do: `set` the value at `path` to `text`, or with no text to its default; `add` an entry there, which
                `text` may pick among the control's options; or `remove` that entry.
        """
        with self.game.in_force():
            self._edit_field(self.fields, data, path, text, do, "")

    def presets(self, spec: FieldSpec) -> list[Plain]:
        """The ready records that a field may be given."""
        return []

    def _label(self, name: str) -> str:
        return self._keys[name].description or self._texts[name]

    def _control(self, spec: FieldSpec, kind: Kind, value: Any, path: str, label: str) -> Control:
        texts = self._texts
        if kind.fields and kind.optional:
            # It is edited as a list of one entry at most.
            held = [value] if isinstance(value, dict) else []
            entries = (self._control(spec, replace(kind, optional=False), each, path, label) for each in held)
            return Control(path, label, "list", not held, options=self._ready(spec), parts=tuple(entries))
        if kind.is_mutable and not isinstance(value, list if kind.is_sequence else dict):
            value = [] if kind.is_sequence else {}
        if kind.fields:
            parts = (
                self._control(each, each.kind, _value(each, value), f"{path}.{name}", texts[f"field.{kind.id}.{name}"])
                for name, each in form_fields(kind.cls).items()
            )
            ready = self._ready(spec) if kind is spec.kind else {}
            return Control(path, label, "record", options=ready, parts=tuple(parts))
        if kind.is_sequence:
            inner = kind.element
            parts = (self._control(spec, inner, e, f"{path}.{at}", f"{label} {at + 1}") for at, e in enumerate(value))
            unused = {id: word for id, word in self._choices(inner).items() if id not in value}
            return Control(
                path, label, "list", not inner.is_choice, options=unused or self._ready(spec), parts=tuple(parts)
            )
        if kind.has_keys and spec.declared.of_abilities:
            ticks = (self._tick(spec, id, value.get(id), f"{path}.{id}") for id in {**self.game.abilities, **value})
            return Control(path, label, "ticks", parts=tuple(ticks))
        if kind.has_keys:
            usual = self._usual_keys(spec.name)
            parts = (self._control(spec, kind.element, e, f"{path}.{k}", usual.get(k, k)) for k, e in value.items())
            unused = {id: word for id, word in usual.items() if id not in value}
            return Control(path, label, "map", options=unused, parts=tuple(parts))
        if kind.is_switch:
            return Control(path, label, "switch", value is True)
        if kind.has_bounds:
            return Control(path, label, "number", "" if value == NO_VALUE else value, *spec.limits)
        if kind.is_choice:
            return Control(path, label, "choice", value, options=self._choices(kind))
        usual = self._usual_keys(self.game.linked_map(spec) or "")
        shown = usual.get(str(value), value)
        return Control(path, label, "long" if spec.declared.long else "text", shown, options=usual)

    def _tick(self, spec: FieldSpec, id: str, number: Any, path: str) -> Control:
        """One ability. One that the game no longer has is shown too, so that it can be unticked."""
        if (ability := self.game.abilities.get(id)) is None:
            return Control(path, id, "switch", True)
        label, about = self._texts[f"key.{spec.name}.{id}"], f"ability.about.{id}"
        about = self._texts.fill(about, {"number": number or ability.number})
        about += {
            "heroes": msg(" Every player character has it, ticked or not."),
            "foes": msg(" Every non-player character has it, ticked or not."),
            "all": msg(" Everyone has it, ticked or not."),
        }.get(ability.give, "")
        amount = Control(f"{path}.number", label, "number", number, 1, spec.limits.most)
        parts = (amount,) if number and ability.takes_number else ()
        return Control(path, label, "switch", bool(number), parts=parts, about=about)

    def _choices(self, kind: Kind) -> dict[str, str]:
        members = kind.choices if kind.is_choice else ()
        return {each or NO_VALUE: self._texts.answer(kind, each) for each in members}

    def _usual_keys(self, name: str) -> dict[str, str]:
        return {key: self._texts[f"key.{name}.{key}"] for key in self._usual.get(name, ())}

    def _ready(self, spec: FieldSpec) -> dict[str, str]:
        return {str(at): each.get("name") or str(at + 1) for at, each in enumerate(self.presets(spec))}

    def _edit_field(self, specs: Mapping[str, FieldSpec], data: Plain, path: str, text: str, do: str, of: str) -> None:
        name, _, rest = path.partition(".")
        if name not in specs:
            raise no_longer_there()
        spec, label = specs[name], self._texts[f"field.{of}.{name}"] if of else self._label(name)
        if not (rest or text.strip() or spec.required) and do == "set" and not spec.kind.is_free_text:
            data.pop(name, None)
        else:
            data[name] = self._edited(spec, spec.kind, deepcopy(_value(spec, data)), rest, text, do, label)

    def _edited(self, spec: FieldSpec, kind: Kind, value: Any, path: str, text: str, do: str, label: str) -> Any:
        if not kind.is_mutable:
            return self._read(spec, kind, text, label)
        if not isinstance(value, list if kind.is_sequence else dict):
            value = [] if kind.is_sequence else {}
        if not path and do == "remove" and kind.optional:
            return NO_VALUE
        if not path and do != "add":
            raise no_longer_there()
        if kind.fields:
            if not path:
                return self._new(spec, kind, text, label)
            self._edit_field(form_fields(kind.cls), value, path, text, do, kind.id)
        elif kind.has_keys and spec.declared.of_abilities:
            id, _, is_number = path.partition(".")
            usual = self.game.abilities[id].number if text == "true" and id in self.game.abilities else 0
            value[id] = self._read(spec, kind.element, text or "0", label) if is_number else usual
            value = {id: number for id, number in value.items() if number}
        elif kind.has_keys:
            key = path or vocabulary_of(self.game).map_keys(spec.name).find(text) or text.strip()
            if do == "remove":
                value.pop(key, None)
            elif path:
                value[key] = self._read(spec, kind.element, text, self._usual_keys(spec.name).get(key, key))
            elif key:
                value.setdefault(key, spec.limits.clamp(1))
        elif not path:
            value.append(self._new(spec, kind.element, text, label))
        else:
            at, _, rest = path.partition(".")
            if at not in map(str, range(len(value))):
                raise no_longer_there()
            if do == "remove" and not rest:
                del value[int(at)]
            else:
                value[int(at)] = self._edited(spec, kind.element, value[int(at)], rest, text, do, label)
        return value

    def _new(self, spec: FieldSpec, kind: Kind, text: str, label: str) -> Any:
        if text and kind.is_scalar:
            return self._read(spec, kind, text, label)
        ready = {str(at): each for at, each in enumerate(self.presets(spec))}
        return as_written(kind, ready.get(text) or kind.blank(spec.limits))

    def _read(self, spec: FieldSpec, kind: Kind, text: str, label: str) -> Any:
        return read_typed(vocabulary_of(self.game).shape(kind, spec.declared, spec.name), text, label)


def read_typed(shape: Shape, text: str, label: str) -> Any:
    problems = Problems("")
    read = shape.read(text.replace("\r\n", "\n"), "", problems)
    if problems.found:
        raise InputError(*(label + msg(": ") + each.removeprefix(": ") for each in problems.found))
    return read


def _value(spec: FieldSpec, data: Plain) -> Any:
    return data[spec.name] if spec.name in data else as_written(spec.kind, spec.blank())


def no_longer_there() -> InputError:
    return InputError(msg("That is no longer there. The page now shows what is."))
