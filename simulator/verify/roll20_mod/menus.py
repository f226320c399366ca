"""Checks of what the Mod offers and refuses: menus, buttons, switches, macros, characters and bad commands."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from exporters.roll20.mod.files import MANIFEST
from exporters.roll20.paths import macro_path
from hybor_core.engine.declarations import Action, choices_of
from hybor_core.engine.fields import Role, resolve
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import FieldSpec, Kind, fields_of
from hybor_core.engine.records import Record
from hybor_core.engine.world import Plain, encode
from hybor_core.language import LANGUAGES, tr
from simulator.platforms.roll20_macros.interpreter import Query
from simulator.platforms.roll20_mod.sandbox import EVERYONE, GM, Button, Post
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.roll20.listing import shipped_macros
from simulator.verify.roll20_mod.campaign import STRANGER, controller, token_id
from simulator.verify.roll20_mod.platform import as_read, find_button
from simulator.verify.roll20_mod.questions import found
from simulator.verify.roll20_mod.trial import Trial
from simulator.verify.samples import sample_inputs

_GM_COMMANDS = "start round join leave end change undo set ask language remind cancel install import"
_HERO, _EXTRA = token_id(0), token_id(1)


def check_texts(trial: Trial) -> None:
    """The manifest has what Roll20's library of scripts asks for."""
    manifest = trial.shipped.json(MANIFEST)
    for key in ("name", "script", "version", "description", "authors", "roll20userid"):
        expect(f"{MANIFEST}: {key}", "str", type(manifest.get(key)).__name__)


def _typed(plain: Any) -> str:
    return "-" if plain is None else str(plain).lower()


def _options(trial: Trial, kind: Kind) -> dict[str, str]:
    choices = [*choices_of(kind), *[None] * kind.optional] if kind.tag in ("bool", "enum") else []
    plain = [encode(kind, each) for each in choices]
    return {as_read(trial.texts.value(kind, each)) or "-": _typed(each) for each in plain}


def _as_read(options: Mapping[str, str]) -> dict[str, str]:
    return {as_read(label): value for label, value in options.items()}


def _expect_command(trial: Trial, action: Action[...], text: str, *, aims: bool, asks_all: bool) -> None:
    """A button or a macro asks for inputs by their names, offers every choice, and starts from the defaults."""
    asked: list[Query] = []
    sent = trial.sandbox.expanded(text, [_HERO], _EXTRA, asked.append)
    head, *rest = re.split(r" --(\w+) ?", sent)
    given, queries = dict(zip(rest[::2], rest[1::2], strict=True)), {as_read(each.prompt): each for each in asked}
    expect(text, f"{trial.command} act {action.id}", head.strip())
    for each in action.parameters:
        value = given.pop(each.name, None)
        if each.kind.tag == "fighter":
            expect(text, _HERO if each.name == "me" else _EXTRA if aims or each.required else None, value)
        elif value is not None or asks_all or (each.required and not each.bounds.measured):
            query, options = queries.get(as_read(trial.input_label(each))), _options(trial, each.kind)
            expect(text, options, query and _as_read(query.options) if len(options) != 1 else options)
            if not each.required:
                default = encode(each.kind, each.default)
                wanted = (
                    "" if each.bounds.measured else as_read(default) if each.kind.tag == "text" else _typed(default)
                )
                expect(text, wanted, value and as_read(value))
    expect(text, {}, given)


def _offered(trial: Trial, *, own: bool, is_gm: bool) -> list[tuple[Action[...], str, bool]]:
    """Each action's buttons: the label, and whether it aims at a target."""
    offered = []
    for action in trial.game.actions.values():
        if own == any(each.name == "me" for each in action.parameters) and (is_gm or not action.gm):
            label = trial.said(f"action.{action.id}")
            offered.append((action, label, True))
            if any(each.kind.tag == "fighter" and not each.required for each in action.parameters):
                offered.append((action, trial.texts.fill("page.no_target", {"action": label}), False))
    return offered


def _expect_actions(trial: Trial, menu: Sequence[Post], *, own: bool, is_gm: bool) -> None:
    offered = _offered(trial, own=own, is_gm=is_gm)
    acting = [each.label for each in menu[0].buttons if " act " in each.command]
    expect(
        "menu", [label for _, label, _ in offered], [each for each in acting if each != trial.said("mod.button.more")]
    )
    for action, label, aims in offered if is_gm else ():
        quick = find_button(menu, label)
        _expect_command(trial, action, quick.command, aims=aims, asks_all=False)
        _expect_command(trial, action, trial.full_form(menu, quick).command, aims=aims, asks_all=True)


