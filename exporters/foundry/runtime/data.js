// The data models of actors and items, and the way between what they store and the rules' plain form.

const FIGHTER = GAME.records.fighter;
/** Foundry reads a dot in a key as a path, so a look-alike stands for it. */
const STORED_DOT = "\u2024";

function dataField(kind, initial = kind.default, bounds = kind) {
  const { ArrayField, BooleanField, NumberField, SchemaField, StringField, TypedObjectField } = foundry.data.fields;
  const number = { required: true, integer: true, min: bounds.least, max: bounds.most };
  const copy = () => toStored(kind, initial, []);
  switch (kind.tag) {
    case "int":
      return new NumberField({ ...number, nullable: false, initial });
    case "bool":
      return new BooleanField({ initial });
    case "enum":
      return new StringField({ required: true, nullable: kind.optional, choices: membersOf(kind), initial });
    case "fighter":
      return new StringField({ required: true, nullable: true, initial: null });
    case "record":
      return new SchemaField(mapEntries(GAME.records[kind.id], (field, name) => dataField(field, initial?.[name])));
    case "list":
      return new ArrayField(dataField(kind.item), { initial: copy });
    case "set":
      return new ArrayField(new StringField());
    case "map":
      // An unlinked token cannot drop a key that its actor has, so null stands for an absent one.
      return new TypedObjectField(new NumberField({ ...number, nullable: true }), { initial: copy });
    default:
      return new StringField({ required: true, blank: true, trim: false, initial });
  }
}

const membersOf = (kind) => Object.keys(GAME.enums[kind.id]);
const fieldsNamed = (fields, names) => Object.fromEntries(names.map((name) => [name, fields[name]]));
const dataFields = (fields) => mapEntries(fields, (field) => dataField(field));
const textField = () => dataField({ tag: "text", default: "" });

/** `uuids` are the fighters' actors, by index. */
function toStored(kind, plain, uuids) {
  switch (kind.tag) {
    case "fighter":
      return uuids[plain] ?? null;
    case "set":
      return plain.map((index) => uuids[index]);
    case "list":
      return plain.map((item) => toStored(kind.item, item, uuids));
    case "record":
      return mapEntries(GAME.records[kind.id], (field, name) => toStored(field, plain[name], uuids));
    case "map":
      return Object.fromEntries(Object.entries(plain).map(([key, value]) => [key.replaceAll(".", STORED_DOT), value]));
    default:
      return plain;
  }
}

/** A reference to an actor who is not among `uuids` is dropped. */
function fromStored(kind, stored, uuids) {
  switch (kind.tag) {
    case "fighter":
      return uuids.includes(stored) ? uuids.indexOf(stored) : null;
    case "set":
      return uuids.flatMap((uuid, index) => (stored.includes(uuid) ? [index] : []));
    case "list":
      return stored.map((item) => fromStored(kind.item, item, uuids));
    case "record":
      return mapEntries(GAME.records[kind.id], (field, name) =>
        fromStored(field, stored[name] ?? field.default, uuids),
      );
    case "map": {
      const present = Object.entries(stored).filter(([, value]) => value !== null);
      return Object.fromEntries(present.map(([key, value]) => [key.replaceAll(STORED_DOT, "."), value]));
    }
    default:
      return stored;
  }
}

/** The fields of an item's `system`. Its name is the document's. */
function itemFields(type) {
  const fields = GAME.records[FIGHTER[type].id];
  return Object.fromEntries(Object.entries(fields).filter(([name]) => name !== "name"));
}

const equippedItem = (actor, type) => actor.items.find((item) => item.type === type && item.system.vtt.equipped);

/** What fills a field that is an item: the equipped one, or else the field's default. */
function equippedRecord(actor, type) {
  const item = equippedItem(actor, type);
  if (!item) return toStored(FIGHTER[type], FIGHTER[type].default, []);
  const { vtt, ...record } = item.toObject().system;
  return { ...record, name: item.name === vtt.defaultName ? "" : item.name };
}

