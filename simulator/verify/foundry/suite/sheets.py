"""Data models, sheets, items and Active Effects."""

import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from selectolax.lexbor import LexborNode

from hybor_core.content import item_fields
from hybor_core.engine.fields import Role, resolve
from hybor_core.engine.kinds import FieldSpec, Kind, fields_of
from hybor_core.engine.parameters import result_of
from hybor_core.engine.world import Plain, blank_record, encode
from hybor_core.files.vocabulary import user_fields
from hybor_core.language import tr
from simulator.verify.foundry.storage import stored_fields
from simulator.verify.foundry.suite.tester import Tester

_PROBE_BOUNDS = """
  const made = await (isItem ? Item : Actor).create({ name: "New", type });
  const seen = { blank: made.toObject() };
  for (const [end, system] of Object.entries(beyond)) {
    await made.update({ system });
    seen[end] = made.toObject().system;
  }
  return seen;
"""


def new_documents(tester: Tester) -> None:
    """Each type starts at the core's defaults, and keeps its numbers within the core's bounds."""
    game = tester.game
    specs = fields_of(game.fighter)
    types = [(type, game.fighter, stored_fields(game)) for type in ("character", "npc")]
    for field in item_fields(game):
        types.append(
            (field, specs[field].kind.cls, [name for name in fields_of(specs[field].kind.cls) if name != "name"])
        )
    for type, model, names in types:
        numbers = {name: fields_of(model)[name].declared for name in names if fields_of(model)[name].kind.tag == "int"}
        least = {name: resolve(declared.least) for name, declared in numbers.items()}
        most = {name: resolve(declared.most) for name, declared in numbers.items()}
        beyond = {
            "least": {name: n - 1 for name, n in least.items()},
            "most": {name: n + 1 for name, n in most.items()},
        }
        seen = tester.run(_PROBE_BOUNDS, type=type, isItem=model is not game.fighter, beyond=beyond)
        blank, made = blank_record(model), seen["blank"]
        tester.expect(
            tr(f"{type}: defaults", f"{type} : les valeurs par défaut"),
            made["system"] | {"vtt": None},
            {name: blank[name] for name in names} | {"vtt": None},
        )
        tester.expect(
            tr(f"{type}: bounds", f"{type} : les bornes"),
            [{name: seen[end][name] for name in numbers} for end in beyond],
            [least, most],
        )
        tester.expect(
            tr(f"{type}: img", f"{type} : l’image"),
            made["img"],
            f"systems/{tester.platform.id}/icons/{'item' if type in specs else type}.svg",
        )
        if token := made.get("prototypeToken"):
            tester.expect(
                tr(f"{type}: token", f"{type} : le pion"),
                (token["actorLink"], token["disposition"]),
                (True, 1) if type == "character" else (False, -1),
            )
    tester.do("registrations")


def sheet_display(tester: Tester) -> None:
    """What a sheet works out, and who sees what."""
    world, game, texts = tester.lay_party(), tester.game, tester.texts
    for index, user in ((0, "ann"), (1, "gm")):
        me = tester.table(world).fighters[index]
        tester.do("sheet", user, index)
        titles = [texts[f"label.{section.id}"] for section in game.sheet.sections]
        tester.expect("sections", tester.read(user, "window", "[data-section] > h3")[: len(titles)], titles)
        derived = [texts.value(result_of(rule), encode(result_of(rule), rule(me))) for rule in game.sheet.derived]
        shown = [tester.read(user, "window", f'output[name="{rule.__name__}"]') for rule in game.sheet.derived]
        tester.expect("derived values", shown, [[each] for each in derived])
        statuses = [texts[f"label.{status.id}"] for status in game.sheet.statuses if status.holds(me)]
        tester.expect("statuses", tester.read(user, "window", "[data-status]"), statuses)
        takes_me = {id: any(each.name == "me" for each in action.parameters) for id, action in game.actions.items()}
        offered = [id for id, action in game.actions.items() if not action.gm or (user == "gm" and takes_me[id])]
        tester.expect(
            "actions",
            sorted(tester.read(user, "window", "nav button")),
            sorted(texts[f"action.{id}"] for id in offered),
        )
    tester.run("await fighters[1].token.baseActor.update({ ownership: { ann: 1, bob: 2 } });")
    tester.do("sheet", "ann", 1)
    tester.expect("a limited view", tester.read("ann", "window", "[data-section], nav"), [])
    tester.do("sheet", "bob", 1)
    tester.expect("an observer’s view", tester.read("bob", "window", "input:not([disabled])"), [])


