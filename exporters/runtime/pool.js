// Pools of dice, as hybor_core/engine/dice.py defines them.

class Pool {
  constructor(count, sides, keepHighest, keepLowest, successOn, faces) {
    this.count = count;
    this.sides = sides;
    this.keepHighest = keepHighest;
    this.keepLowest = keepLowest;
    this.successOn = successOn;
    this.faces = faces;
    this.notation = `${count}d${sides}${keepHighest ? `kh${keepHighest}` : keepLowest ? `kl${keepLowest}` : ""}`;
    /** Every throw, read once, for tables that roll a great deal. They fill it in. */
    this.readings = null;
    this.ways = this.totalsAt = 0;
  }

  /** Read thrown sides, each from 1 to `sides`. */
  read(thrown) {
    const faces = thrown.map((side) => (this.faces.length > 0 ? this.faces[side - 1] : side));
    let kept = [...faces].sort((a, b) => a - b);
    if (this.keepHighest) kept = kept.slice(-this.keepHighest);
    if (this.keepLowest) kept = kept.slice(0, this.keepLowest);
    const total = this.successOn ? kept.filter((face) => face >= this.successOn).length : kept.reduce((a, b) => a + b, 0);
    return { faces, kept, total };
  }
}

const pools = new Map();

function poolOf(count, sides, keepHighest, keepLowest, successOn, faces, place = "") {
  // A pool whose size is computed is looked up at every roll, and a number is a much cheaper key than a text.
  const small = faces.length === 0 && (count | keepHighest | keepLowest) >>> 5 === 0 && (sides | successOn) >>> 7 === 0;
  const key = small
    ? count | (keepHighest << 5) | (keepLowest << 10) | (sides << 15) | (successOn << 22)
    : `${count} ${sides} ${keepHighest} ${keepLowest} ${successOn} ${faces}`;
  if (!pools.has(key)) {
    pools.set(key, newPool(Math.max(count, 0), sides, keepHighest, keepLowest, successOn, faces, place));
  }
  return pools.get(key);
}

function newPool(count, sides, keepHighest, keepLowest, successOn, faces, place) {
  const fits = count <= 100 && sides >= 1 && sides <= 1000 && Math.min(keepHighest, keepLowest) === 0;
  const isExact = faces.every((face) => Number.isSafeInteger(count * face));
  if (fits && isExact && [0, sides].includes(faces.length)) {
    return new Pool(count, sides, keepHighest, keepLowest, successOn, [...faces]);
  }
  throw new RangeError(`${place}: this pool is impossible`);
}
