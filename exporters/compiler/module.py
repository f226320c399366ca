"""A whole game as one piece of JavaScript that defines `GAME`."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from exporters.compiler.askers import write_asker
from exporters.compiler.checks import checks_for
from exporters.compiler.javascript import Declarations, write_function
from exporters.compiler.literals import Code, literal
from exporters.compiler.program import Program
from exporters.compiler.roots import answers_of, shipped_rules
from exporters.compiler.schema import Schema
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import Kind, fields_of
from hybor_core.engine.parameters import Rule
from hybor_core.engine.records import Record

_EMPTY = {"int": "0", "bool": "false", "text": '""', "list": "[]", "set": "new Set()", "map": "new Map()"}


@cache
def runtime(*names: str) -> str:
    """Files of `runtime/`: game-blind JavaScript that follows `GAME` in a target's single file."""
    folder = Path(__file__).parent / "runtime"
    paths = [folder / f"{name}.js" for name in names]
    if "world" in names:
        paths.insert(0, folder.parents[1] / "runtime" / "values.js")
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def compile_game(
    game: Game, *, agents: Sequence[str] = (), extra: Mapping[str, Rule] | None = None, program: Program | None = None
) -> str:
    """Compile a game under its house rules. `schema.py` says what `GAME` holds.

    Args:
        agents: The agents whose answers are compiled in. Other fighters are asked through the table.
        extra: Further functions, offered as `GAME.extra`.
        program: Where the checked functions are kept, for a caller that uses them again.
    """
    program = program or Program(game)
    roots = [*shipped_rules(game), *answers_of(program, agents)]
    checks = checks_for(program, roots, agents, tuple((extra or {}).values()))
    declarations, referred = Declarations(game.folder, checks), list[Rule]()

    def refer(rule: Rule) -> Code:
        referred.append(rule)
        return Code(declarations.function(rule))

    with game.in_force():
        described = Schema(game, refer).describe()
    described |= {
        "rules": Code("rules"),
        "blankFighter": Code(f"() => ({_blank(game.fighter)})"),
        "extra": {name: refer(rule) for name, rule in (extra or {}).items()},
    }
    askers = [write_asker(game, question, agents, declarations, refer) for question in game.questions.values()]
    functions = [write_function(function, declarations) for function in program.reached(referred).values()]
    settings = {name: Code(declarations.value(getattr(game.rules, name))) for name in fields_of(type(game.rules))}
    enums = {name: {member.name: member.value for member in cls} for cls, name in declarations.enums.items()}
    frozen = enums | {"rules": settings, "Events": {id: index for index, id in enumerate(game.events)}}
    body = [
        runtime("pool").rstrip(),
        *(f"const {name} = Object.freeze({literal(members)});" for name, members in frozen.items()),
        "\n".join(f"const {name} = {source};" for name, source in declarations.constants.items()),
        *functions,
        *askers,
        f"return {literal(described)};",
    ]
    indented = textwrap.indent(_with_helpers("\n\n".join(body)), "  ")
    return f"// Compiled from Python: change the rules there.\nconst GAME = (() => {{\n{indented}\n}})();\n"


def _with_helpers(source: str) -> str:
    """After those functions of python.js that it calls. There, each comes after the ones that it needs."""
    heading, *helpers = runtime("python").rstrip().split("\n\n")
    for helper in reversed(helpers):
        name = helper.removeprefix("function ").partition("(")[0]
        if re.search(rf"\b{name}\(", source):
            source = f"{helper}\n\n{source}"
    return f"{heading}\n\n{source}"


def _blank(model: type[Record]) -> str:
    """An object literal with every field, so that V8 gives all fighters one shape."""
    return literal({name: Code(_empty(spec.kind)) for name, spec in fields_of(model).items()}, "  ")


def _empty(kind: Kind) -> str:
    return "0" if kind.tag == "enum" and not kind.optional else _EMPTY.get(kind.tag, "null")
