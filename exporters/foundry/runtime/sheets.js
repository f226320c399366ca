// The sheets of actors and items.

/**
 * What both kinds of sheet do.
 * @template T
 * @param {T} Base
 * @returns {T}
 */
function rulesSheet(Base) {
  const Sheet = class extends /** @type {any} */ (editingWindow(Base)) {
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
      },
    };

    storedData() {
      return this.document.toObject();
    }

    write(edits) {
      const changes = withNotesMerged(edits);
      return this.document.update(changes);
    }

    /** Notes that are still being written are saved. */
    async _preClose(options) {
      const editor = this.element.querySelector("prose-mirror");
      if (editor?.open) this.edit(RICH_NOTES, () => editor.value);
      await super._preClose(options);
    }

    /** `shown` is the document as it will be once the server has confirmed the edits. */
    async _prepareContext(options) {
      const context = await super._prepareContext(options);
      const changes = withNotesMerged(foundry.utils.deepClone(Object.fromEntries(this.edits)));
      const shown = this.edits.size > 0 ? this.document.clone(changes, { keepId: true }) : this.document;
      const { name, img, type, documentName } = shown;
      const kind = game.i18n.localize(`TYPES.${documentName}.${type}`);
      const { isEditable, document: { uuid } } = this;
      return { ...context, shown, name, img, kind, uuid, isEditable, notes: await notesView(shown) };
    }
  };
  return /** @type {any} */ (Sheet);
}

const SHEET_SIZES = { full: { width: 720, height: 780 }, compact: { width: 460, height: "auto" } };
const isFoe = (actor) => !isPlayers(actor) && !staysOut(actor);
/** Foundry disables every button of a sheet that cannot be edited, the one that leads to the full sheet too. */
const layoutOf = (actor) => (isFoe(actor) && actor.isOwner && !actor.pack ? "compact" : "full");

class FighterSheet extends rulesSheet(foundry.applications.sheets.ActorSheetV2) {
  /** @type {object} */
  static DEFAULT_OPTIONS = {
    actions: {
      switchLayout() {
        this.layout = this.layout === "full" ? "compact" : "full";
        return this.render({ position: { ...SHEET_SIZES[this.layout] } });
      },
      async startAction({ shiftKey }, { dataset: { id, inputs } }) {
        await this.queue;
        return startAction(id, { actor: this.document, inputs: JSON.parse(inputs), ask: !shiftKey });
      },
      createItem(event, { dataset }) {
        return this.createAndOpen("Item", { name: text(`field.fighter.${dataset.type}`), type: dataset.type });
      },
      createEffect() {
        return this.createAndOpen("ActiveEffect", { name: text("ui.new_effect"), img: "icons/svg/aura.svg" });
      },
      equip(event, { dataset: { id } }) {
        return this.afterEdits(() => {
          const chosen = this.owned(id);
          const equips = (item) => item.id === id && !chosen.system.vtt.equipped;
          const rivals = this.document.items.filter(({ type }) => type === chosen?.type);
          const updates = rivals.map((item) => ({ _id: item.id, system: { vtt: { equipped: equips(item) } } }));
          return this.document.updateEmbeddedDocuments("Item", updates);
        });
      },
      toggleEffect(event, { dataset: { id } }) {
        return this.afterEdits(() => switchEffect(this.owned(id)));
      },
      openDocument(event, { dataset }) {
        return this.owned(dataset.id).sheet.render({ force: true });
      },
      async deleteDocument(event, button) {
        const group = button.closest(".rules-owned").parentElement;
        // Foundry's question takes the focus, and does not give it back.
        if (await this.owned(button.dataset.id).deleteDialog()) focusWithin(group);
        else button.focus();
      },
    },
  };

  static PARTS = { sheet: { template: template("actor"), scrollable: [".rules-body"] } };

  constructor(options) {
    super({ position: { ...SHEET_SIZES[layoutOf(options.document)] }, ...options });
    this.layout = layoutOf(options.document);
  }

