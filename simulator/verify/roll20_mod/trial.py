"""What the checks of a Mod's own behaviour share."""

from collections.abc import Sequence
from random import Random

from hybor_core.engine.game import Game
from hybor_core.engine.narration import Narrator
from hybor_core.engine.world import Plain
from hybor_core.language import Language, tr
from simulator.duels.moves import Move
from simulator.platforms.roll20_mod.sandbox import EVERYONE, Post
from simulator.verify.comparison import state_mismatches
from simulator.verify.findings import MismatchError, expect
from simulator.verify.platform import Observed
from simulator.verify.roll20_mod.examples import Examples
from simulator.verify.roll20_mod.platform import ModPlatform
from simulator.verify.samples import sample_world
from simulator.verify.shipped import Shipped


def labels(posts: Sequence[Post]) -> list[str]:
    return [button.label for each in posts for button in each.buttons]


class Trial(ModPlatform):
    """Its methods need the game in force."""

    def __init__(self, shipped: Shipped, game: Game, quick: bool) -> None:
        super().__init__(shipped, game)
        self.shipped, self.quick = shipped, quick
        self.examples = Examples(self.game)

    def lay_three(self, language: Language = "en", seed: int = 0) -> Plain:
        """Unhurt: a player character, an extra, and a second player character."""
        world = sample_world(self.game, Random(seed), (0, 1, 0))
        fresh = {name: self.blank[name] for name in (gauge.spent for gauge in self.game.sheet.gauges)}
        world |= {"fighters": [each | fresh for each in world["fighters"]], "scene": self.blank_scene}
        self.lay(world, language, waits_for_gm=False)
        return world

    @property
    def saved(self) -> Plain:
        return dict(self.sandbox.seen["state"][self.name])

    def said(self, key: str, **values: object) -> str:
        values = {"command": self.command, **values}
        return self.texts.fill(key, values)

    def expect_only(self, what: str, posts: Sequence[Post], to: str, key: str, **values: object) -> None:
        """One message, of one row, for that player or for EVERYONE."""
        name = self.sandbox.name_of(to) if to else EVERYONE
        expect(what, [[name, [self.said(key, **values)]]], [[each.to, list(each.rows)] for each in posts])

    def refused(self, player: str, words: str, key: str, *selected: str, **values: object) -> None:
        """The sender alone is told why, and nothing changes. `words` may be a whole command."""
        before = self.sandbox.seen
        posts = self.type(player, words.removeprefix(self.command), *selected)
        self.expect_only(words, posts, player, key, **values)
        for part, was in before.items():
            expect(f"{words}: {part}", was, self.sandbox.seen[part])

    def expect_state(self, what: str, fighters: Sequence[Plain]) -> None:
        for mismatch in state_mismatches(self.game, fighters, self.observe().fighters):
            raise MismatchError(f"{what}: {mismatch.what}", mismatch.expected, mismatch.got)

    def narrator(self) -> Narrator:
        return Narrator(self.game, [each["name"] for each in self.fighters], self.language)

    def lines_of(self, move: Move) -> list[str]:
        return [line for step in move.steps if (line := self.narrator().line(step))]

    def expect_move(self, move: Move, seen: Observed) -> None:
        expect(move.id, self.lines_of(move), seen.lines)
        expect(f"{move.id}: {tr('dice left unrolled', 'dés non lancés')}", 0, seen.dice_left)
        self.expect_state(move.id, move.world["fighters"])
