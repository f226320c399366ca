"""Data models, sheets, items and Active Effects."""

import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from selectolax.lexbor import LexborNode

from exporters.foundry.layout import item_fields, stored_fields
from hybor_core.engine.fields import Role, resolve
from hybor_core.engine.kinds import FieldSpec, Kind, fields_of
from hybor_core.engine.parameters import result_of
from hybor_core.engine.world import Plain, blank_record, encode
from hybor_core.files.vocabulary import user_fields
from hybor_core.language import tr
from simulator.verify.foundry.tour.visit import Visit

_PROBE_BOUNDS = """
  const made = await (isItem ? Item : Actor).create({ name: "New", type });
  const seen = { blank: made.toObject() };
  for (const [end, system] of Object.entries(beyond)) {
    await made.update({ system });
    seen[end] = made.toObject().system;
  }
  return seen;
"""


def new_documents(visit: Visit) -> None:
    """Each type starts at the core's defaults, and keeps its numbers within the core's bounds."""
    game = visit.game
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
        seen = visit.run(_PROBE_BOUNDS, type=type, isItem=model is not game.fighter, beyond=beyond)
        blank, made = blank_record(model), seen["blank"]
        visit.expect(
            tr(f"{type}: defaults", f"{type} : les valeurs par défaut"),
            made["system"] | {"vtt": None},
            {name: blank[name] for name in names} | {"vtt": None},
        )
        visit.expect(
            tr(f"{type}: bounds", f"{type} : les bornes"),
            [{name: seen[end][name] for name in numbers} for end in beyond],
            [least, most],
        )
        visit.expect(
            tr(f"{type}: img", f"{type} : l’image"),
            made["img"],
            f"systems/{visit.platform.id}/icons/{'item' if type in specs else type}.svg",
        )
        if token := made.get("prototypeToken"):
            visit.expect(
                tr(f"{type}: token", f"{type} : le pion"),
                (token["actorLink"], token["disposition"]),
                (True, 1) if type == "character" else (False, -1),
            )
    visit.do("registrations")


def sheet_display(visit: Visit) -> None:
    """What a sheet works out, and who sees what."""
    world, game, texts = visit.lay_party(), visit.game, visit.texts
    for index, user in ((0, "ann"), (1, "gm")):
        me = visit.table(world).fighters[index]
        visit.do("sheet", user, index)
        titles = [texts[f"label.{section.id}"] for section in game.sheet.sections]
        visit.expect("sections", visit.read(user, "window", "[data-section] > h3")[: len(titles)], titles)
        derived = [texts.value(result_of(rule), encode(result_of(rule), rule(me))) for rule in game.sheet.derived]
        shown = [visit.read(user, "window", f'output[name="{rule.__name__}"]') for rule in game.sheet.derived]
        visit.expect("derived values", shown, [[each] for each in derived])
        statuses = [texts[f"label.{status.id}"] for status in game.sheet.statuses if status.holds(me)]
        visit.expect("statuses", visit.read(user, "window", "[data-status]"), statuses)
        takes_me = {id: any(each.name == "me" for each in action.parameters) for id, action in game.actions.items()}
        offered = [id for id, action in game.actions.items() if not action.gm or (user == "gm" and takes_me[id])]
        visit.expect(
            "actions", sorted(visit.read(user, "window", "nav button")), sorted(texts[f"action.{id}"] for id in offered)
        )
    visit.run("await fighters[1].token.baseActor.update({ ownership: { ann: 1, bob: 2 } });")
    visit.do("sheet", "ann", 1)
    visit.expect("a limited view", visit.read("ann", "window", "[data-section], nav"), [])
    visit.do("sheet", "bob", 1)
    visit.expect("an observer’s view", visit.read("bob", "window", "input:not([disabled])"), [])