  get title() {
    const { token } = this.document;
    return token ? tokenTitle(token) : super.title;
  }

  /** @returns {any} */
  owned(id) {
    return this.document.items.get(id) ?? this.document.effects.get(id);
  }

  async createAndOpen(type, data) {
    const [created] = (await this.document.createEmbeddedDocuments(type, [data])) ?? [];
    const sheet = await this.owned(created.id).sheet.render({ force: true });
    const name = sheet.element.querySelector('[name="name"]');
    name?.focus();
    name?.select();
  }

  async _prepareContext(options) {
    /** @type {any} */
    const context = await super._prepareContext(options);
    const actor = context.shown;
    if (this.document.limited) return context;
    const me = seatedFighter(this.document, actor);
    drawnFigures.set(this, figuresOf(this, me));
    const health = healthLevel(me);
    const source = actor.toObject().system;
    const buttons = (gm) =>
      actionButtons((action, id) => action.gm === gm && (!gm || fighterInputs(id).includes("me")) && isOffered(id, me));
    const named = new Map(Object.entries(namingLabelsOf(this.document)));
    const statuses = Object.keys(STATUSES).filter((id) => STATUSES[id](me));
    const isCompact = this.layout === "compact";
    const views = (entry) => {
      const view = entryView(entry, actor, source, me);
      return isCompact ? briefEntries(view, entry) : [view];
    };
    const sections = Object.entries(typeOf(actor).sections).map(([id, entries]) => ({
      id,
      tab: isCompact ? undefined : typeOf(actor).tabs[id],
      label: text(`label.${id}`),
      entries: entries.flatMap(views),
    }));
    return {
      ...context,
      isDetailed: true,
      isCompact,
      layoutLabel: (isCompact || isFoe(actor)) && context.isEditable && text(isCompact ? "ui.full_sheet" : "ui.compact_sheet"),
      health: health.max > 0 && (HEALTH_GAUGES.every(({ countsUp }) => countsUp) ? { ...health, value: health.max - health.value } : health),
      statuses: statuses.map((id) => ({ id, label: named.get(id) ?? text(`label.${id}`) })),
      actions: buttons(false),
      loneRolls: LONE_ROLLS.map((id) => ({ id, label: text(`action.${id}`) })),
      gmActions: game.user.isGM && buttons(true),
      ...inTabs(sections.filter(({ id, entries }) => entries.length > 0 && isShown(`section.${id}`, me)), /** @type {any} */ (this).openTab),
      effects: effectViews(actor),
    };
  }

  _attachFrameListeners() {
    super._attachFrameListeners();
    this.element.addEventListener("dragstart", (event) => {
      const { id, inputs, label } = /** @type {any} */ (event.target).dataset ?? {};
      if (!inputs) return;
      const dragged = { type: DRAGGED_ACTION, id, inputs: JSON.parse(inputs), label, actor: this.document.uuid };
      event.dataTransfer?.setData("text/plain", JSON.stringify(dragged));
    });
  }
}

/** By actor sheet, the figures that it was last drawn with. A sheet goes with its actor or its token. */
const drawnFigures = new WeakMap();

function figuresOf(sheet, me) {
  const derived = Object.values(typeOf(sheet.document).sections).flat().flatMap((entry) => GAME.derived[entry.derived] ?? []);
  return [
    sheet.title,
    mapEntries({ ...STATUSES, ...GAME.conditions }, (holds) => holds(me)),
    namingLabelsOf(sheet.document),
    mapEntries(GAME.gauges, ({ size }) => size(me)),
    derived.map(({ run, gives }) => encode(gives, run(me))),
  ];
}

/** Foundry redraws a sheet when its own actor changes, but its figures may also read the rest of the table. */
function refreshSheets() {
  for (const sheet of /** @type {Iterable<any>} */ (foundry.applications.instances.values())) {
    const drawn = drawnFigures.get(sheet);
    if (drawn && !isSame(drawn, figuresOf(sheet, seatedFighter(sheet.document, sheet.document)))) sheet.render();
  }
  for (const dialog of openDialogs()) dialog.refresh();
  refreshForecast();
  for (const redraw of REDRAWS) redraw();
}

