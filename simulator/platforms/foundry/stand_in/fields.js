// foundry.data.fields and TypeDataModel: cleaning casts, rounds, clamps and drops unknown keys, and the rest is refused.

class DataField {
  constructor(options, own = [], defaults = {}) {
    onlyKeys(`the options of ${new.target.name}`, options, ["required", "nullable", "initial", ...own]);
    const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
    this.options = { ...defaults, ...Object.fromEntries(given) };
    this.hasParent = false;
  }

  adopt(field) {
    if (!(field instanceof DataField) || field.hasParent) refuse("a field must be a DataField with no other parent");
    field.hasParent = true;
    return field;
  }

  clean(value, path) {
    const { initial, nullable } = this.options;
    const given = value === undefined ? (typeof initial === "function" ? initial() : initial) : value;
    if (given === null && nullable) return null;
    return given === null || given === undefined ? refuse(`${path} may not be ${given}`) : this.cast(given, path);
  }

  describe() {
    const { initial, ...options } = this.options;
    return { field: this.constructor.name, ...options, initial: typeof initial === "function" ? initial() : initial };
  }
}

class NumberField extends DataField {
  constructor(options) {
    super(options, ["integer", "min", "max"], {
      nullable: true,
      initial: options?.nullable === false ? undefined : null,
    });
  }

  cast(value, path) {
    const { integer, min = -Infinity, max = Infinity } = this.options;
    if (!Number.isFinite(Number(value))) refuse(`${path} must be a number`);
    return Math.min(Math.max(integer ? Math.round(value) : Number(value), min), max);
  }
}

class BooleanField extends DataField {
  constructor(options) {
    super(options, [], { initial: false });
  }

  cast(value) {
    return typeof value === "string" ? value === "true" : Boolean(value);
  }
}

class StringField extends DataField {
  constructor(options) {
    super(options, ["blank", "trim", "choices"], { trim: true, blank: !options?.choices, initial: "" });
  }

  cast(value, path) {
    const { trim, blank, choices } = this.options;
    const text = trim ? String(value).trim() : String(value);
    return (text === "" ? blank : (choices?.includes(text) ?? true)) ? text : refuse(`${path} may not be "${text}"`);
  }
}

class HTMLField extends StringField {}

class ArrayField extends DataField {
  constructor(element, options, initial = () => []) {
    super(options, [], { initial });
    this.element = this.adopt(element);
  }

  cast(value, path) {
    return Object.values(value).map((each, at) => this.element.clean(each, `${path}.${at}`));
  }

  describe() {
    return { ...super.describe(), element: this.element.describe() };
  }
}

class TypedObjectField extends ArrayField {
  constructor(element, options) {
    super(element, options, () => ({}));
  }

  cast(value, path) {
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [key, this.element.clean(each, `${path}.${key}`)]),
    );
  }
}

class SchemaField extends DataField {
  constructor(fields, options) {
    super(options, [], { initial: () => ({}) });
    this.fields = fields;
    for (const field of Object.values(fields)) this.adopt(field);
  }

  cast(value, path) {
    const cleaned = {};
    for (const name in this.fields) cleaned[name] = this.fields[name].clean(value[name], `${path}.${name}`);
    return cleaned;
  }

  describe() {
    return Object.fromEntries(Object.entries(this.fields).map(([name, field]) => [name, field.describe()]));
  }
}

const schemas = new WeakMap();

class TypeDataModel {
  static get schema() {
    if (!schemas.has(this)) schemas.set(this, new SchemaField(this.defineSchema()));
    return schemas.get(this);
  }

  static migrateData(source) {
    return source;
  }

  constructor(source, parent) {
    Object.assign(this, deepClone(source));
    Object.defineProperty(this, "parent", { value: parent });
  }

  prepareBaseData() {}
  prepareDerivedData() {}
  async _preCreate() {}
}

const FIELDS = { ArrayField, BooleanField, HTMLField, NumberField, SchemaField, StringField, TypedObjectField };
