"""Names for a generated game. Many mean something else to JavaScript, Foundry or Roll20."""

from itertools import count

_IN_JAVASCRIPT = """
arguments case const default delete eval function let new null static switch this typeof undefined var void
constructor hasOwnProperty length prototype then toString valueOf Array Infinity Map Math NaN Object Set
"""
_ON_A_PLATFORM = """
actor bar1 character_name effects flags health id img in_use items key label parent pool size system tag token_id
type value vtt window dégâts épée Might might
"""
AWKWARD = (*_IN_JAVASCRIPT.split(), *_ON_A_PLATFORM.split())


class Names:
    """Gives each name once. Only a `daring` game has awkward names where a platform stores or shows them."""

    def __init__(self, random, daring):
        self._random, self._daring = random, daring
        self._left = random.sample(AWKWARD, len(AWKWARD))
        self._numbers = count(1)

    def private(self, stem):
        """For a local or a helper, which the compiler is free to rename."""
        return self._name(stem, 0.15)

    def public(self, stem):
        """For a field, an input or a declaration."""
        return self._name(stem, 0.25 if self._daring else 0)

    def _name(self, stem, chance):
        return self._left.pop() if self._left and self._random.random() < chance else f"{stem}_{next(self._numbers)}"
