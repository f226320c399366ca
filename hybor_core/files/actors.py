"""Which kind of actor an entry of a roster or a scenario describes, in a game that has several."""

from collections.abc import Collection

from hybor_core.engine.casting import blank_actor, players_kinds
from hybor_core.engine.game import Game
from hybor_core.files.validation import build
from hybor_core.files.vocabulary import shape_of, user_fields
from hybor_core.locale import msg
from hybor_core.model import KIND, Plain, encode_record, fields_of
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import quoted


def kind_implied(game: Game, entry: Plain, columns: Collection[str] = ()) -> str:
    """The kind that fits an entry's keys best, then its table's columns, then its `player`. Else the simplest."""
    written = {id for id in entry if id in fields_of(game.fighter) and not _is_blank(game, id, entry[id])}

    def misfit(id: str) -> tuple[int, ...]:
        kind = game.actors[id]
        fields = user_fields(kind.model)
        return (
            len(written - fields.keys()),
            sum(spec.required and name not in entry for name, spec in fields.items()),
            len({*columns, *entry} - fields.keys()),
            not kind.fights,
            (id in players_kinds(game)) != entry.get("player", False),
            len(fields),
        )

    return min(game.actors, key=misfit)


def _is_blank(game: Game, id: str, value: object) -> bool:
    """Whether a value says nothing, as a 0 or a no does in a column that is meant for another kind."""
    return not value or value == fields_of(game.fighter)[id].blank()


def plain_actor(game: Game, entry: Plain, key: str, problems: Problems) -> Plain | None:
    """The whole fighter that a canonical entry describes. The entry is given its `kind` if it names none."""
    id = entry.setdefault(KIND, kind_implied(game, entry))
    model, shape = game.actors[id].model, shape_of(game, game.fighter)
    fields, before = user_fields(model), len(problems.found)
    said = quoted(game.texts()[f"enum.actor.{id}"])
    for name in (each for each in shape.keys if each != KIND):
        place = join(key, shape.words.local(name)) if key.endswith("]") else f"{key}, {shape.words.local(name)}"
        if name in entry and name not in fields and not _is_blank(game, name, entry[name]):
            problems.add(place, msg("the kind {said} has no such field", said=said))
        elif name not in entry and name in fields and fields[name].required:
            problems.add(place, msg("the kind {said} needs a value here", said=said))
    if len(problems.found) > before:
        return None
    actor = build(model, {name: entry[name] for name in entry if name in fields}, key, problems)
    if actor is None:
        return None
    blank = blank_actor(game, id)
    return blank | encode_record(model, actor) | {"player": entry.get("player", blank["player"])}