def _leaves(
    tester: Tester, spec: FieldSpec, kind: Kind, path: str, value: Any
) -> Iterator[tuple[str, FieldSpec, Kind, Any]]:
    if kind.tag == "record":
        for name, inner in fields_of(kind.cls).items():
            yield from _leaves(tester, inner, inner.kind, f"{path}.{name}", value[name])
    elif kind.tag == "list":
        for at, entry in enumerate(value):
            yield from _leaves(tester, spec, kind.element, f"{path}.{at}", entry)
    elif kind.tag == "map":
        yield from (
            (f"{path}.{key}", spec, kind.element, value.get(key)) for key in tester.game.usual_keys().get(spec.name, [])
        )
    elif kind.tag not in ("fighter", "set"):
        yield path, spec, kind, value


def shown_in(control: LexborNode) -> Any:
    """The value that a control shows."""
    attributes = control.attributes
    if control.tag == "select":
        return [json.loads(option.attributes["value"] or "") for option in control.css("[selected]")] or None
    if attributes.get("type") == "checkbox":
        return "checked" in attributes
    value = attributes.get("value") or ""
    return (int(value) if value else None) if attributes.get("type") == "number" else value


def _another(control: LexborNode, spec: FieldSpec, kind: Kind, value: Any) -> Any:
    if control.tag == "select":
        offered = [json.loads(option.attributes["value"] or "") for option in control.css("option")]
        return next((each for each in offered if each != value), value)
    if kind.tag == "int":
        least, most = resolve(spec.declared.least), resolve(spec.declared.most)
        return least if value in (None, most) else value + 1
    return not value if kind.tag == "bool" else ' <b>"{who}" '


def _put(source: Plain, path: str, value: Any) -> None:
    holder: Any = source
    *keys, last = path.split(".")
    for key in keys:
        holder = holder[int(key) if isinstance(holder, list) else key]
    holder[int(last) if isinstance(holder, list) else last] = value


def _edit_each(tester: Tester, user: str, document: str, specs: dict[str, FieldSpec]) -> None:
    """Every field is on the open sheet, and an edit changes that field alone."""

    def stored() -> Plain:
        return dict(
            tester.run(f"const {{ name, img, system }} = {document}.toObject(); return {{ name, img, system }};")
        )

    expected = stored()
    controls = {node.attributes["data-path"]: node for node in tester.find(user, "window", "input[data-path], select")}
    for name, top in specs.items():
        for path, spec, kind, value in _leaves(
            tester, top, top.kind, f"system.{name}", deepcopy(expected["system"][name])
        ):
            control = controls.get(path)
            tester.expect(
                path, control and shown_in(control), [value] if control and control.tag == "select" else value
            )
            new = _another(control, spec, kind, value) if control else None
            tester.do("enter", user, "window", f'[data-path="{path}"]', new)
            _put(expected, path, new)
            tester.expect(path, stored(), expected)
    for path, typed in (("name", "Renamed"), ("system.vtt.notes", "One\n<i>two</i>")):
        tester.do("enter", user, "window", f'[data-path="{path}"]', typed)
        _put(expected, path, typed)
    tester.do("enter", user, "window", '[data-path="name"]', " ")
    tester.do("submit", user)
    tester.do("click", user, "window", '[data-action="pickImage"]')
    tester.expect("name, notes and picture", stored(), expected | {"img": "picked.webp"})
    tester.expect("notes", tester.read(user, "window", "textarea"), ["One\n<i>two</i>"])


def _plain_fields(tester: Tester) -> dict[str, FieldSpec]:
    sheet, stored = tester.game.sheet, stored_fields(tester.game)
    apart = {*sheet.hidden, *(gauge.spent for gauge in sheet.gauges)}
    return {
        name: spec for name, spec in user_fields(tester.game.fighter).items() if name in stored and name not in apart
    }


