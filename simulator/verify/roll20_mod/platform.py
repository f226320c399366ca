"""Drives a shipped Mod in the stand-in, by chat commands and by the buttons that it posts."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import Any, Self

from exporters.roll20.characters import attributes_of, fighter_of, layout_of
from exporters.roll20.mod.files import MANIFEST, script_name
from exporters.roll20.mod.wording import command_of
from hybor_core.engine.casting import can_fight
from hybor_core.engine.declarations import Action
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Parameter
from hybor_core.language import Language
from hybor_core.locale import msg
from hybor_core.model import Kind, Plain, blank_record, fields_of
from simulator.duels.moves import Move, sides_of
from simulator.platforms.errors import BrokenError
from simulator.platforms.roll20_macros.interpreter import Query
from simulator.platforms.roll20_mod.sandbox import EVERYONE, GM, Answer, Button, Post, Sandbox
from simulator.verify.platform import Observed
from simulator.verify.roll20_mod import campaign
from simulator.verify.roll20_mod.campaign import PAGE, character_id, controller, index_of, token_id
from simulator.verify.roll20_sheet.held import as_held
from simulator.verify.shipped import Shipped
from simulator.verify.wording import Catalogue, as_worded

# Another script of the same game, which happens to use names that ours does.
_NEIGHBOUR = "const GAME = 0, NAME = 0, Characters = 0, replay = 0, saved = 0, text = 0;"
# Who types what, with which tokens selected.
Typed = tuple[str, str, Sequence[str]]
_LOOK_ALIKES = str.maketrans("¦‚꞉", "|,:")
_LOOP_BUTTONS = {"begin_fight": "start", "begin_round": "round", "add_latecomer": "join", "end_fight": "end"}


def script_of(shipped: Shipped) -> str:
    manifest = shipped.json(MANIFEST)
    return shipped.text(f"mod/{manifest.get('script') if isinstance(manifest, dict) else None}")


def dice_of(steps: Sequence[Plain]) -> list[list[int]]:
    """A move's dice and draws, as the stand-in takes them."""
    dice = []
    for step in steps:
        if step["step"] == "draw":
            dice.append([step["among"], step["drawn"] + 1])
        elif step["step"] == "roll":
            dice += [[sides_of(step["pool"]), side] for side in step["thrown"]]
    return dice


