// The world of one page. A fighter is a token; wherever one is stored, it goes by the token's id.

const FIGHTER = recordKind("fighter");
const SCENE = recordKind("scene");
const SIDES = 10;
const PIXELS_A_SQUARE = 70;
const METRES_IN_A_FOOT = 0.3048;

function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** A fight has its members before its first round has begun. */
function isFighting() {
  return saved.fight.round > 0 || saved.fight.members.length > 0;
}

function characterOf(token) {
  return getObj("character", token.get("represents"));
}

function isFighter(token) {
  return Boolean(token && characterOf(token)) && isOfThisGame(characterOf(token));
}

function fighterToken(id) {
  const token = getObj("graphic", id);
  need(isFighter(token), "mod.error.no_fighter");
  return token;
}

/** Other tokens are extras: each starts from its character's sheet, then keeps its own wounds. */
function isLinked(token, fighter) {
  return fighter.player || token.get("bar1_link") !== "";
}

function readFighter(token) {
  const sheet = readCharacter(characterOf(token));
  const fighter = { ...sheet, side: sheet.player ? 0 : 1, ...saved.kept[token.id] };
  if (isLinked(token, sheet)) for (const name of ON_SHEET) fighter[name] = sheet[name];
  return { ...fighter, name: token.get("name") || characterOf(token).get("name") };
}

class Table {
  /** Every fighter on the page, or `only` those. */
  constructor(page, only) {
    this.page = page;
    // Rules see fighters in an order, which must not change with the order of tokens on the map.
    const ids = findObjs({ _type: "graphic", _pageid: page }).filter(isFighter).map((token) => token.id);
    this.ids = only ? only.filter((id) => ids.includes(id)) : ids.sort();
    this.tokens = this.ids.map((id) => getObj("graphic", id));
    const toIndex = (id) => this.indexOf(id);
    const fighters = this.tokens.map((token) => FIGHTER.mapFighters(readFighter(token), toIndex));
    this.world = {
      round: page === saved.fight.page ? saved.fight.round : 0,
      scene: SCENE.mapFighters(saved.scene, toIndex),
      sides: Array(SIDES).fill({}),
      fighters,
    };
    this.narrator = new Narrator(
      text,
      fighters.map((fighter) => fighter.name),
    );
    layTable(this, this.world);
  }

  indexOf(id) {
    return this.ids.includes(id) ? this.ids.indexOf(id) : null;
  }

  /** A world as it is stored, by holder: a token's id, `scene` or `fight`. */
  holders(world = this.world) {
    const toId = (index) => this.ids[index];
    const fighters = world.fighters.map((fighter, index) => [toId(index), FIGHTER.mapFighters(fighter, toId)]);
    const scene = SCENE.mapFighters(world.scene, toId);
    return { ...Object.fromEntries(fighters), scene, fight: { round: world.round } };
  }

  changesTo(world) {
    const now = this.holders();
    return Object.entries(this.holders(world)).flatMap(([holder, values]) =>
      Object.entries(values)
        .map(([field, after]) => ({ holder, field, before: now[holder][field], after }))
        .filter(({ field, before, after }) => !isSame(before, after) && field !== "index"),
    );
  }
}

function store(holder, field, value) {
  if (holder === "scene" || holder === "fight") {
    saved[holder][field] = value;
    return;
  }
  const token = getObj("graphic", holder);
  const sheet = readCharacter(characterOf(token));
  if (isLinked(token, sheet) && ON_SHEET.includes(field)) {
    writeCharacter(characterOf(token), { ...sheet, [field]: value });
  } else {
    saved.kept[holder] = { ...saved.kept[holder], [field]: value };
  }
}

/**
 * From centre to centre, in whole metres. Neighbours are one square apart, even corner to corner, and rounding is
 * down, so that one 5 ft square is 1 m. A scale that is not in feet is taken to be in metres.
 */
function distanceBetween(token, other) {
  const page = getObj("page", token.get("_pageid"));
  const offsets = ["left", "top"].map((axis) => Math.abs(token.get(axis) - other.get(axis)) / PIXELS_A_SQUARE);
  const straight = Math.hypot(...offsets);
  const squares = Math.max(...offsets) <= 1 ? Math.min(straight, 1) : straight;
  const metres = squares * page.get("scale_number") * (page.get("scale_units") === "ft" ? METRES_IN_A_FOOT : 1);
  // To the millimetre first, since a whole number of metres may come out a hair short.
  return Math.floor(Number(metres.toFixed(3)));
}