def sheet_fields(tester: Tester) -> None:
    tester.lay_party()
    tester.do("sheet", "ann", 0)
    specs = _plain_fields(tester)
    labels = tester.read("ann", "window", "[data-section] :is(span, h4, .rules-shortcut)")
    for name, spec in specs.items():
        label = tester.texts[f"field.fighter.{name}"]
        tester.expect(f"system.{name}", label in {each.rstrip("+ \n") for each in labels} and label, label)
        if spec.kind.tag == "int":
            for typed, kept in ((10**7, spec.declared.most), (-(10**7), spec.declared.least)):
                tester.do("enter", "ann", "window", f'[data-path="system.{name}"]', typed)
                tester.expect(f"system.{name}", tester.source(0)["system"][name], resolve(kept))
    tester.lay_party()
    tester.do("sheet", "ann", 0)
    _edit_each(tester, "ann", "fighters[0]", specs)


def lists_and_maps(tester: Tester) -> None:
    tester.lay_party()
    tester.do("sheet", "ann", 0)
    for name, spec in _plain_fields(tester).items():
        path, before = f'[data-path="system.{name}"]', tester.source(0)["system"][name]
        if spec.kind.tag == "list":
            tester.do("click", "ann", "window", f'[data-action="addEntry"]{path}')
            added = tester.source(0)["system"][name]
            tester.expect(f"system.{name}", (added[:-1], len(added)), (before, len(before) + 1))
            if spec.kind.element.tag == "record":
                tester.expect(f"system.{name}", added[-1], blank_record(spec.kind.element.cls))
            at = len(before) // 2
            tester.do("click", "ann", "window", f'[data-action="removeEntry"]{path}[data-at="{at}"]')
            tester.expect(f"system.{name}", tester.source(0)["system"][name], added[:at] + added[at + 1 :])
        elif spec.kind.tag == "map":
            usual = [
                tester.texts[f"key.{name}.{key}"].upper()
                for key in tester.game.usual_keys().get(name, [])
                if key in before
            ]
            for typed in (" St. Elm ", " ", *usual[:1]):
                tester.do("enter", "ann", "window", path, typed)
            own = {"St. Elm": max(0, resolve(spec.declared.least))}
            tester.expect(f"system.{name}", tester.platform.observe().fighters[0][name], before | own)
            tester.do("enter", "ann", "window", f'[data-path="system.{name}.St\u2024 Elm"]', "")
            tester.expect(f"system.{name}", tester.platform.observe().fighters[0][name], before)


def gauges(tester: Tester) -> None:
    world = tester.lay_party()
    tester.do("sheet", "ann", 0)
    for gauge in tester.game.sheet.gauges:
        size, place = gauge.size(tester.table(world).fighters[0]), f'[data-gauge="{gauge.id}"]'
        tester.run("await fighters[0].update({ system });", system={gauge.spent: 0})
        for spent in (size, size - 1) if size else ():
            if gauge.boxes:
                tester.do("click", "ann", "window", f'{place} [aria-label="{size}"]')
                boxes = [
                    box.attributes["aria-checked"] == "true" for box in tester.find("ann", "window", f"{place} button")
                ]
                tester.expect(gauge.id, boxes, [at < spent for at in range(size)])
            else:
                tester.do("enter", "ann", "window", f"{place} input", size - spent)
                tester.expect(
                    gauge.id, list(map(shown_in, tester.find("ann", "window", f"{place} input"))), [size - spent]
                )
            tester.expect(gauge.id, tester.source(0)["system"][gauge.spent], spent)


