// The sheets of actors and items.

const { ApplicationV2, HandlebarsApplicationMixin } = foundry.applications.api;

/**
 * What both kinds of sheet do. Each control stores its own value, so that editing one field can change no other.
 * @template T
 * @param {T} Base
 * @returns {T}
 */
function rulesSheet(Base) {
  const Sheet = class extends HandlebarsApplicationMixin(/** @type {any} */ (Base)) {
    static DEFAULT_OPTIONS = {
      classes: ["rules-window"],
      window: { resizable: true },
      form: { handler: async () => {} },
      actions: {
        pickImage() {
          const { document } = this;
          const Picker = foundry.applications.apps.FilePicker.implementation;
          return new Picker({
            type: "image",
            current: document.img,
            callback: (img) => document.update({ img }),
          }).browse();
        },
        setValue(event, { dataset }) {
          return store(this.document, dataset.path, () => JSON.parse(dataset.value));
        },
        addEntry(event, { dataset }) {
          return store(this.document, dataset.path, (list) => [...list, JSON.parse(dataset.value)]);
        },
        removeEntry(event, { dataset }) {
          return store(this.document, dataset.path, (list) => list.toSpliced(Number(dataset.at), 1));
        },
      },
    };

    _onChangeForm(formConfig, { target: input }) {
      const { path, size, newKey } = input.dataset;
      if (!path) return;
      const value = enteredIn(input);
      if ((path === "name" || newKey) && !value.trim()) this.render();
      else if (newKey) store(this.document, `${path}.${keyFor(path, value.trim())}`, (old) => old ?? Number(newKey));
      else store(this.document, path, () => (size ? Number(size) - value : value));
    }

    async _prepareContext(options) {
      const { name, img, type, system, documentName } = this.document;
      const kind = game.i18n.localize(`TYPES.${documentName}.${type}`);
      return { ...(await super._prepareContext(options)), name, img, kind, notes: system.vtt.notes };
    }
  };
  return /** @type {any} */ (Sheet);
}

/** A usual key typed by its label is that key. */
function keyFor(path, typed) {
  const field = path.split(".").at(-1);
  const usual = LAYOUT.keys[field]?.find((key) => keyLabel(field, key).toLowerCase() === typed.toLowerCase());
  return usual ?? storedKey(typed);
}

class FighterSheet extends rulesSheet(foundry.applications.sheets.ActorSheetV2) {
  /** @type {object} */
  static DEFAULT_OPTIONS = {
    position: { width: 720, height: 780 },
    actions: {
      startAction(event, { dataset }) {
        return startAction(dataset.id, {
          actor: this.document,
          inputs: JSON.parse(dataset.inputs),
          ask: !event.shiftKey,
        });
      },
      createItem(event, { dataset }) {
        return this.createAndOpen("Item", { name: text(`field.fighter.${dataset.type}`), type: dataset.type });
      },
      createEffect() {
        return this.createAndOpen("ActiveEffect", { name: text("ui.new_effect"), img: "icons/svg/aura.svg" });
      },
      equip(event, { dataset }) {
        const chosen = this.owned(dataset.id);
        const equips = (item) => item.id === chosen.id && !chosen.system.vtt.equipped;
        const rivals = this.document.items.filter(({ type }) => type === chosen.type);
        const updates = rivals.map((item) => ({ _id: item.id, system: { vtt: { equipped: equips(item) } } }));
        return this.document.updateEmbeddedDocuments("Item", updates);
      },
      toggleEffect(event, { dataset }) {
        const effect = this.owned(dataset.id);
        return effect.update({ disabled: !effect.disabled });
      },
      openDocument(event, { dataset }) {
        return this.owned(dataset.id).sheet.render({ force: true });
      },
      deleteDocument(event, { dataset }) {
        return this.owned(dataset.id).deleteDialog();
      },
    },
  };

  static PARTS = { sheet: { template: template("actor"), scrollable: [".rules-body"] } };

  /** @returns {any} */
  owned(id) {
    return this.document.items.get(id) ?? this.document.effects.get(id);
  }

  async createAndOpen(type, data) {
    const [created] = (await this.document.createEmbeddedDocuments(type, [data])) ?? [];
    return this.owned(created.id).sheet.render({ force: true });
  }

