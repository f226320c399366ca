// States as rows of 32-bit cells, each different row with a number of its own.

const NONE = -(2 ** 31);

/** The fight has more states, or more ways to go on, than can be followed. */
class TooLarge extends Error {}

// A number that a cell cannot hold is listed here, and its cell is LARGE plus its place in the list.
const LARGE = 2 ** 30;
const largeNumbers = [];
const largeCells = new Map();

function numberCell(number) {
  if (number < LARGE && number > -LARGE) return number;
  if (!largeCells.has(number)) largeCells.set(number, LARGE + largeNumbers.push(number) - 1);
  return largeCells.get(number);
}

function numberIn(cell) {
  return cell < LARGE ? cell : largeNumbers[cell - LARGE];
}

function setCell(set) {
  let bits = 0;
  if (set.size > 0) for (const fighter of set) bits |= 1 << fighter.index;
  return bits;
}

function fillSet(set, bits, fighters) {
  for (let index = 0; index < fighters.length; index += 1) {
    if (bits & (1 << index)) set.add(fighters[index]);
    else if (set.size > 0) set.delete(fighters[index]);
  }
}

// Texts, lists and records are numbered as they are met.
const otherCells = new Map();
const otherValues = [];

/** For each place in a row, the `cell` that was last loaded, its `live` value, and an untouched `copy` of that. */
const lastLoaded = [];

/** Whether two live values are the same. Fighters and pools are the same only as one object. */
function isAlike(one, other, fighters) {
  if (one === other) return true;
  if (typeof one !== "object" || one === null || other === null || fighters.includes(one)) return false;
  if (Array.isArray(one)) {
    if (one.length !== other.length) return false;
    for (let at = 0; at < one.length; at += 1) if (!isAlike(one[at], other[at], fighters)) return false;
    return true;
  }
  if (one instanceof Map || one instanceof Set) return one.size + other.size === 0 || isAlike([...one], [...other], fighters);
  if (Object.getPrototypeOf(one) !== Object.prototype) return false;
  for (const key in other) if (!isAlike(one[key], other[key], fighters)) return false;
  return true;
}

/** Most steps leave most lists alone, and comparing one is much quicker than encoding it. */
function otherCell(field, value, fighters, place) {
  const last = lastLoaded[place];
  if (last?.fighters === fighters && isAlike(value, last.copy, fighters)) return last.cell;
  const plain = encode(field, value);
  const key = JSON.stringify(plain);
  if (!otherCells.has(key)) otherCells.set(key, otherValues.push(plain) - 1);
  return otherCells.get(key);
}

function otherValue(field, cell, fighters, place, current) {
  let last = lastLoaded[place];
  if (last?.fighters !== fighters || last.cell !== cell) {
    last = lastLoaded[place] = { fighters, cell, copy: decode(field, otherValues[cell], fighters) };
  } else if (current === last.live && isAlike(current, last.copy, fighters)) return current;
  return (last.live = decode(field, otherValues[cell], fighters));
}

/** The same numbers, or a copy with at least twice the room if they are shorter than `length`. */
function withRoom(numbers, length) {
  if (numbers.length >= length) return numbers;
  const larger = new numbers.constructor(Math.max(length, 2 * numbers.length));
  larger.set(numbers);
  return larger;
}

class States {
  constructor(most, width, room = 1024) {
    this.most = most;
    this.width = width;
    this.count = 0;
    this.cells = new Int32Array(room * width);
    /** An open hash table of state numbers, plus 1. */
    this.slots = new Int32Array(2 * room);
  }

  numberOf(row) {
    const slot = this.slotOf(row, 0);
    return this.slots[slot] === 0 ? this.add(row, slot) : this.slots[slot] - 1;
  }

  add(row, slot) {
    if (this.count >= this.most) throw new TooLarge();
    for (let cell = 0; cell < this.width; cell += 1) this.cells[this.count * this.width + cell] = row[cell];
    this.slots[slot] = ++this.count;
    if (2 * this.count === this.slots.length) this.grow();
    return this.count - 1;
  }

  /** Where the row that starts at `from` is, or else where it would go. */
  slotOf(row, from) {
    const { cells, slots, width } = this;
    let hash = 0;
    for (let cell = 0; cell < width; cell += 1) hash = Math.imul(hash ^ (hash >>> 15) ^ row[from + cell], 0x9e3779b1);
    for (let slot = (hash ^ (hash >>> 16)) & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      if (slots[slot] === 0) return slot;
      const at = (slots[slot] - 1) * width;
      let cell = 0;
      while (cell < width && cells[at + cell] === row[from + cell]) cell += 1;
      if (cell === width) return slot;
    }
  }

  grow() {
    this.cells = withRoom(this.cells, 2 * this.cells.length);
    this.index(2 * this.slots.length);
  }

  index(slots) {
    this.slots = new Int32Array(slots);
    for (let state = 0; state < this.count; state += 1) {
      this.slots[this.slotOf(this.cells, state * this.width)] = state + 1;
    }
  }
}
