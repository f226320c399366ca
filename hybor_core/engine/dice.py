"""What a table throws and draws."""

from hybor_core.locale import msg
from hybor_core.model.pools import MAX_DICE, MAX_SIDES, Dice, Mixed, Pool, best_of

__all__ = ["MAX_DICE", "MAX_SIDES", "MOST_DRAWN", "Dice", "Mixed", "Pool", "best_of", "check_draw"]

# The generator's words have 32 bits.
MOST_DRAWN = 2**32


def check_draw(among: int) -> None:
    if not 1 <= among <= MOST_DRAWN:
        raise ValueError(
            msg("`table.draw` needs a number from 1 to {most_drawn}, not {among}", most_drawn=MOST_DRAWN, among=among)
        )