def check_menus(trial: Trial) -> None:
    """From a first start, through each language."""
    world = trial.lay_three()
    player = controller(world["fighters"][0])
    posts = trial.sandbox.do(("restart", {"Another": 1}))
    fresh = {"version": 1, "language": "en", "askGm": False, "fight": {"page": "", "round": 0, "members": []}}
    fresh |= {"scene": {}, "kept": {}, "tickets": 0, "cards": {}, "last": None, "macros": {}}
    expect("state", {"Another": 1, trial.name: fresh}, trial.sandbox.seen["state"])
    expect("ready", [GM], [each.to for each in posts])
    for language in reversed(LANGUAGES):
        posts = trial.sandbox.send(GM, find_button(posts, trial.game.texts(language)["mod.language"]).command)
        trial.speak(language)
        expect("help", (trial.said("title"), trial.said("mod.help")), posts[0].rows[:2])
        general = [each.command.split()[1] for each in posts[0].buttons if not re.search(" (act|set) ", each.command)]
        expect("help", ["menu", "start", "undo", "ask", "install", "import", *["language"] * len(LANGUAGES)], general)
        own = trial.type(player, "help")
        expect(
            "help",
            [trial.said("mod.button.menu")],
            [each.label for each in own[0].buttons if " act " not in each.command],
        )
        _expect_actions(trial, posts, own=False, is_gm=True)
        _expect_actions(trial, own, own=False, is_gm=False)
        _expect_actions(trial, trial.click(GM, posts, "menu", _HERO), own=True, is_gm=True)
        menu = trial.click(player, own, "menu", _HERO)
        _expect_actions(trial, menu, own=True, is_gm=False)
        expect(
            "menu",
            (world["fighters"][0]["name"], []),
            (menu[0].rows[0], [each for each in menu[0].buttons if " set " in each.command]),
        )
    for waits in (True, False):
        posts = trial.sandbox.send(
            GM, _switch(trial, posts, trial.said("mod.ask_gm"), " ask ", Kind("bool"), not waits).command
        )
        expect("ask", waits, trial.saved["askGm"])

    # A name that no whisper can hold.
    for name in ('Jo "Ace"', "[[Jo]]", "@{Jo}"):
        trial.sandbox.edit(STRANGER, {"_displayname": name})
        expect(name, [EVERYONE], [each.to for each in trial.type(STRANGER, "")])
    newer = {trial.name: {"version": 2}}
    [post] = trial.sandbox.do(("restart", newer))
    expect("state", (GM, (trial.said("mod.error.newer_state"),), []), (post.to, post.rows, trial.type(GM, "")))
    expect("state", newer, trial.sandbox.seen["state"])


def _switch(trial: Trial, menu: Sequence[Post], label: str, word: str, kind: Kind, plain: Any) -> Button:
    """The button that shows a value after its label."""
    row = f"{label} {trial.texts.value(kind, plain) or '-'}"
    expect(word, row, row if row in menu[0].rows else menu[0].rows)
    buttons = [each for each in menu[0].buttons if word in each.command]
    expect(word, 1, len(buttons))
    return buttons[0]


def _another(spec: FieldSpec, plain: Any) -> Any:
    if spec.kind.tag == "int":
        return resolve(spec.declared.most) if plain == resolve(spec.declared.least) else plain - 1
    return next((each for each in (encode(spec.kind, one) for one in choices_of(spec.kind)) if each != plain), plain)


def _switches(game: Game, model: type[Record]) -> list[FieldSpec]:
    """An extra has no sheet, so the GM must be able to set each number and choice that play changes."""
    roles = (Role.STATE, Role.TRAIT) if model is game.scene else (Role.STATE,)
    specs = (spec for spec in fields_of(model).values() if spec.role in roles and spec.name not in game.sheet.hidden)
    return [spec for spec in specs if spec.kind.tag in ("int", "bool", "enum")]


