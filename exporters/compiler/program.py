"""The checked functions of one game, found by following calls."""

from exporters.compiler.scope import SubsetError
from exporters.compiler.statements import check_function
from exporters.compiler.tree import Function
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.errors import hinted, place_of
from hybor_core.language import tr


class Program:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.functions: dict[Rule, Function] = {}
        """Each function comes after those that it calls."""

    def include(self, rule: Rule, callers: tuple[Rule, ...] = ()) -> Function:
        """Check a function and all that it calls."""
        if rule in callers:
            cause = tr(f"`{rule.__name__}` calls itself", f"`{rule.__name__}` s’appelle elle-même")
            hint = tr("use a bounded `for` loop", "utilisez une boucle `for` bornée")
            raise SubsetError(hinted(place_of(rule), cause, hint))
        if rule not in self.functions:
            with self.game.in_force():
                function = check_function(self.game, rule)
            for callee in function.calls:
                self.include(callee, (*callers, rule))
            self.functions[rule] = function
        return self.functions[rule]

    def writes(self, rule: Rule) -> frozenset[str]:
        """The fields that a function may change, through its calls too."""
        function = self.include(rule)
        return function.writes.union(*map(self.writes, set(function.calls)))
