"""One record for all of a game's kinds of actor: every field of each, and a `kind` that says which one it is.

So fighters keep one shape in V8, and what stores or sends them needs to know of one record only. In a fighter, the
fields that its kind lacks stay at their default, and the compiler refuses a rule that would read one.
"""

from dataclasses import replace
from enum import IntEnum
from functools import cache
from typing import Any

from pydantic import Field, create_model

from hybor_core.errors import GameError, hinted
from hybor_core.locale import msg
from hybor_core.model.annotations import fields_of, place_of_field
from hybor_core.model.base import FieldSpec
from hybor_core.model.fields import WRITTEN_BY_USERS, Declared, trait
from hybor_core.model.records import Combatant

KIND = "kind"


@cache
def united(base: type[Combatant], *kinds: tuple[str, type[Combatant]]) -> type[Combatant]:
    """The record that holds an actor of any of these kinds, each given as its id and its class."""
    members: Any = IntEnum("Actor", {id.upper(): at for at, (id, _) in enumerate(kinds)})  # type: ignore[misc]
    models = [model for _, model in kinds]
    fields: dict[str, Any] = {KIND: (members, trait(members(0)))}
    for name in dict.fromkeys(name for model in (base, *models) for name in fields_of(model)):
        owners = [model for model in (base, *models) if name in fields_of(model)]
        if name == KIND:
            cause = msg("in a game with `actors`, every fighter already has `kind`")
            raise GameError(hinted(place_of_field(owners[0], name), cause, msg("use another name")))
        fields[name] = _shared_field(name, owners, needed=len(owners) > len(models))
    record: Any = create_model(base.__name__, __base__=Combatant, __module__=base.__module__, **fields)
    record.ACTORS = dict(kinds)
    return record  # type: ignore[no-any-return]


def _shared_field(name: str, owners: list[type[Combatant]], *, needed: bool) -> tuple[Any, Any]:
    """A field with the first owner's default and the widest bounds. It is required only if it is in every kind."""
    specs, source = [fields_of(model)[name] for model in owners], owners[0].model_fields[name]
    first, declared = specs[0], specs[0].declared
    for model, spec in zip(owners, specs, strict=True):
        declared = _widened(declared, spec.declared)
        is_reset = spec.role not in WRITTEN_BY_USERS or spec.declared.ends_with_fight
        same_default = not is_reset or model.model_fields[name].default == source.default
        if spec.kind != first.kind or _widened(spec.declared, declared) != declared or not same_default:
            cause = msg("`{name}` is declared otherwise in `{other}`", name=name, other=owners[0].__name__)
            hint = msg("kinds of actor may give a field their own default and bounds; for more, use another name")
            raise GameError(hinted(place_of_field(model, name), cause, hint))
    if not first.required:
        info = Field(default_factory=source.default_factory) if source.default_factory else Field(source.default)
    else:
        info = Field() if needed and all(each.required for each in specs) else _blank_field(first)
    info.metadata += [*(each for each in source.metadata if not isinstance(each, Declared)), declared]
    return source.annotation, info


def _blank_field(spec: FieldSpec) -> Any:
    return Field(default_factory=lambda: spec.kind.decode(spec.blank()))


def _widened(one: Declared, other: Declared) -> Declared:
    """Bounds that house rules give cannot be compared, so they stay as they are."""
    least = min(one.least, other.least) if isinstance(one.least, int) and isinstance(other.least, int) else one.least
    most = max(one.most, other.most) if isinstance(one.most, int) and isinstance(other.most, int) else one.most
    return replace(one, least=least, most=most, default_from=None)