def check_switches(trial: Trial) -> None:
    game = trial.game
    for language in LANGUAGES[: 1 if trial.quick else None]:
        world = trial.lay_three(language)
        scene = dict(world["scene"])
        for id, model, values in (("scene", game.scene, scene), ("fighter", game.fighter, world["fighters"][1])):
            menu = trial.type(GM, "menu" if id == "fighter" else "", _EXTRA)
            for spec in _switches(game, model):
                label = trial.said(f"field.{id}.{spec.name}")
                button = _switch(trial, menu, label, f" {spec.name} ", spec.kind, values[spec.name])
                values[spec.name] = _another(spec, values[spec.name])
                menu = _set(trial, button, label, spec.kind, values[spec.name])
                _switch(trial, menu, label, f" {spec.name} ", spec.kind, values[spec.name])
        expect("set", scene, trial.observe().scene)
        trial.expect_state("set", world["fighters"])
        label = trial.texts["page.side"]
        button = _switch(trial, menu, label, " side ", Kind("int"), 1)
        _switch(trial, _set(trial, button, label, Kind("int"), 9), label, " side ", Kind("int"), 9)
    for typed in ("10", "-1", "1.5", "x1", "1x", "-"):
        trial.refused(
            GM, f"set {_EXTRA} side {typed}", "mod.error.not_a_number", label=label, typed=typed, least=0, most=9
        )


def _set(trial: Trial, button: Button, label: str, kind: Kind, plain: Any) -> list[Post]:
    answer = trial.answering({label: (kind, plain)})
    return trial.sandbox.send(GM, trial.sandbox.expanded(button.command, answer=answer))


def check_commands(trial: Trial) -> None:
    """Whatever is typed, and by whom, gets a refusal that says why."""
    trial.lay_three()
    for words in _GM_COMMANDS.split():
        trial.refused(STRANGER, words, "mod.error.gm_only")
    for words in ("nonsense", "constructor", "__proto__", "act", "act toString", "set", f"set {_HERO} name x", '{"a":'):
        trial.refused(GM, words, "mod.error.unknown")
    for words in ("answer", "answer constructor 1", "answer 1 true --note"):
        trial.refused(GM, words, "mod.error.used")
    trial.refused(GM, "change 1 0 x", "mod.error.too_late")
    trial.refused(GM, "language constructor", "mod.error.not_a_choice", label="language", typed="constructor")
    trial.refused(GM, "ask", "mod.error.not_a_choice", label="ask", typed="")
    trial.refused(GM, "set nobody side 1", "mod.error.no_fighter")
    trial.refused(STRANGER, "menu", "mod.error.not_yours", _HERO)
    trial.refused(STRANGER, "menu", "mod.error.no_fighter")
    for player, content in ((GM, f"{trial.command}x"), (GM, f" {trial.command}"), ("API", trial.command), (GM, "!")):
        expect(content, [], trial.sandbox.send(player, content))
    for action in trial.game.actions.values():
        inputs = sample_inputs(action, len(trial.fighters), Random(0))
        if action.gm or "me" in inputs:
            command = trial.command_for(action.id, inputs)[1]
            trial.refused(STRANGER, command, "mod.error.gm_only" if action.gm else "mod.error.not_yours")


def check_bounds(trial: Trial) -> None:
    """Each number that can be typed has the rules' own bounds, which its refusal names."""
    trial.lay_three()
    specs = [*_switches(trial.game, trial.game.scene), *_switches(trial.game, trial.game.fighter)]
    parameters = [each for action in trial.game.actions.values() for each in action.parameters]
    if not any(each.kind.tag == "int" for each in (*specs, *parameters)):
        raise NotReachedError(tr("the game has no number to type", "le jeu n’a aucun nombre à saisir"))
    for action in trial.game.actions.values():
        inputs = sample_inputs(action, len(trial.fighters), Random(0))
        player, command = trial.command_for(action.id, inputs)
        for each in (each for each in action.parameters if each.kind.tag == "int"):
            bounds = {"least": each.bounds.least, "most": each.bounds.most}
            words, label = f"{command} --{each.name} -", trial.said(f"input.{each.name}")
            posts = trial.sandbox.send(player, words)
            trial.expect_only(words, posts, player, "mod.error.not_a_number", label=label, typed="-", **bounds)
    for id, model, holder in (("scene", trial.game.scene, "scene"), ("fighter", trial.game.fighter, _EXTRA)):
        for spec in (each for each in _switches(trial.game, model) if each.kind.tag == "int"):
            bounds = {"least": resolve(spec.declared.least), "most": resolve(spec.declared.most)}
            words, label = f"set {holder} {spec.name} -", trial.said(f"field.{id}.{spec.name}")
            trial.expect_only(
                words, trial.type(GM, words), GM, "mod.error.not_a_number", label=label, typed="-", **bounds
            )