Hooks.on("updateToken", refreshSheets);

function actionButtons(isWanted) {
  const ids = Object.keys(GAME.actions).filter((id) => isWanted(GAME.actions[id], id));
  return ids.map((id) => ({ id, label: text(`action.${id}`), rolls: Boolean(GAME.actions[id].roll) }));
}

function entryView(entry, actor, source, me) {
  const { field, gauge, derived } = entry;
  if (gauge) {
    const { spent, countsUp } = GAME.gauges[gauge];
    return { gauge: gaugeView(entry, `system.${spent}`, source[spent], { ...gaugeLevel(GAME.gauges[gauge], me), countsUp }) };
  }
  if (derived) {
    const { run, gives } = GAME.derived[derived];
    return derivedView(derived, new Narrator(text, []).word(gives, encode(gives, run(me))));
  }
  if (field === "abilities" && LAYOUT.abilities) return { abilities: abilitiesView(source.abilities, me) };
  const label = text(`field.fighter.${field}`);
  const usesAt = rowButtons(field, me);
  if (ITEM_TYPES.includes(field)) {
    const items = itemsOf(actor, field).map((item, at) => ({ ...itemView(item), uses: usesAt(at) }));
    return { carried: { type: field, label, items, isHeld: !isInventory(field) } };
  }
  const control = controlOf(FIGHTER[field], `system.${field}`, label, source[field], actor.system[field], actor);
  for (const [at, part] of control.isList ? control.parts.entries() : []) part.uses = usesAt(at);
  const rolls = (id) =>
    !GAME.actions[id].gm && isOffered(id, me) && GAME.actions[id].parameters.some(({ link }) => link === field);
  const id = Object.keys(GAME.actions).find(rolls);
  for (const part of id ? control.parts : []) part.shortcut = { id, inputs: JSON.stringify({ [field]: part.key }) };
  const [shortcut] = [LAYOUT.shortcuts[field]].filter((each) => each && isOffered(each.action, me));
  return {
    control: { ...control, shortcut: shortcut && { id: shortcut.action, inputs: JSON.stringify(shortcut.inputs) } },
  };
}

/** An item's row tells what sets it apart from a blank one, and the numbers that the rules change. */
function itemView(item) {
  const fields = Object.entries(itemFields(item.type));
  const tells = (control, field) => !isSame(control.value, field.default) || (control.isNumber && field.role === "state");
  const controls = itemControls(item).filter(
    (control, at) => !control.parts && tells(control, fields[at][1]) && !(control.isOutput && !control.value),
  );
  const words = ({ label, value, options }) =>
    value === true
      ? label
      : fill("ui.pair", { label, value: options?.find(({ isChosen }) => isChosen).label ?? value });
  const { id, img } = item;
  // A record with no name goes by its first text.
  const first = !("name" in GAME.records[itemRecord(item.type).id]) && fields.find(([, field]) => kindOf(field).isFreeText);
  const name = (first && item.name === item.system.vtt.defaultName && item.system[first[0]]) || item.name;
  return { id, name, img, isOn: item.system.vtt.equipped, summary: controls.filter(({ value }) => name === item.name || value !== name).map(words).join(" · ") };
}

function itemControls(item) {
  const { system } = item.toObject();
  return fieldControls(itemRecord(item.type).id, "system", system, system, item.actor, itemFields(item.type));
}

class CarriedSheet extends rulesSheet(foundry.applications.sheets.ItemSheetV2) {
  /** @type {object} */
  static DEFAULT_OPTIONS = { position: { width: 440 } };
  static PARTS = { sheet: { template: template("item") } };

  async _prepareContext(options) {
    /** @type {any} */
    const context = await super._prepareContext(options);
    return { ...context, controls: itemControls(context.shown) };
  }
}