  async _prepareContext(options) {
    /** @type {any} */
    const actor = this.document;
    const context = await super._prepareContext(options);
    if (actor.limited) return context;
    const me = loneFighter(plainFighter(actor));
    const source = actor.toObject().system;
    const buttons = (gm) =>
      actionButtons((action, id) => action.gm === gm && (!gm || fighterInputs(id).includes("me")));
    const statuses = Object.keys(STATUSES).filter((id) => STATUSES[id](me));
    return {
      ...context,
      isDetailed: true,
      health: actor.system.vtt.health.max > 0 && actor.system.vtt.health,
      statuses: statuses.map((id) => ({ id, label: text(`label.${id}`) })),
      actions: buttons(false),
      gmActions: game.user.isGM && buttons(true),
      sections: Object.entries(LAYOUT.sections).map(([id, entries]) => ({
        id,
        label: text(`label.${id}`),
        entries: entries.map((entry) => entryView(entry, actor, source, me)),
      })),
      effects: actor.effects
        .filter((effect) => !Object.keys(STATUSES).some((id) => effect.statuses.has(id)))
        .map(({ id, name, disabled }) => ({ id, name, isOn: !disabled })),
    };
  }

  async _onRender(context, options) {
    await super._onRender(context, options);
    /** @type {NodeListOf<HTMLButtonElement>} */
    const buttons = this.element.querySelectorAll("[data-inputs]");
    for (const button of buttons) {
      const { id, inputs = "", label } = button.dataset;
      const dragged = { type: DRAGGED_ACTION, id, inputs: JSON.parse(inputs), label, actor: this.document.uuid };
      button.addEventListener("dragstart", (event) =>
        event.dataTransfer?.setData("text/plain", JSON.stringify(dragged)),
      );
    }
  }
}

function actionButtons(isWanted) {
  const ids = Object.keys(GAME.actions).filter((id) => isWanted(GAME.actions[id], id));
  return ids.map((id) => ({ id, label: text(`action.${id}`), rolls: Boolean(GAME.actions[id].roll) }));
}

function entryView({ field, gauge, boxes, derived }, actor, source, me) {
  if (gauge) return { gauge: gaugeView(gauge, boxes, source, me) };
  if (derived) {
    const { run, gives } = GAME.derived[derived];
    const value = new Narrator(text, []).word(gives, encode(gives, run(me)));
    return { control: { name: derived, label: text(`label.${derived}`), isOutput: true, value } };
  }
  const label = text(`field.fighter.${field}`);
  if (LAYOUT.items.includes(field)) {
    return { carried: { type: field, label, items: actor.items.filter(({ type }) => type === field).map(itemView) } };
  }
  const control = controlOf(FIGHTER[field], `system.${field}`, label, source[field], actor.system[field], actor);
  const rolls = (id) =>
    !GAME.actions[id].gm && GAME.actions[id].parameters.some(({ link }) => link === field);
  const id = Object.keys(GAME.actions).find(rolls);
  for (const part of id ? control.parts : []) part.shortcut = { id, inputs: JSON.stringify({ [field]: part.key }) };
  const shortcut = LAYOUT.shortcuts[field];
  return {
    control: { ...control, shortcut: shortcut && { id: shortcut.action, inputs: JSON.stringify(shortcut.inputs) } },
  };
}

/** A ticked box is a spent one. Clicking the last ticked box clears it. */
function gaugeView(id, asBoxes, source, me) {
  const { value, max } = gaugeOf(id, me);
  const field = GAME.gauges[id].spent;
  const spent = source[field];
  const box = (_, at) => ({ number: at + 1, isTicked: at < spent, value: at + 1 === spent ? at : at + 1 });
  const boxes = asBoxes && Array.from({ length: max }, box);
  return { id, label: text(`label.${id}`), path: `system.${field}`, value, max, asBoxes, boxes };
}

/** An item's row tells what sets it apart from a blank one. */
function itemView(item) {
  const fields = Object.entries(itemFields(item.type));
  const controls = itemControls(item).filter(
    (control, at) => !control.parts && control.value !== fields[at][1].default,
  );
  const words = ({ label, value, options }) =>
    value === true
      ? label
      : fill("ui.pair", { label, value: options?.find(({ isChosen }) => isChosen).label ?? value });
  const { id, name, img } = item;
  return { id, name, img, isOn: item.system.vtt.equipped, summary: controls.map(words).join(" · ") };
}

function itemControls(item) {
  const { system } = item.toObject();
  return fieldControls(FIGHTER[item.type].id, "system", system, system, item.actor, itemFields(item.type));
}

class CarriedSheet extends rulesSheet(foundry.applications.sheets.ItemSheetV2) {
  /** @type {object} */
  static DEFAULT_OPTIONS = { position: { width: 440 } };
  static PARTS = { sheet: { template: template("item") } };

  async _prepareContext(options) {
    return { ...(await super._prepareContext(options)), controls: itemControls(this.document) };
  }
}
