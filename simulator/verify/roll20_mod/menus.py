"""Checks of what the Mod offers and refuses: menus, buttons, switches, macros, characters and bad commands."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from exporters.roll20.mod.files import MANIFEST
from exporters.roll20.paths import macro_path
from hybor_core.engine.casting import model_of
from hybor_core.engine.declarations import Action
from hybor_core.engine.game import Game
from hybor_core.engine.samples import sample_inputs
from hybor_core.engine.world import live_fighters
from hybor_core.locale import msg
from hybor_core.model import BOOL, INT, FieldSpec, Kind, Plain, Record, Role, fields_of
from simulator.platforms.roll20_macros.interpreter import Query
from simulator.platforms.roll20_mod.sandbox import EVERYONE, GM, Button, Post
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.roll20.listing import shipped_macros
from simulator.verify.roll20_mod.campaign import STRANGER, controller, fresh_state, token_id
from simulator.verify.roll20_mod.driver import ModDriver
from simulator.verify.roll20_mod.platform import as_read, find_button
from simulator.verify.session.examples import first

_GM_COMMANDS = "start round join leave end change undo set ask language remind cancel install import"
_HERO, _EXTRA = token_id(0), token_id(1)


def check_texts(mod: ModDriver) -> None:
    """The manifest has what Roll20's library of scripts asks for."""
    manifest = mod.shipped.json(MANIFEST)
    for key in ("name", "script", "version", "description", "authors", "roll20userid"):
        expect(f"{MANIFEST}: {key}", "str", type(manifest.get(key)).__name__)


def _typed(plain: Any) -> str:
    return "-" if plain is None else str(plain).lower()


def _options(mod: ModDriver, kind: Kind) -> dict[str, str]:
    return {as_read(mod.texts.value(kind, each)) or "-": _typed(each) for each in kind.choices}


def _as_read(options: Mapping[str, str]) -> dict[str, str]:
    return {as_read(label): value for label, value in options.items()}


def _expect_command(mod: ModDriver, action: Action[...], text: str, *, aims: bool, asks_all: bool) -> None:
    """A button or a macro asks for inputs by their names, offers every choice, and starts from the defaults."""
    asked: list[Query] = []
    sent = mod.sandbox.expanded(text, [_HERO], _EXTRA, asked.append)
    head, *rest = re.split(r" --(\w+) ?", sent)
    given, queries = dict(zip(rest[::2], rest[1::2], strict=True)), {as_read(each.prompt): each for each in asked}
    expect(text, f"{mod.command} act {action.id}", head.strip())
    for each in action.parameters:
        value = given.pop(each.name, None)
        if each.name != "me" and any(other.is_targets for other in action.parameters):
            # The buttons that say how many targets there are ask for it.
            expect(text, None, value)
        elif each.kind.is_reference:
            expect(text, _HERO if each.name == "me" else _EXTRA if aims or each.required else None, value)
        elif value is not None or asks_all:
            query, options = queries.get(mod.prompts(action)[each.name]), _options(mod, each.kind)
            expect(text, options, query and _as_read(query.options) if len(options) != 1 else options)
            default = as_read(each.blank()) if each.kind.is_free_text else _typed(each.blank())
            expect(text, "" if each.bounds.measured else default, value and as_read(value))
    expect(text, {}, given)


def _offered(mod: ModDriver, *, own: bool, is_gm: bool, for_all: bool = False) -> list[tuple[Action[...], str, bool]]:
    """Each action's buttons: the label, and whether it aims at a target. They are the hero's, unless `for_all`."""
    offered, hero = [], live_fighters(mod.game, {"fighters": mod.fighters})[0]
    for action in mod.game.actions.values():
        if mod.game.may_hide(action) and (for_all or not action.is_offered(hero)):
            continue
        if own == any(each.name == "me" for each in action.parameters) and (is_gm or not action.gm):
            label = mod.said(f"action.{action.id}")
            offered.append((action, label, True))
            is_optional = any(each.kind.is_reference and not each.required for each in action.parameters)
            if is_optional and not any(each.is_targets for each in action.parameters):
                offered.append((action, mod.texts.fill("page.no_target", {"action": label}), False))
    return offered


def _expect_actions(mod: ModDriver, menu: Sequence[Post], *, own: bool, is_gm: bool) -> None:
    offered = _offered(mod, own=own, is_gm=is_gm)
    on_rows = tuple(f"{mod.command} act {id} " for id, action in mod.game.actions.items() if action.on)
    acting = [b.label for b in menu[0].buttons if " act " in b.command and not b.command.startswith(on_rows)]
    expect("menu", [label for _, label, _ in offered], [each for each in acting if each != mod.said("mod.button.more")])
    for action, label, aims in offered if is_gm else ():
        quick = find_button(menu, label)
        _expect_command(mod, action, quick.command, aims=aims, asks_all=False)
        _expect_command(mod, action, mod.full_form(menu, quick).command, aims=aims, asks_all=True)


