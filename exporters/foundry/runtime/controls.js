// Fields as form controls, for templates/control.hbs, and what a user entered in one.

/**
 * `value` is what is stored. `effective` is what Active Effects make of it.
 * @returns {any}
 */
function controlOf(kind, path, label, value, effective = value, owner = null) {
  const control = { path, name: path.replace(/[^\w.]/g, "_"), label, value };
  const part = (partKind, key, partLabel) =>
    controlOf(partKind, `${path}.${key}`, partLabel, value[key], effective[key], owner);
  if (kind.tag === "record") return { label, parts: fieldControls(kind.id, path, value, effective, owner) };
  if (kind.tag === "list") {
    const rows = value.map((_, at) => ({ ...part(kind.item, at, label), removes: { path, at } }));
    return {
      ...control,
      isList: true,
      parts: rows,
      blank: JSON.stringify(toStored(kind.item, blankOf(kind.item), [])),
    };
  }
  if (kind.tag === "map") {
    const field = path.split(".").at(-1);
    const number = { ...kind, tag: "int" };
    const parts = keysOf(field, value).map((key) => ({
      ...part(number, key, keyLabel(field, key)),
      key: key.replaceAll(STORED_DOT, "."),
      mayBeEmpty: true,
    }));
    return { ...control, isMap: true, parts, least: Math.max(kind.least, 0) };
  }
  if (kind.tag === "fighter" || kind.tag === "set") {
    return {
      label,
      isOutput: true,
      value: [value]
        .flat()
        .flatMap((uuid) => actorAt(uuid)?.name ?? [])
        .join(", "),
    };
  }
  if (effective !== value) control.effective = new Narrator(text, []).word(kind, effective);
  if (kind.tag === "int") return { ...control, isNumber: true, least: kind.least, most: kind.most };
  if (kind.tag === "bool") return { ...control, isSwitch: true };
  if (kind.tag === "text") return control;
  const members = membersOf(kind).map((member) => [member, capitalised(text(`enum.${kind.id}.${member}`))]);
  return choice(control, kind.optional ? [[null, "—"], ...members] : members);
}

function choice(control, labelled) {
  const option = ([value, label]) => ({ encoded: JSON.stringify(value), label, isChosen: value === control.value });
  return { ...control, options: labelled.map(option) };
}

/** A record's fields. One named like a map of the fighter's, less its "s", holds one of that map's keys. */
function fieldControls(id, path, values, effective, owner, fields = GAME.records[id]) {
  return Object.entries(fields).map(([name, field]) => {
    const control = controlOf(
      field,
      `${path}.${name}`,
      text(`field.${id}.${name}`),
      values[name],
      effective[name],
      owner,
    );
    const map = `${name}s`;
    if (field.tag !== "text" || FIGHTER[map]?.tag !== "map") return control;
    const keys = keysOf(map, { ...owner?.system[map], [values[name]]: 0 });
    return choice(
      control,
      keys.map((key) => [key.replaceAll(STORED_DOT, "."), keyLabel(map, key)]),
    );
  });
}

function keysOf(field, map) {
  return [...new Set([...(LAYOUT.keys[field] ?? []), ...Object.keys(map).filter((key) => map[key] !== null)])];
}

const keyLabel = (field, key) => (hasText(`key.${field}.${key}`) ? text(`key.${field}.${key}`) : key);

/** What a new entry of a list starts as. */
function blankOf(kind) {
  if (kind.tag === "record") return mapEntries(GAME.records[kind.id], (field) => field.default);
  return kind.tag === "enum" ? membersOf(kind)[0] : { int: 0, bool: false, text: "", list: [] }[kind.tag];
}

/** A number is brought within its bounds, in the control too. */
function enteredIn(input) {
  if (input.type === "checkbox") return input.checked;
  if (input.tagName === "SELECT") return JSON.parse(input.value);
  if (input.type !== "number") return input.value;
  if (input.value === "" && "mayBeEmpty" in input.dataset) return null;
  const number = Math.min(
    Math.max(Math.round(Number(input.value)), Number(input.min || -Infinity)),
    Number(input.max || Infinity),
  );
  input.value = String(number);
  return number;
}

/** Store one value. Foundry updates an array only whole, so the update starts at the field that holds the path. */
function store(document, path, change) {
  const { getProperty, setProperty } = foundry.utils;
  const data = document.toObject();
  const field = path.split(".").slice(0, 2).join(".");
  setProperty(data, path, change(getProperty(data, path)));
  return document.update({ [field]: getProperty(data, field) });
}
