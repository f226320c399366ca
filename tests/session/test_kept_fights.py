"""Whole worlds and Mod states in mid-fight, as a release stored them. `kept/README.md` says what each holds."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from hybor_core.model import fields_of
from simulator.duels.moves import Move
from simulator.verify.platform import is_compared
from simulator.verify.roll20_mod.platform import dice_of
from simulator.verify.session.driver import GM
from simulator.verify.shipped import find_shipped

KEPT = Path(__file__).parent / "kept"
PARTS = {"foundry": "foundry", "mod": "roll20"}


def samples(*kinds):
    """The first format is the farthest from today's, so the others wait for the slow tests."""
    names = sorted(each.stem for kind in kinds for each in KEPT.glob(f"{kind}-*.json"))
    return [pytest.param(name, marks=[] if "-1-" in name else [pytest.mark.slow]) for name in names]


def read_sample(name):
    """Format 2 was kept between two releases, so it is given today's name for one field."""
    stored = (KEPT / f"{name}.json").read_text(encoding="utf-8")
    return json.loads(stored.replace("turn_skipped", "turn_ended_by_hand"))


class KeptFight:
    """Today's export on a sample. `moves` are those of the release's rules: the one that waits, then the next ones."""

    def __init__(self, name, part, exported, driver_of, generation=13):
        game = hybor.load_game(name.rpartition("-")[2])
        [shipped] = find_shipped(exported(game.id) / PARTS[part] / game.id)
        self.sample = sample = read_sample(name)
        self.part, self.moves = part, [Move(**each) for each in sample["moves"]]
        self.driver = driver = driver_of(part, shipped, game)
        blank = driver.blank if part == "mod" else driver.platform.blank
        driver.lay(sample["laid"] | {"fighters": [blank | each for each in sample["laid"]["fighters"]]})
        waiting = self.moves[0]
        to_come = waiting.steps[waiting.steps.index(waiting.questions[0]) :]
        if part == "mod":
            driver.sandbox.open(sample["mod"]["objects"], sample["mod"]["state"])
            driver.sandbox.do(("load", dice_of(to_come)))
        else:
            driver.platform.generation = generation
            driver.platform.open(shipped, sample["foundry"]["data"])
            driver.platform.do("loadDice", to_come)

    def answer(self):
        move, driver = self.moves[0], self.driver
        first, *others = [each for each in move.questions if not driver.game.questions[each["question"]].gm]
        reply = self.sample["mod"]["reply"][1] if self.part == "mod" else driver.reply(move, first)
        assert driver.send(driver.owner(first["who"]), reply) == ""
        for step in others:
            driver.accept(driver.owner(step["who"]), driver.reply(move, step))

    def expect(self, world):
        """The fields that the release had. In Foundry an effect gives part of one, and two tokens share a name."""
        specs, boost = fields_of(self.driver.game.fighter), self.sample["boost"]
        stored = self.driver.observe().fighters
        if self.part == "foundry":
            stored[boost["index"]][boost["name"]] += boost["by"]
        for was, now in zip(world["fighters"], stored, strict=True):
            kept = {name: value for name, value in was.items() if is_compared(specs[name]) and name != "name"}
            assert known_to(kept, now) == kept


def known_to(kept, now):
    """A value of today, less the keys that a kept one lacks."""
    if isinstance(kept, dict) and isinstance(now, dict):
        return {key: known_to(kept[key], now[key]) for key in kept if key in now}
    return now


@pytest.fixture
def kept_fight(exported, driver_of):
    return lambda name, part, **options: KeptFight(name, part, exported, driver_of, **options)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("name", samples("attack", "round", "opening"))
def test_the_table_is_as_it_was_left_and_the_fight_goes_on(kept_fight, name, part):
    fight = kept_fight(name, part)
    was, now = fight.sample[part]["seen"], asdict(fight.driver.observe())
    for shown in ("order", "next_actor", "shown", "health", "scene"):
        assert known_to(was[shown], now[shown]) == was[shown], shown
    for before, after in zip(was["statuses"], now["statuses"], strict=True):
        assert len(after) == len(set(after))
        # Foundry's own name for a fighter who is out.
        assert set(before) <= {*after, *["out"] * ("dead" in after)}
    for before, after in zip(was["fighters"], now["fighters"], strict=True):
        assert known_to(before, after) == before
    fight.answer()
    fight.expect(fight.moves[0].world)
    for move in fight.moves[1:]:
        assert fight.driver.play(move).order == move.display["order"]
        fight.expect(move.world)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("name", samples("attack", "round"))
def test_the_waiting_card_is_cancelled_and_the_one_before_it_undone(kept_fight, name, part):
    fight = kept_fight(name, part)
    driver = fight.driver
    driver.accept(GM, driver.undo(waiting=True))
    fight.expect(fight.sample["world"])
    if part == "foundry":
        driver.platform.do("click", GM, -2, "[data-undo]")
    else:
        driver.accept(GM, driver.undo())
    assert fight.sample["before_last"] != fight.sample["world"]
    fight.expect(fight.sample["before_last"])


@pytest.mark.parametrize("generation", [13, 14])
@pytest.mark.parametrize("name", samples("attack"))
def test_a_world_keeps_its_items_effects_notes_and_chat(kept_fight, name, generation):
    fight = kept_fight(name, "foundry", generation=generation)
    platform, was = fight.driver.platform, fight.sample["foundry"]["data"]
    now = platform.do("dump")

    def belongings(data):
        holders = [*data["Actor"], *(token["delta"] for token in data["Scene"][0]["tokens"])]
        items = [*data["Item"], *(item for each in holders for item in each["items"])]
        effects = [effect for each in holders for effect in each["effects"] if effect.get("changes")]
        return [(each["name"], each["system"]["vtt"]["equipped"]) for each in items], [
            (each["name"], each["disabled"], each["changes"]) for each in effects
        ]

    def words(user, where):
        return LexborHTMLParser(platform.do("html", user, where)).text()

    assert belongings(now) == belongings(was)
    assert platform.run("return fighters.map(({ statuses }) => statuses.has('blind'));") == [False, False, False, True]
    for sheet in ("fighters[0]", "fighters[3]", "fighters[0].items.contents[0]"):
        platform.do("closeAll")
        platform.run(f"await {sheet}.sheet.render({{ force: true }});")
        shown = words(GM, "window")
        assert [line for line in fight.sample["note"].splitlines() if line not in shown] == [], sheet
    for at, message in enumerate(was["ChatMessage"]):
        assert platform.do("html", GM, at).count("data-line") == message["content"].count("data-line")
