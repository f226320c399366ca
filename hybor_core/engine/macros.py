"""What a game may say about the Roll20 macros of a roll."""

from dataclasses import KW_ONLY

from hybor_core.engine.declaring import check_functions
from hybor_core.engine.parameters import Rule
from hybor_core.frozen import frozen
from hybor_core.locale import msg


@frozen(eq=False)
class Macro:
    """One use of a roll, which gets macros of its own. No other target reads it.

    Its functions are filled by name, as the roll's parts are. They may take inputs that the roll lacks.

    Args:
        id: Left out, it is the roll's. Its title is the text `roll.<id>`.
        effects: Numbers that the card adds, such as damage. They may take `outcome`, but not `total` or `margin`.
        cost: What it takes off the token's number in the turn tracker.
        asks: The inputs of the usual macro's one question, if not those that it would pick. `mode` may be one.
    """

    id: str = ""
    _: KW_ONLY
    effects: tuple[Rule, ...] = ()
    cost: Rule | None = None
    asks: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if callable(self.effects) or isinstance(self.asks, str):
            raise TypeError(msg("`effects` and `asks` are tuples. Hint: a tuple of one needs its comma."))
        check_functions(cost=self.cost)
        for each in self.effects:
            check_functions(effects=each)


def check_macros(macros: object) -> None:
    if not isinstance(macros, tuple | list) or not all(isinstance(each, Macro) for each in macros):
        raise TypeError(msg("`macros` is a tuple of `Macro`. Hint: write `macros=(Macro(...),)`, with the comma."))
