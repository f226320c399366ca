"""Seeds."""

import secrets

from hybor_core.engine.generator import MAX_SEED
from hybor_core.errors import InputError
from hybor_core.language import tr


def choose_seed(seed: int | None) -> int:
    """The seed given, or a fresh one that is short enough to type again."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not 0 <= seed <= MAX_SEED:
        raise InputError(
            tr(f"seed: {seed} is not between 0 and {MAX_SEED}", f"seed : {seed} n’est pas entre 0 et {MAX_SEED}")
        )
    return seed
