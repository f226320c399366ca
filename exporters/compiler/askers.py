"""The function behind each `table.ask`. With agents compiled in, it reaches their answers by a direct call."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from exporters.compiler.javascript import Declarations
from exporters.compiler.literals import string
from hybor_core.engine.declarations import Question, choices_of
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule


def write_asker(
    game: Game,
    question: Question[Any, ...],
    agents: Sequence[str],
    declarations: Declarations,
    refer: Callable[[Rule], str],
) -> str:
    """A fighter whose agent is not among `agents` is asked through the table."""
    context = [f"${each.name}" for each in question.context]
    arguments = ", ".join(["$table", "$me", *context])

    def refusal(option: str) -> str:
        return f"{refer(question.function)}({', '.join(['$table', '$me', option, *context])})"

    def answer(chooser: Rule | None) -> Iterator[str]:
        kind, bounds = question.option.kind, question.option.bounds
        most = f"Math.min({refer(question.most)}({arguments}), {bounds.most})" if question.most else bounds.most
        if chooser:
            in_range = f"$option >= {bounds.least} && $option <= {most} && " if kind.has_bounds else ""
            in_range += "$option !== null && " if kind.may_be_optional else ""
            yield f"const $option = {refer(chooser)}({arguments});"
            yield f"if ({in_range}{refusal('$option')} === null) return $option;"
        elif kind.tag in ("bool", "enum"):
            for option in map(declarations.value, choices_of(kind)):
                yield f"if ({refusal(option)} === null) return {option};"
        else:
            numbers = f"let $option = {bounds.least}; $option <= {most}; $option += 1"
            loop = numbers if kind.tag == "int" else "const $option of $table.fighters"
            yield f"for ({loop}) if ({refusal('$option')} === null) return $option;"
        yield f"return refuseAnswer({string(question.id)}, $me);"

    by_chooser: dict[Rule | None, list[int]] = {}
    for index, agent in enumerate(game.agents.values()):
        if agent.id in agents:
            by_chooser.setdefault(agent.answers.get(question.id) or question.default, []).append(index)
    lines = []
    for chooser, indexes in by_chooser.items():
        lines.append(f"if ({' || '.join(f'$me.agent === {index}' for index in indexes)}) {{")
        lines.extend(f"  {line}" for line in answer(chooser))
        lines.append("}")
    lines.append(f"return $table.ask({string(question.id)}, $me, [{', '.join(context)}]);")
    opening = f"const {declarations.asker(question)} = ({arguments}) => {{"
    return "\n".join([opening, *(f"  {line}" for line in lines), "};"])