def as_read(text: str) -> str:
    """A query's text as a user reads it, with each look-alike taken for the mark that it stands for."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES).split())


def find_button(posts: Sequence[Post], label: str, after: int = 0) -> Button:
    """The latest button with this label, or the one that comes `after` places after it."""
    for buttons in (each.buttons for each in reversed(posts)):
        for at, button in enumerate(buttons[: len(buttons) - after]):
            if button.label == label:
                return buttons[at + after]
    said = " ".join(posts[-1].rows) if posts else "-"
    raise BrokenError(msg("no button “{label}” was offered: {said}", label=label, said=said))


def _typed_input(parameter: Parameter, plain: Any) -> str:
    """An input as a user types it. A row goes by its position."""
    plain = plain["at"] + 1 if isinstance(plain, dict) else parameter.kind.map_fighters(plain, token_id)
    words = " ".join(plain) or "-" if isinstance(plain, list) else "-" if plain is None else str(plain)
    return f" --{parameter.name} {words.lower() if isinstance(plain, bool) else words}"


class ModPlatform:
    """A shipped Mod in the stand-in. `game` has the Mod's own words. `posts` are those of the last move."""

    def __init__(self, shipped: Shipped, game: Game) -> None:
        self.name, self.command = script_name(game.id), command_of(game)
        self.sandbox = Sandbox([script_of(shipped), _NEIGHBOUR], [self.name])
        held = {language: self.sandbox.call("standIn.texts", self.name, language) for language in game.languages}
        self.catalogues = {language: Catalogue(f"mod/{game.id}.js", texts) for language, texts in held.items()}
        self.game = as_worded(game, shipped, self.catalogues)
        self.layout = layout_of(self.game)
        self.posts: list[Post] = []
        with game.in_force():
            self.blank, self.blank_scene = blank_record(game.fighter), blank_record(game.scene)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sandbox.close()

    def lay(self, world: Plain, language: Language = "en", waits_for_gm: bool = True) -> None:
        """Lay out a world. What no sheet holds goes in the Mod's `state`, as an earlier session would have left it."""
        self.speak(self.game.language(language))
        self.waits_for_gm = waits_for_gm
        self.fighters = [fighter | {"index": index} for index, fighter in enumerate(world["fighters"])]
        self._awaited = [each["index"] for each in self.fighters if each["arrives"] > 0]
        self._menus: dict[tuple[str, str], list[Post]] = {}
        objects = campaign.objects_of(self.layout, {"fighters": self.fighters})
        self._laid = [fighter_of(self.layout, attributes_of(self.layout, each)) for each in self.fighters]
        scene = _mapped(self.game.scene, world["scene"], token_id)
        members = [token_id(each["index"]) for each in self.fighters if world["round"] and not each["arrives"]]
        state = campaign.fresh_state(1) | {
            "language": self.language,
            "askGm": waits_for_gm,
            "fight": {"page": PAGE if members else "", "round": world["round"], "members": members},
            "scene": {name: value for name, value in scene.items() if value != self.blank_scene[name]},
            "kept": {token_id(each["index"]): self._kept(each) for each in self.fighters},
        }
        self.sandbox.open(objects, {self.name: state})

    def speak(self, language: Language) -> None:
        """Expect the Mod's texts in this language."""
        self.language, self.texts = language, self.game.texts(language)

    def _kept(self, fighter: Plain) -> Plain:
        usual = self.blank | {"side": 0 if fighter["player"] else 1}
        unstored = fighter.keys() - self._laid[0].keys() - {"index", "arrives"}
        specs = fields_of(self.game.fighter)
        unstored |= {name for name in self._laid[0] if as_held(specs[name].kind, fighter[name]) != fighter[name]}
        stored = _mapped(self.game.fighter, fighter, token_id)
        return {name: stored[name] for name in sorted(unstored) if fighter[name] != usual[name]}

    def play(self, move: Move, typed: Typed | None = None) -> Observed:
        self.begin(move, typed)
        for step in move.questions:
            if self.waits_for_gm or not self.game.questions[step["question"]].gm:
                self.answer(step)
        return self.observe()

    def replay(self, trials: list[Plain]) -> list[Plain]:
        return list(self.sandbox.call("standIn.replay", self.name, trials))

    def type(self, player: str, words: str, *selected: str) -> list[Post]:
        return self.sandbox.send(player, f"{self.command} {words}".strip(), selected)

    def click(self, player: str, posts: Sequence[Post], key: str, *selected: str) -> list[Post]:
        """Click the button that the Mod's text `mod.button.<key>` labels."""
        button = find_button(self.sandbox.read_by(player, posts), self.texts[f"mod.button.{key}"])
        return self.sandbox.send(player, self.sandbox.expanded(button.command), selected)

    def menu(self, player: str, token: str = "", words: str = "menu") -> list[Post]:
        """A token's menu, or the help menu. It is cached, since its actions' buttons can be used again."""
        key = player, f"{words} {token}"
        if key not in self._menus:
            posts = self.type(player, words, token) if token else self.type(player, "")
            self._menus[key] = self.sandbox.read_by(player, posts)
        return self._menus[key]

    def begin(self, move: Move, typed: Typed | None = None) -> None:
        """Make a move as far as its first question, by its button unless it is `typed`."""
        steps = [("load", dice_of(move.steps)), *self.placing(move.id, move.inputs or {})]
        if move.is_forced:
            self.posts = self.sandbox.send(GM, self.forced(move.id, move.inputs or {}), after=steps)
            return
        if move.inputs is not None:
            self.posts = self.sandbox.send(*(typed or (*self.command_for(move.id, move.inputs), ())), after=steps)
            return
        entering = [each["index"] for each in self.fighters if each["index"] not in self._awaited]
        selected = [self._awaited.pop(0)] if move.id == "add_latecomer" else entering
        button = find_button(self.type(GM, ""), self.texts[f"mod.button.{_LOOP_BUTTONS[move.id]}"])
        self.posts = self.sandbox.send(GM, button.command, [*map(token_id, selected)], after=steps)
        if self.posts and any(each.command.endswith(" anyway") for each in self.posts[-1].buttons):
            self.posts = self.click(GM, self.posts, "anyway")

    def forced(self, id: str, inputs: Plain) -> str:
        """What the button sends that the GM is offered once the rules have refused."""
        self.sandbox.do(*self.placing(id, inputs))
        refusal = self.sandbox.send(GM, self.command_for(id, inputs)[1])
        return find_button(refusal, self.texts["mod.button.force"]).command

    def placing(self, id: str, inputs: Mapping[str, Any]) -> list[tuple[Any, ...]]:
        """The steps that set two tokens as far apart as a measured input says, on a slant."""
        parameters = self.game.actions[id].parameters if inputs else ()
        measured = [inputs[each.name] for each in parameters if each.bounds.measured]
        if not measured or inputs.get("foe") is None or "me" not in inputs:
            return []
        pixels = measured[0] * campaign.PIXELS_PER_METRE
        places = {"me": (35, 105), "foe": (35 + 0.6 * pixels, 105 + 0.8 * pixels)}
        return [("place", token_id(inputs[who]), {"left": left, "top": top}) for who, (left, top) in places.items()]

    def command_for(self, id: str, inputs: Mapping[str, Any]) -> tuple[str, str]:
        """Who takes an action, and what their click sends."""
        action, me, foe = self.game.actions[id], inputs.get("me"), inputs.get("foe")
        player = GM if action.gm or me is None else controller(self.fighters[me])
        if action.on:
            given = [each for each in action.parameters if not each.bounds.measured or foe in (None, me)]
            return player, f"{self.command} act {id}" + "".join(_typed_input(each, inputs[each.name]) for each in given)
        label = self.texts[f"action.{id}"]
        targets = next((inputs[each.name] for each in action.parameters if each.is_targets), None)
        if "foe" in inputs and foe is None and targets is None:
            label = self.texts.fill("page.no_target", {"action": label})
        given = [each for each in action.parameters if not each.kind.only_fighters]
        # The map gives a distance where there is someone to measure to.
        given = [each for each in given if not each.bounds.measured or foe is None or foe == me]
        menu = self.menu(
            player, "" if me is None else token_id(me), "menu all" if self.game.may_hide(action) else "menu"
        )
        button = find_button(menu, label)
        if targets is not None:
            menu = self.sandbox.send(player, button.command)
            button = find_button(menu, str(len(targets)))
        says_more = targets is not None and (foe is not None or any(each.bounds.measured for each in given))
        if says_more or any(inputs[each.name] != each.blank() for each in given):
            button = self.full_form(menu, button)
        answer = self.answering({self.prompts(action)[each.name]: (each.kind, inputs[each.name]) for each in given})
        command = self.sandbox.with_targets(button.command, [*map(token_id, targets or ())])
        return player, self.sandbox.expanded(command, (), "" if foe is None else token_id(foe), answer)

    def full_form(self, menu: Sequence[Post], quick: Button) -> Button:
        """The button that asks for every input. It follows the quick one, unless that asks for them all."""
        buttons = [button for each in menu for button in each.buttons]
        following = buttons[buttons.index(quick) + 1 :]
        return following[0] if following and following[0].label == self.texts["mod.button.more"] else quick

    def prompts(self, action: Action[...]) -> dict[str, str]:
        """Each input's prompt. A label that comes again is numbered, or Roll20 would take the first answer for both."""
        prompts: dict[str, str] = {}
        for each in (each for each in action.parameters if each.name != "me"):
            label = self.texts["page.target" if each.name == "foe" else f"input.{each.name}"]
            label = as_read(self.texts.fill("page.measured", {"label": label}) if each.bounds.measured else label)
            numbered = chain([label], (f"{label} {number}" for number in count(2)))
            prompts[each.name] = next(prompt for prompt in numbered if prompt not in prompts.values())
        return prompts

    def answering(self, wanted: Mapping[str, tuple[Kind, Any]]) -> Answer:
        """A user who gives these values, by label. They leave a query alone if it shows what they want."""
        by_prompt = {as_read(label): value for label, value in wanted.items()}

        def answer(query: Query) -> object:
            if as_read(query.prompt) not in by_prompt:
                return None
            kind, plain = by_prompt[as_read(query.prompt)]
            if query.options:
                word = as_read(self.texts.value(kind, plain)) or "-"
                return next((each for each in query.options if as_read(each) == word), word)
            return None if query.default and as_read(query.default) == plain else str(plain)

        return answer

    def word(self, step: Plain) -> str:
        question, names = self.game.questions[step["question"]], [each["name"] for each in self.fighters]
        return self.texts.answer(question.option.kind, step["answer"], names, question.id)

    def reply_to(self, step: Plain) -> tuple[str, str]:
        """Who answers the question that was posted last, and what their click sends."""
        question = self.game.questions[step["question"]]
        player = GM if question.gm else controller(self.fighters[step["who"]])
        return player, self.click_option(self.sandbox.read_by(player, self.posts)[-1:], step)

    def click_option(self, posts: Sequence[Post], step: Plain) -> str:
        """What the button for a step's answer sends, with its note."""
        kind, buttons = self.game.questions[step["question"]].option.kind, posts[0].buttons if posts else ()
        if kind.has_bounds and len(buttons) == 1 and "?{" in buttons[0].command:
            return self.sandbox.expanded(buttons[0].command, answer=lambda _: step["answer"])
        label = self.word(step)
        if kind.item and step["answer"]:
            # Entries may read alike, so their position tells which button it is.
            placed = (each.label for each in buttons if each.command.split()[-1] == str(step["answer"]["at"] + 1))
            label = next(placed, label)
        typing = [each for each in buttons if " --text " in each.command]
        if typing and label not in (each.label for each in buttons):
            return self.sandbox.expanded(typing[0].command, answer=lambda _: f" {step['answer']} ")
        button = find_button(posts, label, 1 if step.get("note") else 0)
        return self.sandbox.expanded(button.command, answer=lambda _: step.get("note"))

    def answer(self, step: Plain) -> None:
        self.posts += self.sandbox.send(*self.reply_to(step))

    def tracker(self) -> list[Plain]:
        return list(json.loads(self.sandbox.seen["campaign"]["turnorder"] or "[]"))

    def observe(self) -> Observed:
        seen, rows = self.sandbox.seen, self.tracker()
        state, ids = seen["state"][self.name], [row["id"] for row in rows]
        tokens = [self.sandbox.token(token_id(each["index"])) for each in self.fighters]
        order = [index_of(id) for id in ids[: ids.index("-1")]] if "-1" in ids else []
        numbers = {row["id"]: row["pr"] for row in rows if row.get("_pageid") == PAGE}
        markers = {status.id: status.marker for status in self.game.sheet.statuses} | {"out": "dead"}
        return Observed(
            lines=[line for each in self.posts if each.to == EVERYONE for line in each.lines],
            fighters=[self._fighter(each, state["kept"].get(token_id(each["index"]), {})) for each in self.fighters],
            next_actor=order[0] if order else None,
            dice_left=self.sandbox.dice_left,
            scene=self.blank_scene | _mapped(self.game.scene, state["scene"], index_of),
            order=order,
            shown=[numbers.get(each["_id"]) for each in tokens],
            statuses=[
                [id for id in markers if markers[id] in re.split("[,@]", each["statusmarkers"])] for each in tokens
            ],
            health=[[_number(each["bar1_value"]), _number(each["bar1_max"])] for each in tokens],
        )

    def _fighter(self, laid: Plain, kept: Plain) -> Plain:
        """A fighter as the Mod stores it.

        A player character is what its sheet says. An extra's sheet, which others may share, never changes.
        """
        index = laid["index"]
        attributes = self.sandbox.attributes(character_id(index)) | {"character_name": laid["name"]}
        sheet = fighter_of(self.layout, attributes)
        # A sheet does not tell a key of 0 from no key, so what has not changed is given as it was laid.
        stored = {name: laid[name] if value == self._laid[index][name] else value for name, value in sheet.items()}
        is_linked = laid["player"] or not can_fight(self.game, laid)
        if not is_linked and sheet != self._laid[index]:
            raise BrokenError(msg("an extra’s sheet was changed"))
        own = _mapped(self.game.fighter, kept, index_of)
        specs = fields_of(self.game.fighter)
        # The Mod keeps a whole copy of a field that has more than its sheet can hold.
        stored |= {
            name: own[name]
            for name in own.keys() & sheet.keys()
            if as_held(specs[name].kind, own[name]) == sheet[name] != own[name]
        }
        return self.blank | (own | stored if is_linked else stored | own)


def _mapped(model: Any, plain: Mapping[str, Any], change: Any) -> Plain:
    specs = fields_of(model)
    return {name: specs[name].kind.map_fighters(value, change) for name, value in plain.items() if name in specs}


def _number(text: str) -> int:
    """The number in a token's bar. An empty bar counts as 0."""
    try:
        return int(text or 0)
    except ValueError:
        raise BrokenError(msg("a token’s bar holds {text}", text=text)) from None
