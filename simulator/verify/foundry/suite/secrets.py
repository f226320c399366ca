"""What players must not learn of a hidden fighter: not its name, its face or its dice, nor that it is there."""

from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.moves import Move
from simulator.verify.foundry.suite.cards import harming, plain_roll
from simulator.verify.foundry.suite.tester import Tester

_HIDE = "await canvas.tokens.placeables[at].document.update({ hidden: true });"
_PAINT = "for (const [at, each] of fighters.entries()) await each.update({ img: `face-${at}.webp` });"
_SEEN = """
  const seen = game.messages.filter(({ visible }) => visible);
  return seen.map(({ content, speaker, rolls }) => ({ content, speaker, rolls: rolls.length }));
"""


def _all_seen(tester: Tester, user: str) -> str:
    """All that a user's chat shows, or would show with the system's script turned off."""
    drawn = [tester.do("html", user, at) or "" for at in range(len(tester.messages()))]
    return str([drawn, tester.run(_SEEN, user)])


def ambush(tester: Tester) -> None:
    """The cards that open a fight have no line and no dice for a fighter whose token or combatant is hidden."""
    case = next(case for case in tester.cases if case.moves[0].inputs is None)
    move, name, what = case.moves[0], case.world["fighters"][1]["name"], msg("an ambush")
    punctual = [at for at, each in enumerate(case.world["fighters"]) if not each["arrives"]]
    for hidden in ("combatant", "combatant.token"):
        tester.platform.lay(case.world)
        tester.do("enlist", punctual)
        tester.run(
            "const combatant = game.combat.combatants.find(({ actor }) => actor === fighters[1]);"
            f"if (combatant) await {hidden}.update({{ hidden: true }});"
        )
        tester.do("loadDice", move.steps)
        tester.run("await game.combat.startCombat();")
        tester.expect(what, name in _all_seen(tester, "ann"), False)
        if tester.is_first_release:
            continue
        tester.expect(what, tester.ui("someone") in _all_seen(tester, "ann"), False)
        cards = range(len(tester.messages()))
        gms, players = (
            [line for at in cards for line in tester.read(user, at, "[data-line]")] for user in ("gm", "ann")
        )
        tester.expect(what, players, [line for line in gms if name not in line])
        shown = sum(len(tester.find("ann", at, ".rules-dice")) for at in cards)
        tester.expect(what, sum(each["rolls"] for each in tester.run(_SEEN, "ann")), shown)


def hidden_fighters(tester: Tester) -> None:
    """What a hidden fighter does alone is not shown at all. What it does to another is done by "Someone"."""
    tester.skip_first_release()
    what = msg("a hidden token")
    if found := plain_roll(tester):
        world, move = found
        tester.platform.lay(world)
        for at in range(len(world["fighters"])):
            tester.run(_HIDE, at=at)
        tester.expect(what, tester.platform.play(move).lines, tester.lines(move))
        tester.expect(what, tester.run(_SEEN, "bob"), [])
        tester.expect(what, world["fighters"][0]["name"] in "".join(tester.read("ann", -1, "[data-line]")), True)
    if (found := harming(tester)) and (found[1].inputs or {}).get("foe") == 1:
        for at in (0, 1):
            _expect_someone(tester, *found, at)


def _expect_someone(tester: Tester, world: Plain, move: Move, at: int) -> None:
    what, name = msg("a hidden token"), world["fighters"][at]["name"]
    tester.platform.lay(world)
    tester.run(_PAINT + _HIDE, at=at)
    tester.platform.play(move)
    someone = [line.replace(name, tester.ui("someone")) for line in tester.lines(move)]
    tester.expect(what, tester.read("bob", -1, "[data-line]"), someone)
    ids = tester.run("return [canvas.tokens.placeables[at].id, fighters[at].id];", at=at)
    seen = _all_seen(tester, "bob")
    tester.expect(what, [each for each in (name, f"face-{at}", *ids) if each in seen], [])
    for user, faces in (("gm", (0, 1)), ("bob", (1 - at,))):
        shown = [each.attributes["src"] for each in tester.find(user, -1, "img")]
        tester.expect(msg("a card’s portraits"), shown, [f"face-{each}.webp" for each in faces])


def disguises(tester: Tester) -> None:
    """A linked foe whose token has another name goes by the token's name and picture."""
    tester.skip_first_release()
    if (found := harming(tester)) and (found[1].inputs or {}).get("foe") == 1:
        world, move = found
        tester.platform.lay(world)
        mask = {"actorLink": True, "name": "Mask", "texture": {"src": "mask.webp"}}
        tester.run("await fighters[1].token.update(mask);", mask=mask)
        tester.do("target", "ann", None)
        tester.run("await game.system.api.startAction(id, { actor: fighters[0] });", "ann", id=move.id)
        targets = tester.do("html", "ann", "window")
        tester.platform.play(move)
        seen = targets + _all_seen(tester, "ann")
        shown = [each in seen for each in (world["fighters"][1]["name"], "Mask", "mask.webp")]
        tester.expect(msg("a disguised foe"), shown, [False, True, True])