def check_menus(mod: ModDriver) -> None:
    """Check the menus from the Mod's first start, then in each language."""
    world = mod.lay_three()
    player = controller(world["fighters"][0])
    posts = mod.sandbox.do(("restart", {"Another": 1}))
    fresh = fresh_state(1 if mod.is_first_release else 2, mod.game.languages[0])
    expect("state", {"Another": 1, mod.name: fresh}, mod.sandbox.seen["state"])
    expect("ready", [GM], [each.to for each in posts])
    for language in reversed(mod.game.languages):
        posts = mod.sandbox.send(GM, find_button(posts, mod.game.texts(language)["mod.language"]).command)
        mod.speak(language)
        expect("help", (mod.said("title"), mod.said("mod.help")), posts[0].rows[:2])
        general = [each.command.split()[1] for each in posts[0].buttons if not re.search(" (act|set) ", each.command)]
        expect(
            "help",
            [
                "menu",
                *["board"] * bool(mod.game.board.sections),
                *["start"] * mod.game.has_fights,
                *["request"] * (not mod.is_first_release and bool(_offered(mod, own=True, is_gm=False))),
                "undo",
                "ask",
                "install",
                "import",
                *["selftest"] * (not mod.is_first_release),
                *["language"] * len(mod.game.languages),
            ],
            general,
        )
        own = mod.type(player, "help")
        expect(
            "help",
            [mod.said("mod.button.menu"), *[mod.said("label.board")] * bool(mod.game.board.sections)],
            [each.label for each in own[0].buttons if " act " not in each.command],
        )
        _expect_actions(mod, posts, own=False, is_gm=True)
        _expect_actions(mod, own, own=False, is_gm=False)
        _expect_actions(mod, mod.click(GM, posts, "menu", _HERO), own=True, is_gm=True)
        menu = mod.click(player, own, "menu", _HERO)
        _expect_actions(mod, menu, own=True, is_gm=False)
        expect(
            "menu",
            (world["fighters"][0]["name"], []),
            (menu[0].rows[0], [each for each in menu[0].buttons if each.command.split()[1] == "set"]),
        )
    for waits in (True, False):
        posts = mod.sandbox.send(GM, _switch(mod, posts, mod.said("mod.ask_gm"), " ask ", BOOL, not waits).command)
        expect("ask", waits, mod.saved["askGm"])

    # A name that no whisper can hold.
    for name in ('Jo "Ace"', "[[Jo]]", "@{Jo}"):
        mod.sandbox.edit(STRANGER, {"_displayname": name})
        expect(name, [EVERYONE], [each.to for each in mod.type(STRANGER, "")])
    newer = {mod.name: {"version": 99}}
    [post] = mod.sandbox.do(("restart", newer))
    expect("state", (GM, (mod.said("mod.error.newer_state"),), []), (post.to, post.rows, mod.type(GM, "")))
    expect("state", newer, mod.sandbox.seen["state"])


def _switch(mod: ModDriver, menu: Sequence[Post], label: str, word: str, kind: Kind, plain: Any) -> Button:
    """The button that shows a value after its label."""
    row = f"{label} {mod.texts.value(kind, plain) or '-'}"
    expect(word, row, row if row in menu[0].rows else menu[0].rows)
    buttons = [each for each in menu[0].buttons if word in each.command]
    expect(word, 1, len(buttons))
    return buttons[0]


def _switches(game: Game, model: type[Record]) -> list[FieldSpec]:
    """What the GM must be able to set: each number and choice that play changes, as an extra has no sheet."""
    roles = (Role.STATE, Role.TRAIT) if model is game.scene else (Role.STATE,)
    specs = (spec for spec in fields_of(model).values() if spec.role in roles and spec.name not in game.sheet.hidden)
    return [spec for spec in specs if spec.kind.is_numeric]