def items(tester: Tester) -> None:
    for field in item_fields(tester.game):
        world = tester.lay_party()
        model = fields_of(tester.game.fighter)[field].kind.cls
        empty, blank = blank_record(tester.game.fighter)[field], blank_record(model)

        def expect_held(index: int, record: Plain, field: str = field) -> None:
            held = tester.run("return fighters[at].system[field];", at=index, field=field)
            tester.expect(field, {name: held[name] for name in record}, record)
            tester.expect(field, tester.platform.observe().fighters[index][field], record)

        def named(name: str, blank: Plain = blank) -> Plain:
            return blank | {"name": name} if "name" in blank else blank

        for index, user in ((1, "gm"), (0, "ann")):
            tester.do("sheet", user, index)
            if world["fighters"][index][field] != empty:
                tester.do("click", user, "window", '[data-action="deleteDocument"]')
            expect_held(index, empty)
            for name in ("First", "Second"):
                uuid = tester.run("return (await Item.create({ name, type })).uuid;", name=name, type=field)
                tester.do("drop", user, {"type": "Item", "uuid": uuid})
            expect_held(index, named("First"))
            tester.expect(field, tester.read(user, "window", "[data-item-id] strong")[-2:], ["First", "Second"])
            second = tester.run("return fighters[at].items.getName('Second').id;", at=index)
            for held in (named("Second"), empty):
                tester.do("click", user, "window", f'[data-item-id="{second}"] [data-action="equip"]')
                expect_held(index, held)
        tester.do("click", "ann", "window", f'[data-action="createItem"][data-type="{field}"]')
        expect_held(0, named(tester.texts[f"field.fighter.{field}"]))
        specs = {name: spec for name, spec in fields_of(model).items() if name != "name"}
        _edit_each(tester, "ann", "fighters[0].items.contents.at(-1)", specs)
        tester.do("sheet", "ann", 0)
        tester.do("click", "ann", "window", '[data-item-id] [data-action="openDocument"]')
        tester.expect(field, len(tester.do("windows", "ann")), 2)


def effects(tester: Tester) -> None:
    """An effect on any number reaches the rules and the sheet, and is never stored."""
    world, game = tester.lay_party(), tester.game
    fighter = world["fighters"][0]
    traits = {name: spec for name, spec in fields_of(game.fighter).items() if spec.role is Role.TRAIT}
    leaves = [
        leaf
        for name, spec in traits.items()
        if spec.kind.tag != "list"
        for leaf in _leaves(tester, spec, spec.kind, name, fighter[name])
    ]
    raised = {path: (value or 0) + 1 for path, _, kind, value in leaves if kind.tag == "int"}
    changes = [{"key": f"system.{path}", "value": "1"} for path in raised]
    is_new = tester.platform.generation >= 14
    effect = (
        {"system": {"changes": [each | {"type": "add"} for each in changes]}}
        if is_new
        else {"changes": [each | {"mode": 2} for each in changes]}
    )
    before = tester.source(0)["system"]
    tester.do("sheet", "ann", 0)
    tester.do("click", "ann", "window", '[data-action="createEffect"]')
    tester.run("await fighters[0].effects.find(({ statuses }) => !statuses.size).update(effect);", "ann", effect=effect)
    tester.expect(
        "effects",
        tester.read("ann", "window", '[data-action="toggleEffect"] + button strong'),
        [tester.ui("new_effect")],
    )
    for path, value in raised.items():
        _put(fighter, path, value)
    me = tester.table(world).fighters[0]
    for rule in (rule for rule in game.sheet.derived if result_of(rule).tag == "int"):
        tester.expect(rule.__name__, tester.read("ann", "window", f'output[name="{rule.__name__}"]'), [str(rule(me))])
    for path in sorted(raised.keys() & _plain_fields(tester).keys()):
        control = f'[data-path="system.{path}"]'
        tester.expect(path, list(map(shown_in, tester.find("ann", "window", control))), [raised[path] - 1])
        tester.expect(path, tester.read("ann", "window", f"{control} + b"), [str(raised[path])])
    tester.do("submit", "ann")
    tester.expect("effects", tester.source(0)["system"], before)
    tester.do("click", "ann", "window", '[data-action="toggleEffect"]')
    tester.expect("effects", tester.read("ann", "window", ".rules-effective"), [])


def token_statuses(tester: Tester) -> None:
    """Whatever is clicked on a token, its icons end up saying what the rules say."""
    world, game = tester.lay_party(), tester.game
    for id in [*(status.id for status in game.sheet.statuses), "out", "blind"]:
        for options in ({}, {"active": True}, {"active": False}):
            tester.run("await fighters[0].toggleStatusEffect(id, options);", "ann", id=id, options=options)
            seen = tester.platform.observe()
            me = tester.table(
                world | {"fighters": [world["fighters"][0] | seen.fighters[0], *world["fighters"][1:]]}
            ).fighters[0]
            holding = [status.id for status in game.sheet.statuses if status.holds(me)] + ["out"] * game.turns.is_out(
                me
            )
            tester.expect(
                id,
                seen.statuses and seen.statuses[0],
                sorted(holding + ["blind"] * (id == "blind" and options.get("active", True))),
            )
