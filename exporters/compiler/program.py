"""The checked functions of one game, found by following calls."""

from collections.abc import Iterable, Sequence
from typing import Any

from exporters.compiler.origins import Place
from exporters.compiler.scope import SubsetError
from exporters.compiler.statements import check_function
from exporters.compiler.tree import Expr, Function
from hybor_core.engine.declarations import Question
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

    def reached(self, roots: Iterable[Rule]) -> dict[Rule, Function]:
        """These functions and all that they call. Each comes after those that it calls."""
        found: dict[Rule, Function] = {}

        def visit(rule: Rule) -> None:
            if rule not in found:
                function = self.include(rule)
                for callee in function.calls:
                    visit(callee)
                found[rule] = function

        for root in roots:
            visit(root)
        return found

    def choosers(self, question: Question[Any, ...], agents: Sequence[str]) -> list[Rule | None]:
        """What answers a question for each of these agents. With none, a VTT settles only the GM's questions."""
        answers = [self.game.agents[id].answers.get(question.id) or question.default for id in agents]
        return answers or [question.default if question.gm else None]

    def place(self, expr: Expr) -> Place | None:
        """The field that an expression reads, if it is one."""
        if expr.op != "field":
            return None
        owner = expr.args[0].kind
        return Place("scene" if owner.cls is self.game.scene else owner.tag, expr.name)
