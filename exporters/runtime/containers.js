// The lists and sets of the optimised fight. It follows indexes.js.
//
// V8 has several kinds of array, and compiles a function again each time it meets another. Rest parameters are always
// of one kind, whatever they hold, where a literal, `map` and a spread are not.

const $list = (...items) => items;

const $extend = (items, more) => {
  for (let at = 0; at < more.length; at += 1) items.push(more[at]);
  return items;
};

const $mapped = (items, change) => {
  const changed = $list();
  for (let at = 0; at < items.length; at += 1) changed.push(change(items[at]));
  return changed;
};

/** Room for a list that never leaves its function. */
const $scratch = (item) => Array.from({ length: MOST_FIGHTERS }, () => item);

/** Gives the new length. */
const $fill = (items, item, times) => {
  for (let at = 0; at < times; at += 1) items[at] = item;
  return Math.max(times, 0);
};

/** As much of a `Set` as rules use. */
class $FighterSet extends Int32Array {
  constructor(members = []) {
    super($WORDS);
    if (members instanceof $FighterSet) this.refill(members);
    else for (const me of members) this.add(me);
  }

  get size() {
    let size = 0;
    for (let at = 0; at < $WORDS; at += 1) size += $sizeOf(this[at]);
    return size;
  }

  has(me) {
    return me !== null && ((this[me.index >> 5] >> me.index) & 1) === 1;
  }

  add({ index }) {
    this[index >> 5] |= 1 << index;
  }

  delete(me) {
    if (me !== null) this[me.index >> 5] &= ~(1 << me.index);
  }

  clear() {
    for (let at = 0; at < $WORDS; at += 1) this[at] = 0;
  }

  refill(other) {
    for (let at = 0; at < $WORDS; at += 1) this[at] = other[at];
  }

  [Symbol.iterator]() {
    return $seats.fighters.filter((me) => this.has(me)).values();
  }
}