/** An actor as the rules see it, with its Active Effects. */
function plainFighter(actor, uuids = []) {
  const fields = fieldsNamed(FIGHTER, [...LAYOUT.stored, ...LAYOUT.items]);
  const stored = mapEntries(fields, (field, name) => fromStored(field, actor.system[name], uuids));
  return { ...stored, name: nameOf(actor), player: actor.type === "character" };
}

const ACTOR_TYPES = ["character", "npc"];
/** A module may add types of actors, which the rules leave alone. */
const isFighter = (actor) => ACTOR_TYPES.includes(actor?.type);
/** @type {(uuid: string) => RulesActor | null} */
const actorAt = (uuid) => (uuid ? /** @type {any} */ (fromUuidSync(uuid)) : null);
const nameOf = (actor) => actor.token?.name ?? actor.name;

function gaugeOf(id, me) {
  const { size, spent } = GAME.gauges[id];
  return { value: Math.max(0, size(me) - me[spent]), max: size(me) };
}

class FighterData extends foundry.abstract.TypeDataModel {
  static defineSchema() {
    const vtt = new foundry.data.fields.SchemaField({ notes: textField() });
    return { ...dataFields(fieldsNamed(FIGHTER, LAYOUT.stored)), vtt };
  }

  /** Before Active Effects, so that they reach an item's numbers and a usual key that is not filled in. */
  prepareBaseData() {
    super.prepareBaseData();
    for (const type of LAYOUT.items) this[type] = equippedRecord(this.parent, type);
    for (const name of LAYOUT.stored) {
      for (const key of LAYOUT.keys[name] ?? []) this[name][key] ??= null;
    }
  }

  prepareDerivedData() {
    super.prepareDerivedData();
    const me = loneFighter(plainFighter(this.parent));
    const bars = Object.keys(GAME.gauges).filter((id) => GAME.gauges[id].health);
    const total = (part) => bars.reduce((sum, id) => sum + gaugeOf(id, me)[part], 0);
    this.parent.system.vtt.health = { value: total("value"), max: total("max") };
  }
}

function itemModel(type) {
  return class extends foundry.abstract.TypeDataModel {
    static defineSchema() {
      const equipped = dataField({ tag: "bool", default: false });
      const vtt = new foundry.data.fields.SchemaField({ equipped, defaultName: textField(), notes: textField() });
      return { ...dataFields(itemFields(type)), vtt };
    }

    /** An item goes into an empty hand, and never pushes another out. */
    async _preCreate(data, options, user) {
      const { actor } = this.parent;
      const equipped = Boolean(actor) && !equippedItem(actor, type);
      this.parent.updateSource({ img: data.img ?? icon("item"), system: { vtt: { equipped } } });
      return super._preCreate(data, options, user);
    }
  };
}

const STATUSES = { ...GAME.statuses, out: GAME.turns.is_out };

class RulesActor extends foundry.documents.Actor {
  static getDefaultArtwork(data) {
    return { img: icon(data.type), texture: { src: icon(data.type) } };
  }

  async _preCreate(data, options, user) {
    if (!data.prototypeToken) {
      const { FRIENDLY, HOSTILE } = CONST.TOKEN_DISPOSITIONS;
      const actorLink = data.type === "character";
      const displayBars = CONST.TOKEN_DISPLAY_MODES.OWNER;
      this.updateSource({
        prototypeToken: {
          actorLink,
          displayBars,
          lockRotation: true,
          sight: { enabled: actorLink },
          disposition: actorLink ? FRIENDLY : HOSTILE,
        },
      });
    }
    return super._preCreate(data, options, user);
  }

  /** A status that shows a switch of the sheet sets that switch, and the icon then follows. */
  async toggleStatusEffect(id, options) {
    const field = LAYOUT.statuses[id]?.switch;
    if (!field) return super.toggleStatusEffect(id, options);
    await this.update({ system: { [field]: options?.active ?? !this.system[field] } });
    return this.system[field];
  }

  async showStatuses() {
    const me = loneFighter(plainFighter(this));
    for (const [id, holds] of Object.entries(STATUSES)) {
      const active = holds(me);
      if (this.statuses.has(id) !== active) await super.toggleStatusEffect(id, { active, overlay: id === "out" });
    }
  }
}
