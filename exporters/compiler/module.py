"""A game as one piece of JavaScript that defines `GAME`. It holds only what its entry points reach."""

import json
import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence

from exporters.compiler.askers import asker_of
from exporters.compiler.checks import checks_for
from exporters.compiler.declarations import Declarations
from exporters.compiler.javascript import write_function
from exporters.compiler.literals import Code, literal
from exporters.compiler.optimiser.module import write_fight
from exporters.compiler.optimiser.sampled import Sampled
from exporters.compiler.pools import holds_pools
from exporters.compiler.program import Program
from exporters.compiler.roots import answers_of, shipped_rules
from exporters.compiler.schema import Schema
from exporters.compiler.sums.javascript import write_explained
from exporters.compiler.tree import Function
from exporters.compiler.turns import needs_a_turn
from hybor_core.engine.declarations import Question
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.model import Kind, fields_of
from hybor_core.writing import digest


def fingerprint(game: Game, compiled: str) -> str:
    """What a card notes of its rules. The part after the dot is the house rules', and outlasts an update."""
    house_rules = game.rules.model_dump_json(exclude_defaults=True)
    house_rules += json.dumps(game.abilities.house) if game.abilities.house else ""
    return ".".join(digest(each.encode())[:16] for each in (compiled, house_rules))


def compile_game(
    game: Game,
    *,
    agents: Sequence[str] = (),
    extra: Mapping[str, Rule] | None = None,
    without: Collection[str] = (),
    explained: Game | None = None,
    rewrite: Callable[[Function], Function] = lambda function: function,
    sampled: Sampled | None = None,
) -> str:
    """Compile a game under its house rules. `schema.py` says what `GAME` holds.

    Args:
        agents: The agents whose answers are compiled in. Other fighters are asked through the table.
        extra: Further functions, offered as `GAME.extra`.
        without: The entries of `GAME.turns` and `GAME.loop` that the target never calls, and those that it never reads
            of `rules`, `events`, `questions`, `actions`, `rolls`, `statuses` and `loop`. `sheet` stands for the
            conditions, the derived figures and the board.
        explained: For a target that shows sums, the whole game, whose labels name their parts. Adds `GAME.explained`.
        rewrite: Changes each checked function before it is written.
        sampled: A whole fight to optimise for the sampler, as `GAME.sampled`.
    """
    program, extra = Program(game), extra or {}
    further = (*extra.values(), *([sampled.play] if sampled else []))
    checks = checks_for(program, [*shipped_rules(game), *answers_of(program, agents)], agents, further)
    declarations = Declarations(game, checks)
    with game.in_force():
        described = Schema(game, declarations.function, without).describe()
    for id, action in game.actions.items() if "has_turn" not in without else ():
        described["actions"][id]["needs_turn"] = needs_a_turn(program, action)
    if "rules" not in without:
        described["rules"] = declarations.every_setting()
    # With every field in one literal, V8 gives all fighters one shape.
    blank = {name: _empty(spec.kind, declarations) for name, spec in fields_of(game.fighter).items()}
    if sampled:
        described["sampled"], watched = write_fight(program, declarations, agents, sampled)
        described["setWords"] = sampled.words
        blank |= watched
    described["blankFighter"] = Code(f"() => ({literal(blank, '  ')})")
    described["extra"] = {name: declarations.function(rule) for name, rule in extra.items()}

    explaining = [write_explained(explained, declarations)] if explained else []
    described |= {"explained": Code("$explained")} if explained else {}

    # Writing one function may add others to the list.
    written = [
        write_function(asker_of(program, each, agents, are_all=False), declarations.asker(each), declarations)
        if isinstance(each, Question)
        else write_function(rewrite(program.include(each)), declarations.function(each), declarations)
        for each in declarations.called
    ]
    if holds_pools(game):
        declarations.formulas()
    described |= {"formulas": declarations.formulas()} if declarations.has_formulas else {}
    body = "\n\n".join([*declarations.sources(), *reversed(written), *explaining, f"return {literal(described)};"])
    indented = textwrap.indent(body, "  ")
    return f"// Compiled from Python: change the rules there.\nconst GAME = (() => {{\n{indented}\n}})();\n"


def _empty(kind: Kind, declarations: Declarations) -> Code | None:
    has_literal = (kind.is_plain or kind.is_numeric or kind.item) and not kind.optional
    return Code(declarations.value(kind.decode(kind.blank()))) if has_literal else None
