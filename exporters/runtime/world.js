// A table's whole state in plain form, as hybor_core/engine/world.py defines it. Needs values.js.

function encodeRecord(id, live) {
  return recordKind(id).encode(live);
}

function decodeRecord(id, plain, fighters = [], live = {}) {
  return recordKind(id).decode(plain, fighters, live);
}

/** One fighter on its own, for a sheet. It refers to no other. */
function loneFighter(plain) {
  return decodeRecord("fighter", recordKind("fighter").mapFighters(plain, () => null), [], GAME.blankFighter());
}

/** What is left of a gauge, or what is spent if it counts up, and its size. */
function gaugeLevel(gauge, me) {
  const [left, max] = [gauge.left(me), gauge.size(me)];
  return { value: gauge.countsUp ? max - left : left, max };
}

const HEALTH_GAUGES = Object.values(GAME.gauges).filter((gauge) => gauge.health);

/** The health gauges added up, as a token's bar shows them. */
function healthLevel(me) {
  return { value: GAME.healthLeft(me), max: HEALTH_GAUGES.reduce((sum, gauge) => sum + gauge.size(me), 0) };
}

/** Put a fresh live copy of a world on a table. Any fighters who are `seated` already are written over. */
function layTable(table, world, seated = []) {
  table.round = world.round;
  table.fighters = world.fighters.map((_, at) => seated[at] ?? GAME.blankFighter());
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
