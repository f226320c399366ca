"""A Roll20 game that has both Mods and a custom sheet, which act on the same attributes."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hybor_core.locale import msg
from simulator.platforms.errors import BrokenError
from simulator.platforms.roll20_mod.sandbox import Post, Sandbox, Step
from simulator.platforms.roll20_sheet.stand_in import SheetStandIn

_MOST_EXCHANGES = 100
T = TypeVar("T")


class SandboxWithSheet(Sandbox):
    """The sandbox holds the attributes, and each side hears of the other's changes as Roll20 documents it.

    Sheet workers run after a Mod's `setWithWorker` and after a user's edit, a linked bar's included, but not when a Mod
    creates or removes an attribute. All that workers write, even silently, is an event for Mods and moves linked bars.
    """

    def __init__(self, scripts: Sequence[str], names: Sequence[str], sheet: SheetStandIn) -> None:
        super().__init__(scripts, names)
        self.sheet = sheet

    def do(self, *steps: Step) -> list[Post]:
        """Run steps, then the workers and the timers in turn, until all rest."""
        posts = super().do(*steps, ("holdTimers",))
        for _ in range(_MOST_EXCHANGES):
            written = []
            for character, changes in self.call("standIn.takeChanges").items():
                self.sheet.follow_changes(character, self._held(character), changes)
                written.append(self._written(character))
            if not written and not self.timers_left:
                return posts
            posts += super().do(*(written or [("tick",)]))
        raise BrokenError(msg("the sheet and the Mod keep triggering each other"))

    def on_sheet(self, character: str, act: Callable[[SheetStandIn], T]) -> T:
        """Use a character's sheet, as its player."""
        self.sheet.create(character, self._held(character))
        result = act(self.sheet)
        if self.sheet.stored(character) != self._held(character):
            self.do(self._written(character))
        return result

    def _held(self, character: str) -> dict[str, str]:
        names = {each["_id"]: each["name"] for each in self.seen["character"]}
        return self.attributes(character) | {"character_name": names[character]}

    def _written(self, character: str) -> Step:
        was, now = self._held(character), self.sheet.stored(character)
        changed = {name: value for name, value in now.items() if value != was.get(name)}
        return "workersWrite", character, changed, sorted(was.keys() - now.keys())
