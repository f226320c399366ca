"""Seeds."""

import secrets

from hybor_core.engine.generator import MAX_SEED
from hybor_core.errors import InputError
from hybor_core.locale import msg


def choose_seed(seed: int | None) -> int:
    """The seed given, or a fresh one that is short enough to type again."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not 0 <= seed <= MAX_SEED:
        raise InputError(msg("seed: {seed} is not between 0 and {max_seed}", seed=seed, max_seed=MAX_SEED))
    return seed
