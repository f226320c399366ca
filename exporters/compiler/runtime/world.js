// Live values, which rules work on, and their plain form, as hybor_core/engine/world.py defines them.

function mapEntries(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

function encode(kind, value) {
  if (value === null) return null;
  switch (kind.tag) {
    case "enum":
      return Object.keys(GAME.enums[kind.id]).find((name) => GAME.enums[kind.id][name] === value);
    case "fighter":
      return value.index;
    case "record":
      return encodeRecord(kind.id, value);
    case "list":
      return value.map((item) => encode(kind.item, item));
    case "set":
      return [...value].map((fighter) => fighter.index).sort((a, b) => a - b);
    case "map":
      return Object.fromEntries(value);
    case "int":
      return value + 0; // Turns -0 into 0.
    default:
      return value;
  }
}

function encodeRecord(id, live) {
  const [fields, plain] = [GAME.records[id], {}];
  for (const name in fields) plain[name] = encode(fields[name], live[name]);
  return plain;
}

function decode(kind, plain, fighters = []) {
  if (plain === null) return null;
  switch (kind.tag) {
    case "enum":
      return GAME.enums[kind.id][plain];
    case "fighter":
      return fighters[plain];
    case "record":
      return decodeRecord(kind.id, plain, fighters);
    case "list":
      return plain.map((item) => decode(kind.item, item, fighters));
    case "set":
      return new Set(plain.map((index) => fighters[index]));
    case "map":
      return new Map(Object.entries(plain));
    default:
      return plain;
  }
}

/** A field that `plain` lacks takes its default. */
function decodeRecord(id, plain, fighters = [], live = {}) {
  const fields = GAME.records[id];
  for (const name in fields) live[name] = decode(fields[name], plain[name] ?? fields[name].default, fighters);
  return live;
}

/** One fighter on its own, for a sheet. It refers to no other. */
function loneFighter(plain) {
  const refers = (name) => ["fighter", "set"].includes(GAME.records.fighter[name]?.tag);
  const own = Object.fromEntries(Object.entries(plain).filter(([name]) => !refers(name)));
  return decodeRecord("fighter", own, [], GAME.blankFighter());
}

/** Put a fresh live copy of a world on a table. */
function layTable(table, world) {
  table.round = world.round;
  table.fighters = world.fighters.map(() => GAME.blankFighter());
  world.fighters.forEach((plain, index) => {
    decodeRecord("fighter", plain, table.fighters, table.fighters[index]).index = index;
  });
  table.sides = world.sides.map((side) => decodeRecord("side", side));
  table.scene = decodeRecord("scene", world.scene, table.fighters);
}

function worldOn(table) {
  return {
    round: table.round,
    scene: encodeRecord("scene", table.scene),
    sides: table.sides.map((side) => encodeRecord("side", side)),
    fighters: table.fighters.map((fighter) => encodeRecord("fighter", fighter)),
  };
}

function encodeValues(parameters, values) {
  return Object.fromEntries(parameters.map((parameter, at) => [parameter.name, encode(parameter, values[at])]));
}

/** Call a function with those of the values that its parameters name. */
function callByName(named, values) {
  return named.run(...named.takes.map((name) => values[name]));
}
