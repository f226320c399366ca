"""What a spreadsheet's template says of each column, and what it lets a cell hold."""

from dataclasses import replace

from hybor_core.engine.texts import Texts
from hybor_core.files.shapes import Choice, Formula, Group, ListOf, MapOf, Number, OrNone, PlayerSwitch, Shape, Switch
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import resolve


@frozen
class ColumnHelp:
    """`choices` fill a drop-down. Unless it is `strict`, a cell may also hold other words."""

    text: str
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None
    strict: bool = True


def help_for(shape: Shape, texts: Texts) -> ColumnHelp:
    """Needs the game in force."""
    if isinstance(shape, OrNone):
        return help_for(shape.shape, texts)
    if isinstance(shape, Number):
        least, most = resolve(shape.least), resolve(shape.most)
        return ColumnHelp(msg("A whole number, from {least} to {most}.", least=least, most=most), bounds=(least, most))
    if isinstance(shape, Switch):
        is_player = isinstance(shape, PlayerSwitch)
        text = msg("Yes, no, or the player’s name.") if is_player else msg("Yes or no.")
        return ColumnHelp(text, (texts["word.yes"], texts["word.no"]), strict=not is_player)
    if isinstance(shape, Choice):
        choices = tuple(map(shape.words.local, shape.words.spellings))
        return ColumnHelp(msg("One of: {listed}.", listed=", ".join(choices)), choices)
    if isinstance(shape, MapOf):
        usual = tuple(map(shape.known.local, shape.known.spellings))
        text = msg("Names with their numbers, between commas, as in “{name} 2”.", name=next(iter(usual), "A"))
        return replace(_among(text, usual), choices=usual if shape.closed else ())
    if isinstance(shape, ListOf) and isinstance(shape.item, Group):
        return ColumnHelp(msg("Names between commas. For their other values, use the studio, or numbered columns."))
    if isinstance(shape, ListOf):
        return _among(msg("One or several, between commas."), help_for(shape.item, texts).choices)
    return ColumnHelp(msg("Dice and numbers, such as 2d6+3.") if isinstance(shape, Formula) else msg("Any text."))


def _among(text: str, choices: tuple[str, ...]) -> ColumnHelp:
    listed = msg(" Among: {listed}.", listed=", ".join(choices)) if choices else ""
    return ColumnHelp(text + listed, choices, strict=False)
