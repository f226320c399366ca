"""The files of a Roll20 export."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from exporters.compiler.program import Program
from exporters.compiler.terms import Attribute, NotArithmeticError
from exporters.provenance import Provenance, with_record
from exporters.rendering import render
from exporters.roll20.attributes import attribute_label, attribute_name, attribute_value
from exporters.roll20.formulas import Formulas, formulas_of
from exporters.roll20.macros import MacroWriter
from hybor_core.engine.game import Game
from hybor_core.engine.texts import load_texts
from hybor_core.engine.world import Plain
from hybor_core.language import LANGUAGES

_HERE = Path(__file__).parent


def macro_formulas(game: Game) -> dict[str, Formulas]:
    """For each roll that a macro can make."""
    program, found = Program(game), {}
    for id, roll in game.rolls.items():
        with suppress(NotArithmeticError):
            found[id] = formulas_of(program, roll)
    return found


def roll20_bundle(game: Game, characters: Sequence[Plain], previous: Provenance | None) -> dict[str, bytes]:
    formulas = macro_formulas(game)
    files: dict[str, str] = {}
    for language in LANGUAGES:
        writer = MacroWriter(game, language)
        macros = [writer.write(game.rolls[id], each) for id, each in formulas.items()]
        variables = (variable for each in formulas.values() for variable in each.variables)
        read = (each for each in variables if isinstance(each, Attribute) and not writer.is_prompted(each))
        attributes = [
            (name, attribute_label(game, writer.texts, each), [attribute_value(game, each, who) for who in characters])
            for name, each in {attribute_name(each): each for each in read}.items()
        ]
        files |= {f"macros/{language}/{macro.roll}.txt": f"{macro.body}\n" for macro in macros}
        files[f"install-{language}.html"] = render(
            _HERE / "templates" / "install.html.j2",
            texts=writer.texts,
            page=load_texts(_HERE, language),
            macros=macros,
            attributes=attributes,
            characters=characters,
        )
    return with_record(files, game, "roll20")
