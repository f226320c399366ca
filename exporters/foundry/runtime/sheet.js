// The character sheet, and starting an action from it.

const INPUT_TYPES = { int: "number", bool: "checkbox", text: "text" };

function control(kind, name, label, value) {
  const option = (member) => ({ value: member, label: text(`enum.${kind.id}.${member}`), selected: member === value });
  const options = kind.tag === "enum" ? Object.keys(GAME.enums[kind.id]).map(option) : null;
  return { name, label, value, options, type: INPUT_TYPES[kind.tag], isSwitch: kind.tag === "bool" };
}

function fieldControls(record, name, path, value) {
  const field = GAME.records[record][name];
  const label = text(`field.${record}.${name}`);
  if (field.tag === "list") return [{ label, value: value.map((item) => item.name ?? item).join(", ") }];
  if (field.tag !== "record") return [control(field, path, label, value)];
  return Object.keys(value).flatMap((part) => fieldControls(field.id, part, `${path}.${part}`, value[part]));
}

async function startAction(actor, id) {
  const { parameters } = GAME.actions[id];
  const foe = parameters.find(({ name }) => name === "foe");
  const target = [...game.user.targets][0]?.actor;
  if (foe && !foe.optional && !target) return ui.notifications.warn(text("ui.needs_target"));

  const inputs = parameters
    .filter(({ tag }) => tag !== "fighter")
    .map((input) => control(input, input.name, text(`input.${input.name}`), input.default));
  const dialog = { window: { title: text(`action.${id}`) }, content: await render("inputs", { inputs }) };
  const given = inputs.length > 0 ? await foundry.applications.api.DialogV2.input(dialog) : {};
  if (!given) return undefined;

  const present = [actor, ...(foe && target ? [target] : []), ...(game.combat?.fighters ?? [])];
  const actors = [...new Set(present.map(({ uuid }) => uuid))];
  const fighters = { me: 0, foe: foe && target ? actors.indexOf(target.uuid) : null };
  return askGm({ move: { action: id, inputs: { ...given, ...fighters } }, actors });
}

class FighterSheet extends foundry.applications.api.HandlebarsApplicationMixin(foundry.applications.sheets.ActorSheetV2) {
  static DEFAULT_OPTIONS = {
    classes: [SYSTEM],
    position: { width: 640, height: 720 },
    form: { submitOnChange: true },
    actions: {
      start(event, button) {
        return startAction(this.document, button.dataset.id);
      },
    },
  };

  static PARTS = { sheet: { template: template("sheet") } };

  async _prepareContext(options) {
    const context = await super._prepareContext(options);
    const me = loneFighter(plainFighter(this.document));
    const entry = ({ gauge, field = GAME.gauges[gauge]?.spent, derived }) =>
      field
        ? fieldControls("fighter", field, `system.${field}`, context.source.system[field])
        : [{ label: text(`label.${derived}`), value: GAME.derived[derived].run(me) }];
    return {
      name: this.document.name,
      nameLabel: text("field.fighter.name"),
      sections: Object.entries(LAYOUT.sections).map(([id, entries]) => ({ label: text(`label.${id}`), entries: entries.flatMap(entry) })),
      actions: Object.keys(GAME.actions)
        .filter((id) => game.user.isGM || !GAME.actions[id].gm)
        .map((id) => ({ id, label: text(`action.${id}`) })),
    };
  }
}
