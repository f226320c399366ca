"""What to call each part of a sum: the key of a text that the game has, or one that spells out the identifier."""

import inspect
import re

from exporters.compiler.program import Program
from exporters.compiler.tree import Expr, Return
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule, result_of
from hybor_core.engine.rulebook import rule_ids


def rules_cited_by(game: Game, function: Rule) -> tuple[str, ...]:
    """The rulebook's ids that a function's docstring names."""
    words, ids = re.findall(r"\w+(?:[.-]\w+)*", inspect.getdoc(function) or ""), rule_ids(game)
    return tuple(dict.fromkeys(word for word in words if word in ids))


class Labels:
    def __init__(self, program: Program) -> None:
        game = self._game = program.game
        self._texts = game.texts("en")
        self.used: set[str] = set()
        """The keys given so far, which a target must ship."""
        declared = [roll.against for roll in game.rolls.values() if roll.against]
        self.figures = {rule for rule in (*declared, *game.sheet.derived) if result_of(rule).has_bounds}
        """The functions whose result has a name that players know."""
        self.targets = set(declared)
        """Those that give a number to beat."""
        for rule in declared:
            match program.include(rule).body:
                case (Return(Expr(op="call") as forwarded),):
                    self.targets.add(forwarded.value)

    def use(self, key: str) -> str:
        """A label that suits a form may be too long in a sum, so a game can give it a short one."""
        if key in self._texts:
            # A card that was stored before the short label was written still names this one.
            self.used.add(key)
        key = f"short.{key}" if f"short.{key}" in self._texts else key
        self.used.add(key)
        return key

    def whole(self, name: str) -> str:
        """The label of a local or a function that the game shows as one number, without its parts."""
        return self.use(key) if (key := f"short.whole.{name}") in self._texts else ""

    def written(self, name: str) -> str:
        """The label of an event's value, if the game has one. Its sentence says enough otherwise."""
        return self.use(f"label.{name}") if f"label.{name}" in self._texts else ""

    def of_name(self, name: str) -> str:
        """The label of a local, a constant or a function."""
        found = (key for key in (f"label.{name}", f"input.{name}") if key in self._texts)
        return self.use(next(found, f"label.{name.lower().strip('_').removesuffix('_of') or 'other'}"))

    def of(self, expr: Expr) -> str:
        """The label of a value that is read as it is, or an empty text."""
        match expr.op:
            case "field" if expr.place and expr.place.owner in ("fighter", "scene"):
                return self.use(f"field.{expr.place.owner}.{expr.name}")
            case "field" if expr.place and expr.place.owner == "record":
                return self.use(f"field.{expr.args[0].kind.id}.{expr.name}")
            case "setting":
                return self.use(f"setting.{expr.name}")
            case "field" | "const" | "local" if expr.name and not expr.name.startswith("$"):
                return self.of_name(expr.name)
            case "call":
                return self.of_name(expr.value.__name__)
            case "index" | "number" | "map_get" | "list_sum" | "list_min" | "list_max" | "list_length" | "set_length":
                return self.of(expr.args[0])
        return ""

    def of_condition(self, test: Expr) -> str:
        """The label of a bare number that counts only when a flag is set, or a choice is made."""
        match test:
            case Expr(op="and"):
                return self.of_condition(test.args[0])
            case Expr(op="equal", args=(_, Expr(op="const") as member)) if member.kind.id:
                return self.use(f"enum.{member.kind.id}.{member.kind.encode(member.value)}")
            case Expr(op="field" | "local" | "call"):
                return self.of(test)
        return ""

    def keys_of(self, field: str) -> tuple[str, ...]:
        """The keys of a map that the texts label."""
        keys = tuple(self._game.usual_keys().get(field, ()))
        self.used.update(f"key.{field}.{key}" for key in keys)
        return keys