def check_refusals(trial: Trial) -> None:
    example = trial.examples.find(lambda each: each.refusal)
    if not example:
        raise NotReachedError(tr("no action was found that the rules refuse", "aucune action refusée par les règles"))
    trial.lay(example.world, "fr")
    player, command = trial.command_for(example.action, example.inputs)
    trial.sandbox.do(*trial.placing(example.action, example.inputs))
    trial.refused(player, command, example.refusal)


def check_typed_actions(trial: Trial) -> None:
    """The selected token acts, a number may have a plus sign, and a wrong input is named."""
    actions = trial.game.actions
    numbers = {
        id: each
        for id, action in actions.items()
        for each in action.parameters
        if each.kind.tag == "int" and not each.bounds.measured
    }
    example, move = found(
        trial,
        lambda each, _: each.action in numbers and "me" in each.inputs and each.inputs[numbers[each.action].name] > 0,
        tr("no fighter’s action takes a number above 0", "aucune action de combattant ne prend de nombre positif"),
    )
    parameter, me = numbers[move.id], token_id(example.inputs["me"])
    trial.lay(example.world)
    player, command = trial.command_for(move.id, example.inputs)
    command, bounds = command.replace(f" --me {me}", ""), parameter.bounds
    trial.refused(player, command, "mod.error.no_fighter")
    trial.refused(player, f"{command} --me nobody", "mod.error.no_fighter")
    values = {"label": trial.said(f"input.{parameter.name}"), "least": bounds.least, "most": bounds.most}
    typed = str(bounds.most + 1)
    trial.refused(player, f"{command} --{parameter.name} {typed}", "mod.error.not_a_number", me, typed=typed, **values)
    signed = f"{command}  --{parameter.name}  +{example.inputs[parameter.name]} "
    trial.expect_move(move, trial.play(move, (player, signed, [me])))


def _bodies(macros: Sequence[Plain]) -> list[str]:
    return sorted("".join(each["action"].split()) for each in macros)


def _expect_free_macros(trial: Trial, installed: Sequence[Plain]) -> None:
    """They are those that a free account pastes, from the same export."""
    free = shipped_macros(trial.shipped, trial.game, trial.language)
    wanted = [(each.name, False, "all" if each.roll else "") for each in free]
    expect("install", wanted, [(each["name"], each["istokenaction"], each["visibleto"]) for each in installed])
    for macro, each in zip(free, installed, strict=True):
        pasted = trial.shipped.text(macro_path(trial.language, macro.id))
        expect(macro.name, _bodies([{"action": pasted}]), _bodies([each]))


def check_macros(trial: Trial) -> None:
    """A second install, in another language, rewrites the first one's macros, and no others."""
    trial.lay_three()
    ids = None
    for language in LANGUAGES:
        trial.speak(language)
        posts = trial.click(GM, trial.type(GM, f"language {language}"), "install")
        macros = trial.sandbox.seen["macro"]
        names = [each["name"] for each in macros]
        trial.expect_only("install", posts, GM, "mod.installed", names=", ".join(names))
        expect("install", ids or len(macros), [each["_id"] for each in macros] if ids else len(set(names)))
        expect("install", [], [name for name in names if not re.fullmatch(r"[\w-]+", name)])
        ids = [each["_id"] for each in macros]
        own = [each for each in macros if each["action"].startswith(trial.command)]
        _expect_free_macros(trial, [each for each in macros if each not in own])
        offered = _offered(trial, own=True, is_gm=False)
        expect("install", [trial.command, f"{trial.command} menu"], [each["action"] for each in own[:2]])
        wanted = [(False, "all"), *[(True, "all")] * (len(offered) + 1)]
        expect("install", wanted, [(each["istokenaction"], each["visibleto"]) for each in own])
        for (action, _, aims), macro in zip(offered, own[2:], strict=True):
            _expect_command(trial, action, macro["action"], aims=aims, asks_all=False)

    saved, theirs = trial.saved, {"_type": "macro", "_id": "-Theirs", "_playerid": GM, "name": names[0], "action": "Hi"}
    saved["macros"] = saved["macros"] | {"dropped": "-Old", "gone": "-Gone"}
    old = theirs | {"_id": "-Old", "name": "Old"}
    trial.sandbox.do(("destroy", macros[0]["_id"]), ("add", theirs), ("add", old), ("restart", {trial.name: saved}))
    trial.expect_only("install", trial.type(GM, "install")[1:], GM, "mod.skipped", names=names[0])
    expect("install", _bodies([*macros[1:], theirs]), _bodies(trial.sandbox.seen["macro"]))
