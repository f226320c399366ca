// What every platform works out from a world: the turn order, distances, and what a move changed.

const METRES_IN_A_FOOT = 0.3048;
const FEET = /^(ft|feet|foot|pi|pieds?|')\.?$/i;
/** The fields in which the rules keep track of a fight. They are cleared when it ends. */
const TRACKED = Object.entries(GAME.records.fighter).flatMap(([name, { role, ends_with_fight }]) =>
  role === "track" || ends_with_fight ? [name] : [],
);
/** A fighter who takes no part, or who has been deleted, never arrives. */
const ABSENT = { arrives: GAME.records.fighter.arrives.most };

// A platform may give back the keys of a map in another order.
const inKeyOrder = (_, value) =>
  isJsonObject(value) ? Object.fromEntries(Object.keys(value).sort().map((key) => [key, value[key]])) : value;
const isSame = (one, other) => JSON.stringify(one, inKeyOrder) === JSON.stringify(other, inKeyOrder);
const union = (...lists) => [...new Set(lists.flat())];

/** A fresh live copy of a world. */
function tableOf(world) {
  const table = {};
  layTable(table, world);
  return table;
}

/** The same world, with the default of each field that it leaves out. */
const wholeWorld = (world) => worldOn(tableOf(world));

const hasTurn = (me) => GAME.loop.is_fighting(me) && GAME.turns.has_turn(me) && !me.turn_ended_by_hand;

/** Live fighters as a tracker lists them. Those who have not come in yet are last. */
function inTurnOrder(fighters) {
  const before = (one, other) => Number(GAME.loop.acts_before(one, other));
  return [...fighters].sort((a, b) => b.present - a.present || before(b, a) - before(a, b));
}

/** Rounded down, so that one 5 ft square is 1 m. A unit that is not the foot is taken to be the metre. */
function wholeMetres(distance, unit) {
  const metres = distance * (FEET.test(unit.trim()) ? METRES_IN_A_FOOT : 1);
  // To the millimetre first, since a whole number of metres may come out a hair short.
  return Math.floor(Number(metres.toFixed(3)));
}

/** The part of a world that holds a change: a fighter by index, the scene, or the world itself for its round. */
const holderIn = (world, at) => (at === null ? world : (world.fighters[at] ?? world.scene));

/** Each is `{ at, name, was, now }`. */
function changesBetween(before, after) {
  /** @type {[number | string | null, string[]][]} */
  const places = [
    [null, ["round"]],
    ["scene", Object.keys(before.scene)],
  ];
  for (const [index, fighter] of before.fighters.entries()) places.push([index, Object.keys(fighter)]);
  return places
    .flatMap(([at, names]) =>
      names.map((name) => ({ at, name, was: holderIn(before, at)[name], now: holderIn(after, at)[name] })),
    )
    .filter(({ was, now }) => !isSame(was, now));
}

/** Take changes back, in place. Null if one of their values has changed again. */
function rewound(world, changes) {
  for (const { at, name, was, now } of changes) {
    if (!isSame(holderIn(world, at)[name], now)) return null;
    holderIn(world, at)[name] = was;
  }
  return world;
}
