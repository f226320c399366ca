"""What rules can read, change and ask, through all that they call."""

from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass

from exporters.compiler.program import Program
from exporters.compiler.tree import Assign, Expr
from hybor_core.engine.parameters import Rule


def _nodes(tree: object) -> Iterator[object]:
    if isinstance(tree, tuple):
        for branch in tree:
            yield from _nodes(branch)
    elif is_dataclass(tree):
        yield tree
        yield from _nodes(tree.args if isinstance(tree, Expr) else tuple(vars(tree).values()))


@dataclass
class Reach:
    """`reads` and `writes` are fields' names. `asks_others` is about questions to a player who is not the roller."""

    program: Program
    functions: set[Rule] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    questions: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    rolls_dice: bool = False
    asks_others: bool = False
    _seen: set[tuple[Rule, frozenset[str]]] = field(default_factory=set)

    def follow(self, rule: Rule | None, roller: frozenset[str] = frozenset({"me"})) -> None:
        """`roller` names the parameters that are sure to be the one who rolls."""
        if rule is None or (rule, roller) in self._seen:
            return
        self._seen.add((rule, roller))
        function = self.program.include(rule)
        self.functions.add(rule)
        self.writes |= function.writes
        nodes = list(_nodes(function.body))
        roller -= {node.target.name for node in nodes if isinstance(node, Assign) and node.target.op == "local"}
        for node in nodes:
            if isinstance(node, Expr):
                self._note(node, [each.op == "local" and each.name in roller for each in node.args])

    def _note(self, node: Expr, is_roller: list[bool]) -> None:
        self.rolls_dice |= node.kind.tag == "dice"
        if node.op == "field":
            self.reads.add(node.name)
        elif node.op == "tell":
            self.events.add(node.value.id)
        elif node.op == "call":
            parameters = zip(self.program.include(node.value).parameters, is_roller, strict=True)
            self.follow(node.value, frozenset(each.name for each, is_so in parameters if is_so))
        elif node.op == "ask":
            question = node.value
            self.questions.add(question.id)
            self.asks_others |= not question.gm and not is_roller[1]
            for rule in (question.function, question.most, question.default if question.gm else None):
                self.follow(rule)


def reach_of(program: Program, *rules: Rule | None) -> Reach:
    reach = Reach(program)
    for rule in rules:
        reach.follow(rule)
    return reach