def _leaves(
    visit: Visit, spec: FieldSpec, kind: Kind, path: str, value: Any
) -> Iterator[tuple[str, FieldSpec, Kind, Any]]:
    if kind.tag == "record":
        for name, inner in fields_of(kind.cls).items():
            yield from _leaves(visit, inner, inner.kind, f"{path}.{name}", value[name])
    elif kind.tag == "list":
        for at, entry in enumerate(value):
            yield from _leaves(visit, spec, kind.element, f"{path}.{at}", entry)
    elif kind.tag == "map":
        yield from (
            (f"{path}.{key}", spec, kind.element, value.get(key)) for key in visit.game.usual_keys().get(spec.name, [])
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


def _edit_each(visit: Visit, user: str, document: str, specs: dict[str, FieldSpec]) -> None:
    """Every field is on the open sheet, and an edit changes that field alone."""

    def stored() -> Plain:
        return dict(
            visit.run(f"const {{ name, img, system }} = {document}.toObject(); return {{ name, img, system }};")
        )

    expected = stored()
    controls = {node.attributes["data-path"]: node for node in visit.find(user, "window", "input[data-path], select")}
    for name, top in specs.items():
        for path, spec, kind, value in _leaves(
            visit, top, top.kind, f"system.{name}", deepcopy(expected["system"][name])
        ):
            control = controls.get(path)
            visit.expect(path, control and shown_in(control), [value] if control and control.tag == "select" else value)
            new = _another(control, spec, kind, value) if control else None
            visit.do("enter", user, "window", f'[data-path="{path}"]', new)
            _put(expected, path, new)
            visit.expect(path, stored(), expected)
    for path, typed in (("name", "Renamed"), ("system.vtt.notes", "One\n<i>two</i>")):
        visit.do("enter", user, "window", f'[data-path="{path}"]', typed)
        _put(expected, path, typed)
    visit.do("enter", user, "window", '[data-path="name"]', " ")
    visit.do("submit", user)
    visit.do("click", user, "window", '[data-action="pickImage"]')
    visit.expect("name, notes and picture", stored(), expected | {"img": "picked.webp"})
    visit.expect("notes", visit.read(user, "window", "textarea"), ["One\n<i>two</i>"])


def _plain_fields(visit: Visit) -> dict[str, FieldSpec]:
    sheet, stored = visit.game.sheet, stored_fields(visit.game)
    apart = {*sheet.hidden, *(gauge.spent for gauge in sheet.gauges)}
    return {
        name: spec for name, spec in user_fields(visit.game.fighter).items() if name in stored and name not in apart
    }


def sheet_fields(visit: Visit) -> None:
    visit.lay_party()
    visit.do("sheet", "ann", 0)
    specs = _plain_fields(visit)
    labels = visit.read("ann", "window", "[data-section] :is(span, h4, .rules-shortcut)")
    for name, spec in specs.items():
        label = visit.texts[f"field.fighter.{name}"]
        visit.expect(f"system.{name}", label in {each.rstrip("+ \n") for each in labels} and label, label)
        if spec.kind.tag == "int":
            for typed, kept in ((10**7, spec.declared.most), (-(10**7), spec.declared.least)):
                visit.do("enter", "ann", "window", f'[data-path="system.{name}"]', typed)
                visit.expect(f"system.{name}", visit.source(0)["system"][name], resolve(kept))
    visit.lay_party()
    visit.do("sheet", "ann", 0)
    _edit_each(visit, "ann", "fighters[0]", specs)


def lists_and_maps(visit: Visit) -> None:
    visit.lay_party()
    visit.do("sheet", "ann", 0)
    for name, spec in _plain_fields(visit).items():
        path, before = f'[data-path="system.{name}"]', visit.source(0)["system"][name]
        if spec.kind.tag == "list":
            visit.do("click", "ann", "window", f'[data-action="addEntry"]{path}')
            added = visit.source(0)["system"][name]
            visit.expect(f"system.{name}", (added[:-1], len(added)), (before, len(before) + 1))
            if spec.kind.element.tag == "record":
                visit.expect(f"system.{name}", added[-1], blank_record(spec.kind.element.cls))
            at = len(before) // 2
            visit.do("click", "ann", "window", f'[data-action="removeEntry"]{path}[data-at="{at}"]')
            visit.expect(f"system.{name}", visit.source(0)["system"][name], added[:at] + added[at + 1 :])
        elif spec.kind.tag == "map":
            usual = [
                visit.texts[f"key.{name}.{key}"].upper()
                for key in visit.game.usual_keys().get(name, [])
                if key in before
            ]
            for typed in (" St. Elm ", " ", *usual[:1]):
                visit.do("enter", "ann", "window", path, typed)
            own = {"St. Elm": max(0, resolve(spec.declared.least))}
            visit.expect(f"system.{name}", visit.platform.observe().fighters[0][name], before | own)
            visit.do("enter", "ann", "window", f'[data-path="system.{name}.St\u2024 Elm"]', "")
            visit.expect(f"system.{name}", visit.platform.observe().fighters[0][name], before)


def gauges(visit: Visit) -> None:
    world = visit.lay_party()
    visit.do("sheet", "ann", 0)
    for gauge in visit.game.sheet.gauges:
        size, place = gauge.size(visit.table(world).fighters[0]), f'[data-gauge="{gauge.id}"]'
        visit.run("await fighters[0].update({ system });", system={gauge.spent: 0})
        for spent in (size, size - 1) if size else ():
            if gauge.boxes:
                visit.do("click", "ann", "window", f'{place} [aria-label="{size}"]')
                boxes = [
                    box.attributes["aria-checked"] == "true" for box in visit.find("ann", "window", f"{place} button")
                ]
                visit.expect(gauge.id, boxes, [at < spent for at in range(size)])
            else:
                visit.do("enter", "ann", "window", f"{place} input", size - spent)
                visit.expect(
                    gauge.id, list(map(shown_in, visit.find("ann", "window", f"{place} input"))), [size - spent]
                )
            visit.expect(gauge.id, visit.source(0)["system"][gauge.spent], spent)


def items(visit: Visit) -> None:
    for field in item_fields(visit.game):
        world = visit.lay_party()
        model = fields_of(visit.game.fighter)[field].kind.cls
        empty, blank = blank_record(visit.game.fighter)[field], blank_record(model)

        def expect_held(index: int, record: Plain, field: str = field) -> None:
            held = visit.run("return fighters[at].system[field];", at=index, field=field)
            visit.expect(field, {name: held[name] for name in record}, record)
            visit.expect(field, visit.platform.observe().fighters[index][field], record)

        def named(name: str, blank: Plain = blank) -> Plain:
            return blank | {"name": name} if "name" in blank else blank

        for index, user in ((1, "gm"), (0, "ann")):
            visit.do("sheet", user, index)
            if world["fighters"][index][field] != empty:
                visit.do("click", user, "window", '[data-action="deleteDocument"]')
            expect_held(index, empty)
            for name in ("First", "Second"):
                uuid = visit.run("return (await Item.create({ name, type })).uuid;", name=name, type=field)
                visit.do("drop", user, {"type": "Item", "uuid": uuid})
            expect_held(index, named("First"))
            visit.expect(field, visit.read(user, "window", "[data-item-id] strong")[-2:], ["First", "Second"])
            second = visit.run("return fighters[at].items.getName('Second').id;", at=index)
            for held in (named("Second"), empty):
                visit.do("click", user, "window", f'[data-item-id="{second}"] [data-action="equip"]')
                expect_held(index, held)
        visit.do("click", "ann", "window", f'[data-action="createItem"][data-type="{field}"]')
        expect_held(0, named(visit.texts[f"field.fighter.{field}"]))
        specs = {name: spec for name, spec in fields_of(model).items() if name != "name"}
        _edit_each(visit, "ann", "fighters[0].items.contents.at(-1)", specs)
        visit.do("sheet", "ann", 0)
        visit.do("click", "ann", "window", '[data-item-id] [data-action="openDocument"]')
        visit.expect(field, len(visit.do("windows", "ann")), 2)


def effects(visit: Visit) -> None:
    """An effect on any number reaches the rules and the sheet, and is never stored."""
    world, game = visit.lay_party(), visit.game
    fighter = world["fighters"][0]
    traits = {name: spec for name, spec in fields_of(game.fighter).items() if spec.role is Role.TRAIT}
    leaves = [
        leaf
        for name, spec in traits.items()
        if spec.kind.tag != "list"
        for leaf in _leaves(visit, spec, spec.kind, name, fighter[name])
    ]
    raised = {path: (value or 0) + 1 for path, _, kind, value in leaves if kind.tag == "int"}
    changes = [{"key": f"system.{path}", "value": "1"} for path in raised]
    is_new = visit.platform.generation >= 14
    effect = (
        {"system": {"changes": [each | {"type": "add"} for each in changes]}}
        if is_new
        else {"changes": [each | {"mode": 2} for each in changes]}
    )
    before = visit.source(0)["system"]
    visit.do("sheet", "ann", 0)
    visit.do("click", "ann", "window", '[data-action="createEffect"]')
    visit.run("await fighters[0].effects.find(({ statuses }) => !statuses.size).update(effect);", "ann", effect=effect)
    visit.expect(
        "effects", visit.read("ann", "window", '[data-action="toggleEffect"] + button strong'), [visit.ui("new_effect")]
    )
    for path, value in raised.items():
        _put(fighter, path, value)
    me = visit.table(world).fighters[0]
    for rule in (rule for rule in game.sheet.derived if result_of(rule).tag == "int"):
        visit.expect(rule.__name__, visit.read("ann", "window", f'output[name="{rule.__name__}"]'), [str(rule(me))])
    for path in sorted(raised.keys() & _plain_fields(visit).keys()):
        control = f'[data-path="system.{path}"]'
        visit.expect(path, list(map(shown_in, visit.find("ann", "window", control))), [raised[path] - 1])
        visit.expect(path, visit.read("ann", "window", f"{control} + b"), [str(raised[path])])
    visit.do("submit", "ann")
    visit.expect("effects", visit.source(0)["system"], before)
    visit.do("click", "ann", "window", '[data-action="toggleEffect"]')
    visit.expect("effects", visit.read("ann", "window", ".rules-effective"), [])


def token_statuses(visit: Visit) -> None:
    """Whatever is clicked on a token, its icons end up saying what the rules say."""
    world, game = visit.lay_party(), visit.game
    for id in [*(status.id for status in game.sheet.statuses), "out", "blind"]:
        for options in ({}, {"active": True}, {"active": False}):
            visit.run("await fighters[0].toggleStatusEffect(id, options);", "ann", id=id, options=options)
            seen = visit.platform.observe()
            me = visit.table(
                world | {"fighters": [world["fighters"][0] | seen.fighters[0], *world["fighters"][1:]]}
            ).fighters[0]
            holding = [status.id for status in game.sheet.statuses if status.holds(me)] + ["out"] * game.turns.is_out(
                me
            )
            visit.expect(
                id,
                seen.statuses and seen.statuses[0],
                sorted(holding + ["blind"] * (id == "blind" and options.get("active", True))),
            )