def check_switches(mod: ModDriver) -> None:
    game = mod.game
    for language in mod.game.languages[: 1 if mod.quick else None]:
        world = mod.lay_three(language)
        scene = dict(world["scene"])
        for id, model, values in (("scene", game.scene, scene), ("fighter", game.fighter, world["fighters"][1])):
            menu = mod.type(GM, "menu" if id == "fighter" else "", _EXTRA)
            own = fields_of(model_of(game, values) if id == "fighter" else model)
            expect(
                "set",
                [],
                [
                    each.command
                    for each in menu[0].buttons
                    for spec in _switches(game, model)
                    if spec.name not in own and f" {spec.name} " in each.command
                ],
            )
            for spec in (each for each in _switches(game, model) if each.name in own):
                label = mod.said(f"field.{id}.{spec.name}")
                button = _switch(mod, menu, label, f" {spec.name} ", spec.kind, values[spec.name])
                values[spec.name] = spec.kind.other(values[spec.name], spec.limits)
                menu = _set(mod, button, label, spec.kind, values[spec.name])
                _switch(mod, menu, label, f" {spec.name} ", spec.kind, values[spec.name])
        expect("set", scene, mod.observe().scene)
        mod.expect_state("set", world["fighters"])
        label = mod.texts["page.side"]
        button = _switch(mod, menu, label, " side ", INT, 1)
        _switch(mod, _set(mod, button, label, INT, 9), label, " side ", INT, 9)
    for typed in ("10", "-1", "1.5", "x1", "1x", "-"):
        mod.refused(
            GM, f"set {_EXTRA} side {typed}", "mod.error.not_a_number", label=label, typed=typed, least=0, most=9
        )


def _set(mod: ModDriver, button: Button, label: str, kind: Kind, plain: Any) -> list[Post]:
    answer = mod.answering({label: (kind, plain)})
    return mod.sandbox.send(GM, mod.sandbox.expanded(button.command, answer=answer))


def check_commands(mod: ModDriver) -> None:
    """Whatever is typed, and by whom, gets a refusal that says why."""
    mod.lay_three()
    for words in (*_GM_COMMANDS.split(), *(() if mod.is_first_release else ("turn", "health", "force", "request"))):
        mod.refused(STRANGER, words, "mod.error.gm_only")
    for words in ("nonsense", "constructor", "__proto__", "act", "act toString", "set", f"set {_HERO} name x", '{"a":'):
        mod.refused(GM, words, "mod.error.unknown")
    for words in ("answer", "answer constructor 1", "answer 1 true --note"):
        mod.refused(GM, words, "mod.error.used")
    if not mod.is_first_release:
        mod.refused(GM, "force 1", "mod.error.used")
        mod.refused(GM, "turn", "mod.error.no_fight" if mod.game.has_fights else "mod.error.no_fights")
        for typed in ("", "1.5", "3x", "x3"):
            mod.refused(GM, f"health {typed}", "mod.error.not_health", _HERO, typed=typed)
    mod.refused(GM, "change 1 0 x", "mod.error.too_late")
    mod.refused(GM, "language constructor", "mod.error.not_a_choice", label="language", typed="constructor")
    mod.refused(GM, "ask", "mod.error.not_a_choice", label="ask", typed="")
    mod.refused(GM, "set nobody side 1", "mod.error.no_fighter")
    mod.refused(STRANGER, "menu", "mod.error.not_yours", _HERO)
    mod.refused(STRANGER, "menu", "mod.error.no_fighter")
    for player, content in ((GM, f"{mod.command}x"), (GM, f" {mod.command}"), ("API", mod.command), (GM, "!")):
        expect(content, [], mod.sandbox.send(player, content))


def check_bounds(mod: ModDriver) -> None:
    """Each number that can be typed has the rules' own bounds, which its refusal names."""
    mod.lay_three()
    specs = [*_switches(mod.game, mod.game.scene), *_switches(mod.game, mod.game.fighter)]
    parameters = [each for action in mod.game.actions.values() for each in action.parameters]
    if not any(kind.has_bounds for kind in [each.kind for each in specs] + [each.kind for each in parameters]):
        raise NotReachedError(msg("the game has no number to type"))
    for action in mod.game.actions.values():
        inputs = sample_inputs(action, len(mod.fighters), Random(0))
        player, command = mod.command_for(action.id, inputs)
        for each in (each for each in action.parameters if each.kind.has_bounds):
            bounds = {"least": each.bounds.least, "most": each.bounds.most}
            words, label = f"{_without(command, each.name)} --{each.name} -", mod.said(f"input.{each.name}")
            posts = mod.sandbox.send(player, words)
            mod.expect_only(words, posts, player, "mod.error.not_a_number", label=label, typed="-", **bounds)
    for id, model, holder in (("scene", mod.game.scene, "scene"), ("fighter", mod.game.fighter, _EXTRA)):
        own = fields_of(model_of(mod.game, mod.fighters[1]) if id == "fighter" else model)
        for spec in (each for each in _switches(mod.game, model) if each.kind.has_bounds and each.name in own):
            bounds = {"least": spec.limits.least, "most": spec.limits.most}
            words, label = f"set {holder} {spec.name} -", mod.said(f"field.{id}.{spec.name}")
            mod.expect_only(words, mod.type(GM, words), GM, "mod.error.not_a_number", label=label, typed="-", **bounds)


