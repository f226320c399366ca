// The kinds of value: the same classes as in hybor_core/model, which documents them. `GAME` describes a kind as data,
// and `kindOf` gives the object that knows it. Code outside a target's table never asks which kind it has.

function mapEntries(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

const isJsonObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

class Kind {
  constructor(described) {
    /** @type {any} */
    this.described = described;
    this.optional = Boolean(described.optional);
    /** @type {Record<string, any>} */
    this.fields = {};
    /** @type {any} */
    this.item = null;
    this.isScalar = this.hasBounds = this.isFreeText = this.isFormula = this.isReference = this.isMutable = this.hasKeys = false;
  }

  /** @returns {any[]} */
  get members() { return []; }
  get choices() { return [...this.members, ...(this.optional && this.members.length > 0 ? [null] : [])]; }
  get onlyFighters() { return this.item ? this.item.onlyFighters : this.isReference; }
  encode(live) { return live; }
  decode(plain, fighters) { return plain; }
  /** @returns {any} */
  blank() { return this.members[0] ?? null; }
  /** A stored field, or its default where nothing is stored. Use it in place of `??`: null can be a value. */
  orDefault(stored) { return stored === null && this.optional ? null : (stored ?? this.described.default); }
  options(fighters, most) { return this.members.map((plain) => this.decode(plain)); }
  /** The plain form of a value that was picked among some live ones. */
  nameIn(entries, live) { return this.encode(live); }
  /** The one of these that `nameIn` named, in a list that is empty if it is no longer there. */
  find(entries, plain) { return entries.filter((each) => this.encode(each) === plain).slice(0, 1); }
  /** Whether a player may give this plain value, at a table with these fighters. */
  accepts(plain, fighters) { return this.choices.includes(plain); }
  /** Whether a live value points at no actor of another kind than its annotation names. */
  admits(live) { return !this.item?.onlyFighters || [...live].every((each) => this.item.admits(each)); }
  /** What a typed text stands for. `accepts` says whether it is right. */
  parse(typed) { return this.optional && typed === "-" ? null : typed; }
  /** `text` gives the text of a key. */
  word(plain, text, names) { return plain === null ? "" : String(plain); }
  /** A copy in which `change(kind, value, key)` has replaced each value held directly. */
  mapChildren(plain, change) { return plain; }

  /** A copy in which `change(kind, value)` has replaced every value, from the innermost to this one. */
  convert(plain, change) {
    return change(this, this.mapChildren(plain, (kind, value) => kind.convert(value, change)));
  }

  mapFighters(plain, change) {
    return this.convert(plain, (kind, value) => (kind.isReference && value !== null ? change(value) : value));
  }
}

class NumberKind extends Kind {
  constructor(described) {
    super(described);
    this.isScalar = this.hasBounds = true;
  }

  encode(live) { return live + 0; } // Turns -0 into 0.
  blank() { return this.clamp(0); }
  clamp(number) { return Math.min(Math.max(number, this.described.least ?? number), this.described.most ?? Infinity); }
  accepts(plain) { return Number.isInteger(plain) && plain === this.clamp(plain); }
  parse(typed) { return /^[+-]?\d+$/.test(typed) ? Number(typed) : NaN; }

  /** `most` may lower the upper bound. */
  options(fighters, most = Infinity) {
    const { least } = this.described;
    return Array.from({ length: Math.max(0, Math.min(most, this.described.most) - least + 1) }, (_, at) => least + at);
  }
}

class BoolKind extends Kind {
  constructor(described) {
    super(described);
    this.isScalar = true;
  }

  get members() { return [false, true]; }
  parse(typed) { return this.members.find((member) => String(member) === typed); }
  word(plain, text) { return text(plain ? "word.yes" : "word.no"); }
}

class TextKind extends Kind {
  constructor(described) {
    super(described);
    this.isScalar = this.isFreeText = true;
  }

  blank() { return ""; }
  accepts(plain) { return typeof plain === "string"; }
}

/** A formula that cannot be read, as an Active Effect may leave one, throws no dice. */
class PoolKind extends Kind {
  constructor(described) {
    super(described);
    this.isScalar = this.isFormula = true;
  }

  encode(live) { return GAME.formulas.write(live); }
  decode(plain) { return GAME.formulas.read(plain) ?? GAME.formulas.read(""); }
  blank() { return ""; }
  accepts(plain) { return typeof plain === "string" && this.parse(plain) === plain; }
  parse(typed) { return GAME.formulas.read(typed) ? this.encode(this.decode(typed)) : undefined; }
}

class EnumKind extends Kind {
  constructor(described) {
    super(described);
    this.isScalar = true;
    this.numbers = described.numbers ?? GAME.enums[described.id];
    this.ids = new Map(Object.entries(this.numbers).map(([id, number]) => [number, id]));
  }

  get members() { return Object.keys(this.numbers); }
  encode(live) { return live === null ? null : this.ids.get(live); }
  decode(plain) { return plain === null ? null : this.numbers[plain]; }
  word(plain, text) { return plain === null ? "" : text(`enum.${this.described.id}.${plain}`); }
}

class FighterKind extends Kind {
  constructor(described) {
    super(described);
    this.isReference = true;
  }

  encode(live) { return live === null ? null : live.index; }
  decode(plain, fighters) { return plain === null ? null : fighters[plain]; }
  options(fighters) { return fighters.filter((each) => this.admits(each)); }
  admits(live) { return !live || (this.described.kinds?.some((id) => GAME.enums.actor[id] === live.kind) ?? true); }
  accepts(plain, fighters = []) { return plain === null ? this.optional : Number.isInteger(plain) && plain in fighters; }
  word(plain, text, names) { return plain === null ? "" : names[plain]; }
}

class ListKind extends Kind {
  constructor(described) {
    super(described);
    this.isMutable = true;
    this.item = kindOf(described.item);
  }

  encode(live) { return live.map((each) => this.item.encode(each)); }
  /** @returns {any} */
  decode(plain, fighters) { return plain.map((each) => this.item.decode(each, fighters)); }
  blank() { return []; }
  accepts(plain, fighters) { return Array.isArray(plain) && plain.every((each) => this.item.accepts(each, fighters)); }

  word(plain, text, names) {
    return plain.map((each) => this.item.word(each, text, names)).join(this.item.item ? " / " : ", ");
  }

  mapChildren(plain, change) {
    return plain.map((each, at) => change(this.item, each, at)).filter((each) => each !== null || this.item.optional);
  }
}

class SetKind extends ListKind {
  encode(live) { return super.encode([...live]).sort((a, b) => a - b); }
  decode(plain, fighters) { return new Set(super.decode(plain, fighters)); }
}

class MapKind extends Kind {
  constructor(described) {
    super(described);
    this.isMutable = this.hasKeys = true;
    this.item = new NumberKind({ ...described, tag: "int" });
  }

  encode(live) { return Object.fromEntries(live); }
  decode(plain) { return new Map(Object.entries(plain)); }
  blank() { return {}; }
  accepts(plain) { return isJsonObject(plain) && Object.values(plain).every((each) => this.item.accepts(each)); }
  word(plain) { return Object.keys(plain).sort().map((key) => `${key} ${plain[key]}`).join(", "); }
  mapChildren(plain, change) { return mapEntries(plain, (value, key) => change(this.item, value, key)); }
}

/** Where a platform stores a record. It follows the record from its plain form to its live one and back, but not into JSON. */
const ORIGIN = Symbol("origin");

/** Wherever a plain record lacks a field, it has its default. */
class RecordKind extends Kind {
  constructor(described) {
    super(described);
    this.isMutable = true;
    this.fields = mapEntries(GAME.records[described.id], kindOf);
    this.entries = Object.entries(this.fields);
  }

  encode(live) {
    if (live === null) return null;
    const plain = {};
    for (const [name, kind] of this.entries) plain[name] = kind.encode(live[name]);
    if (live[ORIGIN]) plain[ORIGIN] = live[ORIGIN];
    return plain;
  }

  decode(plain, fighters, live = {}) {
    if (plain === null) return null;
    for (const [name, kind] of this.entries) live[name] = kind.decode(kind.orDefault(plain[name]), fighters);
    if (plain[ORIGIN]) live[ORIGIN] = plain[ORIGIN];
    return live;
  }

  blank() { return this.mapChildren({}, (kind, value) => value); }

  accepts(plain, fighters) {
    if (plain === null) return this.optional;
    const hasEach = isJsonObject(plain) && Object.keys(plain).length === this.entries.length;
    return hasEach && this.entries.every(([name, kind]) => kind.accepts(plain[name], fighters));
  }

  word(plain, text, names) {
    if (plain === null) return "";
    const words = this.mapChildren(plain, (kind, value) => kind.word(value, text, names));
    const firstText = this.entries.find(([, kind]) => kind.isFreeText);
    const name = words.name || (firstText && words[firstText[0]]);
    return (name !== "\u2026" && name) || words.kind || name || Object.values(words).filter(Boolean).join(", ");
  }

  mapChildren(plain, change) {
    if (!plain) return plain;
    const mapped = {};
    for (const [name, kind] of this.entries) mapped[name] = change(kind, kind.orDefault(plain[name]), name);
    return mapped;
  }
}

/** Whether two plain values are equal, whatever the order of their keys. */
function areEqual(one, other) {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return one === other;
  if (Array.isArray(one) && one.length !== other.length) return false;
  return Object.keys({ ...one, ...other }).every((key) => areEqual(one[key], other[key]));
}

/** One record of a list, as `{ at, entry }`. It never comes to mean another entry when the list changes. */
class EntryKind extends Kind {
  constructor(described) {
    super(described);
    this.item = kindOf(described.item);
  }

  nameIn(entries, live) { return live && { at: entries.indexOf(live), entry: this.item.encode(live) }; }
  word(plain, text, names) { return plain === null ? "" : this.item.word(plain.entry, text, names); }

  find(entries, plain) {
    if (!isJsonObject(plain)) return entries.filter((each) => each === null && plain === null);
    const alike = entries.filter((each) => each !== null && areEqual(this.item.encode(each), plain.entry));
    return alike.includes(entries[plain.at]) ? [entries[plain.at]] : alike.slice(0, 1);
  }
}

/** What an action takes from a list of its fighter's. With no `entry`, it is whichever is at that position. */
class RowKind extends EntryKind {
  seen(live) { return this.item.mapFighters(this.item.encode(live), () => null); }
  nameIn(entries, live) { return { at: entries.indexOf(live), entry: this.seen(live) }; }
  accepts(plain) { return Number.isInteger(plain?.at); }
  word(plain, text, names) { return plain.entry ? super.word(plain, text, names) : String(plain.at + 1); }

  find(entries, { at, entry }) {
    const there = entries.filter((_, index) => index === at);
    return entry ? [...there, ...entries].filter((each) => areEqual(this.seen(each), entry)).slice(0, 1) : there;
  }
}

const KINDS = {
  int: NumberKind,
  bool: BoolKind,
  text: TextKind,
  pool: PoolKind,
  enum: EnumKind,
  fighter: FighterKind,
  list: ListKind,
  set: SetKind,
  map: MapKind,
  record: RecordKind,
  entry: EntryKind,
  row: RowKind,
};
const knownKinds = new WeakMap();
const knownRecords = new Map();

/**
 * The kind of a field, a parameter or a result of `GAME`.
 * @returns {any}
 */
function kindOf(described) {
  if (!knownKinds.has(described)) knownKinds.set(described, new (KINDS[described.tag] ?? Kind)(described));
  return knownKinds.get(described);
}

/** The kind of a record of `GAME`, such as "fighter" or "scene". */
function recordKind(id) {
  if (!knownRecords.has(id)) knownRecords.set(id, kindOf({ tag: "record", id }));
  return knownRecords.get(id);
}

function encode(described, live) {
  return kindOf(described).encode(live);
}

function decode(described, plain, fighters = []) {
  return kindOf(described).decode(plain, fighters);
}