def _without(command: str, number: str) -> str:
    """The command less one of its numbers. The Mod refuses an input that follows a text and comes twice."""
    return re.sub(rf" --{number} \S+", "", command)


def check_typed_actions(mod: ModDriver) -> None:
    """The selected token acts, a number may have a plus sign, and a wrong input is named."""
    actions = mod.game.actions
    numbers = {
        id: each
        for id, action in actions.items()
        for each in action.parameters
        if each.kind.has_bounds and not each.bounds.measured
    }
    lack = msg("no fighter’s action takes a number above 0")
    taking = (each for each in mod.examples if each.move.id in numbers and "me" in each.inputs)
    example = first((each for each in taking if each.inputs[numbers[each.move.id].name] > 0), lack)
    move = example.move
    parameter, me = numbers[move.id], token_id(example.inputs["me"])
    mod.lay(example.world)
    player, command = mod.command_for(move.id, example.inputs)
    command, bounds = command.replace(f" --me {me}", ""), parameter.bounds
    mod.refused(GM, command, "mod.error.no_fighter" if mod.is_first_release else "mod.error.who_acts")
    mod.refused(player, f"{command} --me nobody", "mod.error.no_fighter")
    values = {"label": mod.said(f"input.{parameter.name}"), "least": bounds.least, "most": bounds.most}
    command, typed = _without(command, parameter.name), str(bounds.most + 1)
    mod.refused(player, f"{command} --{parameter.name} {typed}", "mod.error.not_a_number", me, typed=typed, **values)
    signed = f"{command} --{parameter.name}  +{example.inputs[parameter.name]} "
    mod.expect_move(move, mod.play(move, (player, signed, [me])))


def _bodies(macros: Sequence[Plain]) -> list[str]:
    return sorted("".join(each["action"].split()) for each in macros)


def _expect_free_macros(mod: ModDriver, installed: Sequence[Plain]) -> None:
    """The installed macros must be those that a free account pastes, from the same export."""
    free = shipped_macros(mod.shipped, mod.game, mod.language)
    wanted = [(each.name, False, "all" if each.roll else "") for each in free]
    expect("install", wanted, [(each["name"], each["istokenaction"], each["visibleto"]) for each in installed])
    for macro, each in zip(free, installed, strict=True):
        pasted = mod.shipped.text(macro_path(mod.language, macro.id))
        expect(macro.name, _bodies([{"action": pasted}]), _bodies([each]))


def check_macros(mod: ModDriver) -> None:
    """A second install, in another language, rewrites the first one's macros, and no others."""
    mod.lay_three()
    ids = None
    for language in mod.game.languages:
        mod.speak(language)
        posts = mod.click(GM, mod.type(GM, f"language {language}"), "install")
        macros = mod.sandbox.seen["macro"]
        names = [each["name"] for each in macros]
        mod.expect_only("install", posts, GM, "mod.installed", names=mod.listed(names))
        expect("install", ids or len(macros), [each["_id"] for each in macros] if ids else len(set(names)))
        expect("install", [], [name for name in names if not re.fullmatch(r"[\w-]+", name)])
        ids = [each["_id"] for each in macros]
        own = [each for each in macros if each["action"].startswith(mod.command)]
        _expect_free_macros(mod, [each for each in macros if each not in own])
        offered = _offered(mod, own=True, is_gm=False, for_all=True)
        expect("install", [mod.command, f"{mod.command} menu"], [each["action"] for each in own[:2]])
        wanted = [(False, "all"), *[(True, "all")] * (len(offered) + 1)]
        expect("install", wanted, [(each["istokenaction"], each["visibleto"]) for each in own])
        for (action, label, aims), macro in zip(offered, own[2:], strict=True):
            # A name loses its label's accents and marks.
            plain = [word for word in label.split() if word.isascii() and word.isalnum()]
            expect("install", plain, [word for word in plain if word in macro["name"]])
            _expect_command(mod, action, macro["action"], aims=aims, asks_all=False)

    saved, theirs = mod.saved, {"_type": "macro", "_id": "-Theirs", "_playerid": GM, "name": names[0], "action": "Hi"}
    saved["macros"] = saved["macros"] | {"dropped": "-Old", "gone": "-Gone"}
    old = theirs | {"_id": "-Old", "name": "Old"}
    mod.sandbox.do(("destroy", macros[0]["_id"]), ("add", theirs), ("add", old), ("restart", {mod.name: saved}))
    mod.expect_only("install", mod.type(GM, "install")[1:], GM, "mod.skipped", names=names[0])
    expect("install", _bodies([*macros[1:], theirs]), _bodies(mod.sandbox.seen["macro"]))
